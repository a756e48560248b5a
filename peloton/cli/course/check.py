"""`peloton course check`: what makes a course unsafe."""

from typing import TYPE_CHECKING, Annotated

from peloton.base.files import TABLES
from peloton.base.text import at_km, counted
from peloton.cli.options.course import CourseOptions
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import FieldSource
from peloton.cli.options.raceday import Days, SpeedKmh, speed_mps
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, console, json_rows, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.course.course import Course


@with_option_groups
def check(
    given: CourseOptions,
    field: FieldSource = None,
    speed_kmh: SpeedKmh = None,
    runs: Days = 12,
    outputs: Annotated[Outputs, output_option("the hazards (.csv, .parquet)")] = None,
    as_json: Json = False,
) -> None:
    """Find what makes a course unsafe: U-turns, meetings, bends, level crossings, tunnels and its finish."""
    from peloton.race.scenario import Scenario
    from peloton.raceday.hazards import hazards

    require_outputs((outputs, TABLES), reading=[given.source, field])
    scenario = Scenario.load(
        given.source, last_km=given.last_km, dem=given.dem, roadmap=given.map_file, field=field
    )
    course = scenario.course
    print_notes([*course.warnings, *scenario.field.notes, *scenario.notes, *_unchecked(course)])
    if speed_kmh is None and not (scenario.has_known_pace or scenario.time_trial):
        print_notes(["with no --field or --speed-kmh, the last rider is taken to need half as long again"])
    with WorkerOptions().working() as working:
        found = hazards(scenario, speed_mps=speed_mps(speed_kmh), runs=runs, **working)
    again = [at_km(again_m) if again_m else "" for again_m in found["again_m"]]
    write_outputs(outputs, table=found.drop(columns="again_m").assign(again=again))
    if as_json:
        print_json({"name": course.name, "distance_m": course.distance_m, "hazards": json_rows(found)})
        return
    serious = int(found["serious"].sum())
    verdict = (
        f"{counted(len(found), 'hazard')}, {serious or 'none'} serious" if len(found) else "no hazard found"
    )
    console().print(f"{course.name}, {course.distance_m / 1000:.1f} km: {verdict}")
    for title, chosen in (
        ("Change the course if you can", found["serious"]),
        ("Warn the riders", ~found["serious"]),
    ):
        if chosen.any():
            console().print(f"\n{title}")
            print_table(
                [">km", ">to go", "kind", ""],
                (
                    [
                        f"{row.distance_m / 1000:.1f}",
                        f"{(course.distance_m - row.distance_m) / 1000:.1f}",
                        row.kind.replace("_", " ").replace("u t", "U-t"),
                        row.text + f"; again at {again[row.Index]}" * bool(row.again_m),
                    ]
                    for row in found[chosen].itertuples()
                ),
            )


def _unchecked(course: "Course") -> list[str]:
    if not course.route.road.located:
        return ["a profile has no positions, so only its widths can be checked"]
    return ["level crossings, tunnels, roundabouts and widths need --map"] * (not course.surroundings.roadmap)
