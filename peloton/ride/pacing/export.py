"""A plan for the head unit."""

from pathlib import Path

import numpy as np

from peloton.base.errors import InputError
from peloton.formats.tracks.fit_write import Point, Step, write_fit_course, write_fit_workout
from peloton.ride.pacing.plan import Plan

_EVERY_CELLS, _EVERY_RAD = 20, 0.15  # a point is kept after so much road, or so much turning


def save_fit_course(path: Path, plan: Plan) -> None:
    """Write a plan as a FIT course that prompts each power."""
    road = plan.course.route.road
    if not road.located:
        raise InputError(
            f"{path}: {plan.course.name} is a profile with no positions; write a workout instead"
        )
    prompts = {round(each.start_m / road.distance_m[1]): f"{each.power_w:.0f} W" for each in plan.segments}
    progress = np.cumsum(1 / _EVERY_CELLS + np.abs(road.curvature_pm) * road.distance_m[1] / _EVERY_RAD)
    kept = sorted({*np.flatnonzero(np.diff(progress // 1)).tolist(), *prompts, len(progress) - 1})
    time_s = np.append(0.0, np.cumsum(plan.run.time_s))
    rows = np.transpose([road.distance_m, time_s, road.lat_deg, road.lon_deg, road.height_m])
    points = [Point(*rows[at].tolist(), prompt=prompts.get(at, "")) for at in kept]  # type: ignore[misc]
    write_fit_course(path, plan.course.name, points)


def save_fit_workout(path: Path, plan: Plan) -> None:
    """Write a plan as a FIT workout with a step for each segment."""
    steps = [Step(each.terrain, each.end_m - each.start_m, each.power_w) for each in plan.segments]
    write_fit_workout(path, plan.course.name, steps)
