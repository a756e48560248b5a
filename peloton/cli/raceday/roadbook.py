"""`peloton roadbook`: papers for the teams, the police and the marshals, to print or for a spreadsheet."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from peloton.base.files import PAGES
from peloton.base.text import counted
from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions
from peloton.cli.options.raceday import Close, DayOptions, Days, note_usual_start
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.raceday.roadbook.book import RoadBook


def _paper(what: str) -> Any:
    return Option(metavar="FILE", help=f"{what}: .html to print, or .csv.", rich_help_panel="Papers")


@with_option_groups
def roadbook(
    course: CourseSource,
    options: RaceOptions,
    arranged: DayOptions,
    workers: WorkerOptions,
    teams: Annotated[Path | None, _paper("Map, profile, hazards, finale and timetable")] = None,
    police: Annotated[Path | None, _paper("Each road once, with its hours")] = None,
    marshals: Annotated[Path | None, _paper("Each post once, with its duties and times")] = None,
    outputs: Annotated[Outputs, output_option("all three papers (.html), or every junction (.csv)")] = None,
    full: Annotated[bool, Option("--full", help="Print every junction, and not the timetable.")] = False,
    close: Close = None,
    runs: Days = 12,
    as_json: Json = False,
) -> None:
    """Write the papers for the teams, the police and the marshals. With --close, take the best detour."""
    from peloton.raceday.detour import detour
    from peloton.raceday.roadbook import api

    papers = {"teams": teams, "police": police, "marshals": marshals}
    require_outputs(
        *((named, (*PAGES, ".csv")) for named in (outputs, *papers.values())),
        reading=[course, *options.files],
    )
    scenario = arranged.applied(options.load(course))
    note_usual_start(scenario)
    if not scenario.course.surroundings.roadmap:
        print_notes(["junctions and the names of roads need a map; give an OpenStreetMap extract with --map"])
    with workers.working() as working:
        if close:
            found = detour(scenario, close, alternatives=1, runs=runs, seed=options.seed, **working)
            print_notes(found.notes)
            scenario = scenario.changed(course=found.ways[0].course if found.ways else found.unchanged)
        book = api.roadbook(scenario, runs=runs, seed=options.seed, **working)
    write_outputs(outputs, other=partial(_write, book, None))
    for paper, path in papers.items():
        write_outputs(path, other=partial(_write, book, paper))
    if as_json:
        told = {"start": book.clock.early(0), "basis": book.basis, "marshals": book.marshals}
        tables = {
            name: json_rows(getattr(book, name))
            for name in ("rows", "roads", "police", "posts", "hazards", "timetable")
        }
        print_json({**told, **tables, "changes": book.changes})
    else:
        _print_summary(book)
        if full or not (outputs or any(papers.values())):
            (_print_junctions if full else _print_timetable)(book)


def _write(book: "RoadBook", paper: str | None, path: Path) -> None:
    if path.suffix.lower() == ".csv":
        book.save(
            path, {"teams": book.timetable, "police": book.police, "marshals": book.posts}.get(paper or "")
        )
    else:
        from peloton.plots.pages.roadbook import PAPERS, write_papers

        write_papers(book, path, paper or PAPERS)


def _print_summary(book: "RoadBook") -> None:
    clock, police, serious = book.clock, book.police, int(book.hazards["serious"].sum())
    lines = [
        f"{book.course.name}: {book.course.distance_m / 1000:.1f} km from {clock.start:%H:%M}",
        book.basis,
        f"{counted(len(police), 'road')} to close, between {clock.early(police['closes_s'].min())} and "
        f"{clock.late(police['reopens_s'].max())}; "
        f"{counted(len(book.posts), 'post')} for {counted(book.marshals, 'marshal')}.",
        f"The course has {counted(serious, 'serious hazard')}: see `peloton course check`." * bool(serious),
    ]
    console().print("\n".join(filter(None, [*lines, *book.changes])))


def _print_timetable(book: "RoadBook") -> None:
    print()
    print_table(
        [">km", ">to go", "", "fast", "expected", "slow", "last rider"],
        (
            [
                f"{row.km:z.1f}",
                f"{row.to_go_km:.1f}",
                row.place,
                row.fast,
                row.expected,
                row.slow,
                row.last_rider,
            ]
            for row in book.on_the_clock(book.timetable).itertuples()
        ),
    )


def _print_junctions(book: "RoadBook") -> None:
    from peloton.raceday.roadbook.book import TIMES

    print()
    print_table(
        [">km", ">to go", "", *TIMES, ">marshals"],
        (
            [
                f"{row.km:z.1f}",
                f"{row.to_go_km:.1f}",
                row.text,
                *(getattr(row, t) for t in TIMES),
                row.marshals or "",
            ]
            for row in book.on_the_clock(book.rows).itertuples()
        ),
    )
