"""A town of square blocks, 500 m a side, with a lane that leads out of its north-east corner."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from peloton import Course, RoadMap
from peloton.base.geometry import Plane, along_m
from peloton.course.build.line import Centreline, road_of_line
from peloton.course.route import Route
from peloton.course.surroundings import Surroundings
from peloton.formats.geo.osm import Extract, Way
from peloton.maps.cache import PreparedMap

PLANE, BLOCK_M, SIDE = Plane(45.0, 5.0), 500.0, 7
LOOP = [(1.5, 1), (5, 1), (5, 5), (1, 5), (1, 1), (1.5, 1)]  # 8 km, against the clock


def degrees(corners):
    return PLANE.locate(*BLOCK_M * np.array(corners, float).T)


def place(x, y):
    (lat_deg,), (lon_deg,) = degrees([(x, y)])
    return f"{lat_deg:.7f},{lon_deg:.7f}"


def blocks(lat_deg, lon_deg):
    """Positions as x + iy, in blocks."""
    east_m, north_m = PLANE.project(np.asarray(lat_deg), np.asarray(lon_deg))
    return (east_m + 1j * north_m) / BLOCK_M


def streets(**tags):
    """`tags` are by street: Row0 to Row6 run east, and Column0 to Column6 north."""
    lines = {f"Row{at}": [(x, at) for x in range(SIDE)] for at in range(SIDE)}
    lines |= {f"Column{at}": [(at, y) for y in range(SIDE)] for at in range(SIDE)}
    lines["Lane"] = [(6, 6), (7, 6), (9, 6)]
    return [
        Way(
            number,
            {"highway": "secondary", "name": name} | tags.get(name, {}),
            np.array([1 + 100 * x + y for x, y in corners]),
            *degrees(corners),
        )
        for number, (name, corners) in enumerate(lines.items(), 1)
    ]


def town(**tags):
    return RoadMap(PreparedMap.of(Extract(streets(**tags))))


def write_town(path):
    ways = streets()
    nodes = {
        node: spot for way in ways for node, *spot in zip(way.nodes, way.lat_deg, way.lon_deg, strict=True)
    }
    parts = [
        f'<node id="{node}" lat="{lat:.7f}" lon="{lon:.7f}"/>' for node, (lat, lon) in sorted(nodes.items())
    ]
    for way in ways:
        inside = [f'<nd ref="{node}"/>' for node in way.nodes]
        inside += [f'<tag k="{key}" v="{value}"/>' for key, value in way.tags.items()]
        parts.append(f'<way id="{way.id}">{"".join(inside)}</way>')
    path.write_text(f'<osm version="0.6">{"".join(parts)}</osm>')


def course_through(roadmap, corners=LOOP, laps=1, **marks):
    points = np.concatenate([np.linspace(a, b, 101)[:-1] for a, b in pairwise(corners)] + [corners[-1:]])
    distance_m = along_m(*degrees(points))
    level = distance_m, np.full(len(points), 100.0)
    road, _ = road_of_line(Centreline.plain(*degrees(points)), (), level)
    route = Route.with_laps(road, 0, laps) if laps > 1 else Route.along(road)
    return replace(Course("Grid", route, **marks), surroundings=Surroundings((), roadmap))


def line_of(course):
    return blocks(course.route.road.lat_deg, course.route.road.lon_deg)
