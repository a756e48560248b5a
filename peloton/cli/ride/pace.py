"""`peloton pace`: the fastest way to ride a course alone."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.base.errors import InputError
from peloton.base.files import PICTURES
from peloton.base.text import KMH_PER_MPS, at_km, clock
from peloton.cli.options.course import CourseSource, Dem, LastKm, MapFile, load_course
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.race import WIND_HELP, parse_wind
from peloton.cli.options.ride import Ftp, Mass, Position, RiderFile
from peloton.cli.output import Json, print_json, print_notes, print_table

if TYPE_CHECKING:
    from peloton.course.course import Course
    from peloton.formats.racing.rider_file import Athlete
    from peloton.race.scenario import Scenario
    from peloton.ride.pacing.plan import Plan

_FIGURES = (
    "time_s",
    "even_time_s",
    "even_power_w",
    "mean_power_w",
    "normalised_power_w",
    "position",
    "worth_s",
    "turns_m",
)


def pace(
    course: CourseSource,
    last_km: LastKm = None,
    dem: Dem = None,
    map_file: MapFile = None,
    rider: RiderFile = None,
    ftp: Ftp = None,
    mass: Mass = None,
    position: Annotated[
        Position | None, Option(case_sensitive=False, help="On a road bicycle, or in a time-trial position.")
    ] = None,
    wind: Annotated[str | None, Option(metavar="MPS@DEGREES", help=WIND_HELP)] = None,
    temperature: Annotated[
        float | None, Option(metavar="C", help="At the start; by default the scenario's, or 20.")
    ] = None,
    rain: Annotated[bool | None, Option("--rain/--dry", help="On wet roads, or on dry ones.")] = None,
    segments: Annotated[int | None, Option(metavar="N", help="At most so many, up to 50.")] = None,
    outputs: Annotated[Outputs, output_option("the plan (.csv) or a picture")] = None,
    card: Annotated[
        Path | None, Option(metavar="FILE.pdf", help="A card to print and tape to the stem.")
    ] = None,
    fit_course: Annotated[
        Path | None, Option(metavar="FILE.fit", help="A course that prompts each power.")
    ] = None,
    fit_workout: Annotated[
        Path | None, Option(metavar="FILE.fit", help="A workout with a step for each segment.")
    ] = None,
    race: Annotated[bool, Option("--race", help="Also ride the plan in the race engine.")] = False,
    as_json: Json = False,
) -> None:
    """Plan the power for each part of a course, for a rider file or for --ftp and --mass."""
    from peloton.race.pace import pace as find_plan

    require_outputs(
        (outputs, (".csv", *PICTURES)),
        (card, PICTURES),
        (fit_course, (".fit",)),
        (fit_workout, (".fit",)),
        reading=[course],
    )
    wind_mps, wind_from_deg = (None, None) if wind is None else parse_wind(wind)
    athlete = _athlete(rider, ftp, mass, position)
    plan = find_plan(
        _course_or_scenario(course, last_km, dem, map_file),
        athlete,
        position=position.value if position else None,
        wind_mps=wind_mps,
        wind_from_deg=wind_from_deg,
        temperature_c=temperature,
        rain=rain,
        segments=segments,
    )
    print_notes(plan.notes)
    if not (athlete.tt_cda_m2 if plan.position == "tt" else athlete.cda_m2):
        print_notes(
            [f"the rider file has no CdA for the {plan.position} position; it is supposed from the other"]
        )
    raced_s = None
    if race:
        from peloton.race.pacing_plan import race_plan

        raced_s = race_plan(plan)
    _write(plan, outputs, card, fit_course, fit_workout)
    if as_json:
        figures = {key: getattr(plan, key) for key in _FIGURES}
        print_json(
            {
                "course": plan.course.name,
                "distance_m": plan.course.distance_m,
                "weather": asdict(plan.airs[0.0]),
                **figures,
                "raced_s": raced_s,
                "plan": [*map(asdict, plan.segments)],
            }
        )
    else:
        _print_plan(plan, raced_s)


def _course_or_scenario(
    source: str, last_km: float | None, dem: list[Path] | None, map_file: Path | None
) -> "Course | Scenario":
    from peloton.course.load import scenario_file_of
    from peloton.race.scenario import Scenario

    if not scenario_file_of(source):
        return load_course(source, last_km, dem, map_file)
    scenario = Scenario.load(source, last_km=last_km, dem=dem, roadmap=map_file)
    print_notes([*scenario.course.notes, *scenario.notes])
    return scenario


def _athlete(
    rider: Path | None, ftp: float | None, mass: float | None, position: Position | None
) -> "Athlete":
    from peloton.formats.racing.rider_file import Athlete
    from peloton.ride.model.bodies import supposed_athlete

    if rider and ftp is None:
        athlete = Athlete.load(rider)
        return athlete if mass is None else replace(athlete, total_mass_kg=mass)
    if rider or ftp is None or mass is None:
        raise InputError("give either --rider RIDER.toml, or --ftp W and --mass KG (with the bicycle)")
    return supposed_athlete(ftp, mass, (position or Position.road).value)


def _write(
    plan: "Plan", outputs: Outputs, card: Path | None, fit_course: Path | None, fit_workout: Path | None
) -> None:
    if fit_course or fit_workout:
        from peloton.ride.pacing.export import save_fit_course, save_fit_workout

        write_outputs(fit_course, other=lambda path: save_fit_course(path, plan))
        write_outputs(fit_workout, other=lambda path: save_fit_workout(path, plan))
    if outputs or card:
        import pandas as pd

        from peloton.plots.pacing import card_figure, plan_figure

        write_outputs(outputs, table=pd.DataFrame(plan.segments), figure=lambda: plan_figure(plan))
        write_outputs(card, figure=lambda: card_figure(plan))


def _print_plan(plan: "Plan", raced_s: float | None) -> None:
    from peloton.race.conditions.weather import Conditions
    from peloton.race.pace import weather_of
    from peloton.ride.model.bodies import cda_in_m2

    course, athlete = plan.course, plan.athlete
    weather = Conditions(**asdict(plan.airs[0.0]), hourly=weather_of(plan).hourly)
    print(
        f"{course.name}: {course.distance_m / 1000:.1f} km, {course.ascent_m:,.0f} m of climbing; {weather}"
    )
    position = "time-trial" if plan.position == "tt" else "road"
    print(
        f"CP {athlete.cp_w:.0f} W, W′ {athlete.w_prime_j / 1000:.1f} kJ, {athlete.total_mass_kg:g} kg, "
        f"CdA {cda_in_m2(athlete, plan.position):.3f} m² in the {position} position\n"
    )
    rows, time_s = [], 0.0
    for each in plan.segments:
        time_s += each.time_s
        rows.append(
            [
                f"{each.start_m / 1000:.1f}",
                f"{each.end_m / 1000:.1f}",
                each.terrain,
                f"{each.grade_frac:z.1%}",
                f"{each.power_w:.0f} W",
                f"{KMH_PER_MPS * (each.end_m - each.start_m) / each.time_s:.1f}",
                clock(each.time_s),
                clock(time_s),
                f"{each.w_balance_j / athlete.w_prime_j:.0%}",
            ]
        )
    print_table([">From km", ">to", "", ">", ">Power", ">km/h", ">Takes", ">Clock", ">W′ left"], rows)
    print(
        f"\n{clock(plan.time_s)} at {KMH_PER_MPS * course.distance_m / plan.time_s:.1f} km/h, "
        f"for {plan.mean_power_w:.0f} W ({plan.normalised_power_w:.0f} W normalised).\n"
        f"That saves {clock(plan.even_time_s - plan.time_s)} on an even {plan.even_power_w:.0f} W."
    )
    if plan.segments[-1].w_balance_j > athlete.w_prime_j / 2:
        print(
            "W′ is left over, as the limit is what can be held for this long. Spend what you have at the end."
        )
    if raced_s:
        print(f"Ridden in the race engine, it takes {clock(raced_s)}.")
    if plan.turns_m:
        print(f"Brake for a dead turn or hairpin at {at_km(plan.turns_m)}.")
    worth_s = plan.worth_s
    print(
        f"Here 1 kg less is worth {worth_s['one_kg']:z.0f} s, 10 W more {worth_s['ten_w']:z.0f} s, "
        f"and 0.01 m² less {worth_s['hundredth_m2']:z.0f} s."
    )
