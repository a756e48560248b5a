"""A plan for the head unit, and for the trainer."""

from pathlib import Path

import numpy as np

from peloton.base.errors import InputError
from peloton.formats.racing.zwift_workout import Block, write_zwift_workout
from peloton.formats.tracks.fit_write import Point, Prompt, Step, write_fit_course, write_fit_workout
from peloton.ride.model.bodies import best_hour_w
from peloton.ride.pacing.bends import slowest
from peloton.ride.pacing.plan import HILL_FRAC, Plan
from peloton.ride.pacing.wording import rough
from peloton.ride.units import METRIC, Units

_EVERY_CELLS, _EVERY_RAD = 20, 0.15  # a point is kept after so much road, or so much turning
_MOST_PROMPTS = 200  # that a Garmin takes in one course
_WARNING_S = 6.0  # before the braking, to read a prompt and reach for the levers
_SPLIT_PROMPTS = {"aid": "food", "stop": "food", "climb": "summit"}


def save_fit_course(path: Path, plan: Plan, units: Units = METRIC) -> None:
    """Write a plan as a FIT course that prompts each power, each bend to brake for, and each split."""
    road = plan.course.route.road
    if not road.located:
        raise InputError(
            f"{path}: {plan.course.name} is a profile with no positions; write a workout instead"
        )
    prompts: dict[int, list[Prompt]] = {}
    for distance_m, prompt in _prompts(plan, units)[:_MOST_PROMPTS]:
        at = min(max(round(distance_m / road.distance_m[1]), 0), len(road.distance_m) - 1)
        prompts.setdefault(at, []).append(prompt)
    progress = np.cumsum(1 / _EVERY_CELLS + np.abs(road.curvature_pm) * road.distance_m[1] / _EVERY_RAD)
    kept = sorted({*np.flatnonzero(np.diff(progress // 1)).tolist(), *prompts, len(progress) - 1})
    rows = np.transpose([road.distance_m, plan.clock_s, road.lat_deg, road.lon_deg, road.height_m])
    points = [Point(*rows[at].tolist(), prompts=tuple(prompts.get(at, ()))) for at in kept]  # type: ignore[misc]
    write_fit_course(path, plan.course.name, points)


def _prompts(plan: Plan, units: Units) -> list[tuple[float, Prompt]]:
    """Each with its distance, and the least needed last: the mildest bends, and then the laps and summits."""
    powers = [
        (each.start_m, Prompt(f"{each.power_w:.0f} W{' descent' * (each.grade_frac < -HILL_FRAC)}"))
        for each in plan.segments
    ]
    bends = [
        (
            bend.brake_m - _WARNING_S * bend.approach_mps,
            Prompt(f"Brake {bend.letter} {units.pace(bend.speed_mps)}", "danger"),
        )
        for bend in sorted(plan.bends, key=lambda bend: bend.speed_mps**2 - bend.approach_mps**2)
    ]
    needed, others = (
        [
            (
                each.distance_m,
                Prompt(
                    f"{rough(each.time_s, plan.time_s)} {each.name}", _SPLIT_PROMPTS.get(each.kind, "generic")
                ),
            )
            for each in plan.splits
            if each.kind in kinds
        ]
        for kinds in (("aid", "stop", "cut-off"), ("lap", "climb"))
    )
    return [*powers, *needed, *bends, *others]


def save_fit_workout(path: Path, plan: Plan, units: Units = METRIC) -> None:
    """Write a plan as a FIT workout with a step for each segment, whose name warns of any braking."""
    steps = []
    for each in plan.segments:
        bends = [bend for bend in plan.bends if each.start_m < bend.distance_m <= each.end_m]
        name = f"{each.slope}, brake to {units.pace(slowest(bends).speed_mps)}" if bends else each.terrain
        steps.append(Step(name, each.end_m - each.start_m, each.power_w))
    write_fit_workout(path, plan.course.name, steps)


def save_zwift_workout(path: Path, plan: Plan, units: Units = METRIC) -> None:
    """Write a plan as a Zwift workout. Each block is a segment's mean power, freewheeling included."""
    ftp_w, grid, blocks = best_hour_w(plan.athlete), plan.course.grid, []
    for each in plan.segments:
        cells = slice(round(each.start_m / grid.step_m), round(each.end_m / grid.step_m))
        mean_w = float(np.average(plan.run.power_w[cells], weights=plan.run.time_s[cells]))
        message = f"{units.length} {units.along(each.start_m)}: {each.terrain}, {mean_w:.0f} W"
        blocks.append(Block(each.riding_s, mean_w / ftp_w, message))
    description = f"The pacing plan for {plan.course.name}. Set your FTP to {ftp_w:.0f} W."
    write_zwift_workout(path, plan.course.name, description, blocks)
