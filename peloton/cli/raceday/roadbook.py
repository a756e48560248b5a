"""`peloton roadbook`: junctions, times, closures and marshals, to print or to open in a spreadsheet."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.cli.options.course import CourseSource
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions
from peloton.cli.options.raceday import Close, ClosureOptions, Start, start_of
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.raceday.roadbook.book import RoadBook


@with_option_groups
def roadbook(
    course: CourseSource,
    options: RaceOptions,
    closure: ClosureOptions,
    workers: WorkerOptions,
    outputs: Annotated[Outputs, output_option("a page to print (.html) or a table (.csv)")] = None,
    full: Annotated[bool, Option("--full", help="Print every junction, not only the turns.")] = False,
    close: Close = None,
    start: Start = None,
    as_json: Json = False,
) -> None:
    """Write the road book. With --map it has every junction, and with --close it takes the best detour."""
    from peloton.plots.pages.roadbook import write_roadbook
    from peloton.raceday.detour import detour
    from peloton.raceday.roadbook import api

    require_outputs((outputs, (".html", ".csv")), reading=[course, *options.files])
    scenario = options.load(course)
    start_time = start_of(scenario, start)
    if not scenario.course.surroundings.roadmap:
        print_notes(["junctions and marshals need the roads; give an OpenStreetMap extract with --map"])
    with workers.working() as working:
        if close:
            found = detour(
                scenario,
                close,
                alternatives=1,
                start_time=start_time,
                runs=closure.runs,
                seed=options.seed,
                **working,
            )
            print_notes(found.notes)
            scenario = scenario.changed(course=found.ways[0].course) if found.ways else scenario
        book = api.roadbook(
            scenario,
            start_time=start_time,
            seed=options.seed,
            **closure.keywords,
            **working,
        )
    write_outputs(
        outputs,
        other=lambda path: book.save(path) if path.suffix.lower() == ".csv" else write_roadbook(path, book),
    )
    if as_json:
        tables = {"rows": json_rows(book.rows), "roads": json_rows(book.roads)}
        print_json({"start": f"{start_time:%H:%M}", **tables, "changes": book.changes})
    else:
        _print(book, full)


def _print(book: "RoadBook", full: bool) -> None:
    from peloton.raceday.roadbook.book import TIMES

    rows, posts = book.on_the_clock(book.rows), book.rows["marshals"]
    marshals = f"; {(posts > 0).sum()} posts for {posts.sum()} marshals" * bool(posts.any())
    title = (
        f"{book.course.name}: {book.course.distance_m / 1000:.1f} km from {book.clock.start:%H:%M}{marshals}"
    )
    console().print("\n".join([title, *book.changes, ""]))
    print_table(
        [">km", ">to go", "", *TIMES, ">marshals" if posts.any() else ""],
        (
            [
                f"{row.km:.1f}",
                f"{row.to_go_km:.1f}",
                row.text,
                *(getattr(row, t) for t in TIMES),
                row.marshals or "",
            ]
            for row in rows.itertuples()
            if full or row.kind != "junction"
        ),
    )
