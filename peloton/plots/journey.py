"""A route on its map, with its profile if it has heights."""

import numpy as np
from matplotlib.figure import Figure

from peloton.base.geometry import Plane, along_m
from peloton.base.text import clock
from peloton.course.surroundings import Surroundings
from peloton.maps.journey import Journey
from peloton.maps.modes import Mode
from peloton.maps.roadmap import RoadMap
from peloton.plots.common.basemap import draw_basemap, draw_markers, project_km
from peloton.plots.common.style import BLUE, GREEN, INK, RED, new_page, quiet_axes

_ROUTE, _START, _CLOSED = BLUE, GREEN, RED


def journey_figure(journey: Journey, roadmap: RoadMap) -> Figure:
    """Draw a route on an A4 page: on its map, with the map's closures marked, over its profile."""
    facts = [
        f"{journey.distance_m / 1000:.1f} km",
        f"{clock(journey.time_s)} {Mode.parse(journey.mode).phrase}",
    ]
    facts += [] if journey.ascent_m is None else [f"{journey.ascent_m:,.0f} m of ascent"]
    figure = new_page(journey.name, facts, 0.06)

    bottom = 0.05 if journey.height_m is None else 0.23
    axes = figure.add_axes((0.06, bottom, 0.90, 0.89 - bottom))
    plane = Plane(*journey.points[0])
    points_km = project_km(plane, *journey.points.T)
    axes.plot(*points_km.T, color="white", linewidth=4.6, solid_capstyle="round")
    axes.plot(*points_km.T, color=_ROUTE, linewidth=2.6, solid_capstyle="round")
    draw_markers(axes, points_km[0], "o", _START, 11, "start")
    draw_markers(axes, points_km[-1], "s", INK, 11, "end")
    if spans := [span for closure in roadmap.closures for span in closure.spans]:
        roads, from_m, to_m = map(np.array, zip(*spans, strict=True))
        closed_km = project_km(plane, *roadmap.network.locate(2 * roads, (from_m + to_m) / 2))
        draw_markers(axes, closed_km, "X", _CLOSED, 11, "closed")
    draw_basemap(axes, plane, points_km, Surroundings(roadmap.dem, roadmap))
    axes.legend(loc="upper left", fontsize=9)

    if journey.height_m is not None:
        profile, km = figure.add_axes((0.06, 0.05, 0.90, 0.15)), along_m(*journey.points.T) / 1000
        profile.plot(km, journey.height_m, color=INK, linewidth=1.1)
        profile.fill_between(km, journey.height_m, profile.get_ylim()[0], color=_ROUTE, alpha=0.2)
        profile.margins(x=0, y=0)
        profile.xaxis.set_major_formatter("{x:g} km")
        profile.yaxis.set_major_formatter("{x:,.0f} m")
        quiet_axes(profile)
    return figure
