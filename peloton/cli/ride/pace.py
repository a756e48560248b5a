"""`peloton pace`: how to ride a course alone."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from peloton.base.errors import InputError
from peloton.base.files import PICTURES
from peloton.cli.options.files import Outputs, output_option, require_outputs, write_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.plan import PlanOptions
from peloton.cli.output import Json, print_json, print_notes

if TYPE_CHECKING:
    from peloton.ride.pacing.plan import Plan

_MOST_OTHERS = 8
_FIGURES = (
    *("time_s", "time_low_s", "time_high_s", "stopped_s", "even_time_s", "even_power_w"),
    *("mean_power_w", "normalised_power_w", "intensity", "work_j", "reserve_frac", "food_gph"),
    *(
        "position",
        "triathlon",
        "worth_s",
        "doubt_s",
        "breeze_s",
        "margin_fracs",
        "rule_w",
        "turns_m",
        "warnings",
    ),
)


def _file(metavar: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel="To take along")


@with_option_groups
def pace(
    asked: PlanOptions,
    versus: Annotated[
        list[str] | None,
        Option(
            metavar="SETUP",
            help="Compare a rider file, or changes such as 'cda=0.24 crr=0.004 mass=81'; repeatable.",
            rich_help_panel="Your set-up",
        ),
    ] = None,
    outputs: Annotated[Outputs, output_option("the plan (.csv) or a picture")] = None,
    card: Annotated[Path | None, _file("FILE.pdf", "A card to print and tape to the stem.")] = None,
    fit_course: Annotated[
        Path | None, _file("FILE.fit", "A course that prompts each power and bend.")
    ] = None,
    fit_workout: Annotated[Path | None, _file("FILE.fit", "A workout with a step for each segment.")] = None,
    zwift: Annotated[Path | None, _file("FILE.zwo", "A Zwift workout, to rehearse on.")] = None,
    race: Annotated[bool, Option("--race", help="Also ride the plan in the race engine.")] = False,
    as_json: Json = False,
) -> None:
    """Plan the power for each part of a course. All it needs is --ftp and --mass, or a rider file."""
    from peloton.cli.ride.plan_text import print_plan, print_setups

    require_outputs(
        (outputs, (".csv", *PICTURES)),
        (card, PICTURES),
        (fit_course, (".fit",)),
        (fit_workout, (".fit",)),
        (zwift, (".zwo",)),
        reading=asked.files,
    )
    if len(versus or ()) > _MOST_OTHERS:
        raise InputError(f"--versus takes up to {_MOST_OTHERS} set-ups")
    (plan, *others), units = asked.plans(versus), asked.units
    raced_s = None
    if race:
        from peloton.race.pacing_plan import race_plan

        raced_s = race_plan(plan)
    if fit_course or fit_workout or zwift:
        from peloton.ride.pacing.export import save_fit_course, save_fit_workout, save_zwift_workout

        write_outputs(fit_course, other=lambda path: save_fit_course(path, plan, units))
        write_outputs(fit_workout, other=lambda path: save_fit_workout(path, plan, units))
        write_outputs(zwift, other=lambda path: save_zwift_workout(path, plan, units))
    if outputs or card:
        import pandas as pd

        from peloton.plots.pacing import plan_figure
        from peloton.plots.stem_card import card_figure

        write_outputs(outputs, table=pd.DataFrame(plan.segments), figure=lambda: plan_figure(plan, units))
        write_outputs(card, figure=lambda: card_figure(plan, units))
    if as_json:
        print_notes(plan.warnings)
        print_json(_document(plan, others) | {"raced_s": raced_s})
        return
    print_plan(plan, units, raced_s)
    if others:
        print_setups([plan, *others], units, by_goal=asked.goal_time is not None)


def _document(plan: "Plan", others: list["Plan"]) -> dict[str, Any]:
    return {
        "course": plan.course.name,
        "distance_m": plan.course.distance_m,
        "weather": plan.outing.air.at(0)._asdict(),
        "start_time": plan.start_time and plan.start_time.isoformat(),
        **{key: getattr(plan, key) for key in _FIGURES},
        "plan": [*map(asdict, plan.segments)],
        **{key: [*map(asdict, getattr(plan, key))] for key in ("splits", "bends", "hours")},
        "starts": [asdict(each) | {"start": each.start.isoformat()} for each in plan.starts],
        "setups": [
            {
                "cda_m2": each.outing.body.cda_m2,
                "crr": each.athlete.crr,
                "total_mass_kg": each.athlete.total_mass_kg,
                **{
                    key: getattr(each, key)
                    for key in ("position", "time_s", "normalised_power_w", "terrain_s", "yaw_deg")
                },
            }
            for each in (plan, *others)
        ],
    }
