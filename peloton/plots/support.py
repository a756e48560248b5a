"""The support cars' routes on the map, with the times at their stops."""

import numpy as np
from matplotlib.figure import Figure

from peloton.course.course import Course
from peloton.plots.common.basemap import course_km, draw_basemap, draw_markers, project_km
from peloton.plots.common.labels import draw_name
from peloton.plots.common.style import BLUE, GREEN, INK, RED, footnote, new_page, shortened
from peloton.raceday.clocks import DayClock
from peloton.raceday.support.plan import SupportPlan

_COURSE, _MISSED = "#f2c230", RED
_CARS = (BLUE, GREEN, "#7a3fd6", "#0b8f9c", "#c2378f", "#7a4b20")


def support_figure(course: Course, plan: SupportPlan, clock: DayClock) -> Figure:
    """Draw the support cars' routes on an A4 map, with the time of day at each stop by `clock`.

    `plan` is the cars' plan for `course`. A stop that no car can make is a red cross.
    """
    facts = [f"Start at {clock.start:%H:%M}", "arrival at each stop, and minutes in hand on a fast day"]
    figure, grid, plane = new_page(f"{course.name}: support cars", facts, 0.05), course.grid, course.plane
    axes, lines_km = figure.add_axes((0.05, 0.05, 0.91, 0.83)), [course_km(course)]
    axes.plot(*lines_km[0].T, color=_COURSE, linewidth=5.5, label="course")
    for at, car in enumerate(plan.cars):
        lines_km.append(project_km(plane, car.track[:, 0], car.track[:, 1]))
        dashes = (5, 1.5 * at) if at else (None, None)
        axes.plot(
            *lines_km[-1].T, color=_CARS[at % len(_CARS)], linewidth=1.8, dashes=dashes, label=f"car {at + 1}"
        )
    if plan.cars:
        draw_markers(axes, lines_km[1][0], "s", INK, 10, "base")
    for stop in plan.stops.itertuples():
        spot_km = lines_km[0][min(round(stop.distance_m / grid.step_m), len(grid.east_m) - 1)]
        colour = _CARS[(stop.car - 1) % len(_CARS)] if stop.reachable else _MISSED
        when = "cannot be made"
        if stop.reachable:
            when = f"{clock.late(stop.arrives_s)}, {stop.margin_s // 60:.0f} min"
        draw_markers(axes, spot_km, "o" if stop.reachable else "X", colour, 11)
        label = f"{shortened(f'km {stop.distance_m / 1000:.1f} {stop.name}', 30)}\n{when}"
        draw_name(axes, label, spot_km, size=8.5, color=colour)
    draw_basemap(axes, plane, np.concatenate(lines_km), course.surroundings)
    axes.legend(loc="upper left", fontsize=9)
    footnote(figure, plan.basis, 0.05)
    return figure
