"""`peloton course recon`: what a team wants to know about a course."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from peloton.base.text import KMH_PER_MPS
from peloton.cli.options.course import CourseOptions
from peloton.cli.options.files import never_read
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import WIND_HELP, parse_wind
from peloton.cli.output import Json, console, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.course.course import Course
    from peloton.course.recon import Kilometre, Recon


@with_option_groups
def recon(
    given: CourseOptions,
    wind: Annotated[
        str | None,
        typer.Option(metavar="MPS@DEGREES", help=f"Find the crosswinds. {WIND_HELP}"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Write the course with waypoints: .gpx, .geojson."
        ),
    ] = None,
    as_json: Json = False,
) -> None:
    """List the climbs, descents, crosswinds, narrowings and dangerous bends, and the last 5 km."""
    from peloton.course.recon import recon as look_at
    from peloton.course.recon import write_recon

    if output:
        never_read(output)
    blowing = None if wind is None else parse_wind(wind)
    course = given.load()
    if not course.route.road.located:
        print_notes(["a profile has no bends, and is taken to run north"])
    report = look_at(course, blowing)
    if output:
        write_recon(output, course, report)
    if as_json:
        print_json({"name": course.name, "distance_m": course.distance_m, **asdict(report)})
        return
    _print(course, report)
    if blowing is None:
        print_notes(["give --wind, such as 8@270, for the crosswind sectors"])


def _print(course: "Course", report: "Recon") -> None:
    console().print(f"{course.name}: {course.distance_m / 1000:.1f} km, {course.ascent_m:,.0f} m of ascent\n")
    if report.findings:
        print_table(
            [">km", ">to go", "what", ""],
            (
                [
                    f"{one.start_m / 1000:.1f}",
                    f"{max(course.distance_m - one.start_m, 0) / 1000:.1f}",
                    one.kind,
                    one.text,
                ]
                for one in report.findings
            ),
        )
    straight = (
        f"{report.straight_m / 1000:.1f} km" if report.straight_m > 1000 else f"{report.straight_m:.0f} m"
    )
    console().print(f"\nThe finale, with no corner in the last {straight}:")
    print_table(
        [
            ">km to go",
            ">gradient",
            ">narrowest",
            ">corners",
            "wind" * (report.finale[0].headwind_mps is not None),
        ],
        (
            [f"{km.to_go_m / 1000:.2g}", f"{km.grade_frac:z.1%}", f"{km.width_m:g} m", km.corners, _wind(km)]
            for km in report.finale
        ),
    )


def _wind(km: "Kilometre") -> str:
    if km.headwind_mps is None:
        return ""
    return f"{abs(km.headwind_mps) * KMH_PER_MPS:.0f} km/h {'against' if km.headwind_mps > 0 else 'behind'}"
