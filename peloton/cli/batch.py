"""`peloton batch`: many races, and who wins them."""

from pathlib import Path
from typing import Annotated

from typer import Option

from peloton.cli import race_options as options
from peloton.cli.course_options import CourseSource, LastKm
from peloton.cli.output import Json, json_rows, print_json, print_table


def batch(
    course: CourseSource,
    runs: Annotated[int, Option(metavar="N", help="How many races.")] = 100,
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE.parquet", help="Write every result row.")
    ] = None,
    jobs: Annotated[int | None, Option(metavar="N", help="Threads; one for each core by default.")] = None,
    last_km: LastKm = None,
    seed: options.Seed = 1,
    field: options.FieldSource = None,
    riders: options.Riders = None,
    wind: options.Wind = None,
    temperature: options.Temperature = None,
    rain: options.Rain = None,
    itt: options.Itt = False,
    as_json: Json = False,
) -> None:
    """Race many times, and give each rider's chance of winning."""
    from peloton.analysis.batch import batch as run_batch
    from peloton.formats.frames import require_frame_format, write_frame

    if output:
        require_frame_format(output)
    scenario = options.load_scenario(course, last_km, field, riders, wind, temperature, rain, itt)
    rows = run_batch(scenario, runs=runs, seed=seed, jobs=jobs)
    if output:
        write_frame(output, rows)
    wins = rows.assign(win_probability=(rows["rank"] == 1).fillna(False).astype(float))
    odds = wins.groupby(["bib", "name", "team"], as_index=False)["win_probability"].mean()
    odds = odds.sort_values("win_probability", ascending=False, kind="stable")
    if as_json:
        print_json({"runs": runs, "riders": json_rows(odds)})
    else:
        best = odds[odds["win_probability"] > 0].head(15).itertuples()
        print_table(
            [">Bib", "Rider", "Team", ">Wins"],
            [(r.bib, r.name, r.team, f"{r.win_probability:.1%}") for r in best],
        )
