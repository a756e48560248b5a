"""A course's waypoints, sprints and feed zones as things that can be picked up."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from peloton.base.errors import InputError
from peloton.course.editing.session import EditSession
from peloton.course.editing.sketch import Pin, Sketch, nearest_m, position_at
from peloton.formats.racing.course_file import Line
from peloton.maps.locate import find_place
from peloton.maps.modes import Mode
from peloton.viewer.editor.pointing import REACH, place_of_spot, spot_under
from peloton.viewer.maps.view import MapView

Kind = Literal["waypoint", "sprint", "feed"]

_GENEROUS = 4 * REACH


@dataclass(frozen=True)
class Handle:
    """A marker on the map.

    `number` is its place among the waypoints, or among the pins. A `fresh` one is to be put in there.
    """

    kind: Kind
    number: int
    ground: complex
    fresh: bool = False


def handles_of(view: MapView, session: EditSession) -> list[Handle]:
    """List the markers of the course: its waypoints, then its sprints and feed zones."""
    sketch, way, handles = session.state.sketch, session.way, []
    for number, text in enumerate(sketch.layout.places):
        try:
            place = find_place(session.roadmap.prepared, text)
        except InputError:  # the course's trouble names it
            continue
        handles.append(Handle("waypoint", number, complex(view.ground(place.lat_deg, place.lon_deg))))
    for number, pin in enumerate(sketch.pins):
        position = position_at(way, sketch.along_m(pin, way)) if way else (pin.lat_deg, pin.lon_deg)
        handles.append(Handle(pin.kind, number, complex(view.ground(*position))))
    return handles


def fresh_handle(
    view: MapView, session: EditSession, handles: list[Handle], kind: Kind, point: complex
) -> Handle:
    """Make a new marker at a point of the screen.

    A waypoint that is pulled from the route lies between two others; any other comes last.
    """
    sketch, way, ground = session.state.sketch, session.way, view.camera.to_ground(point)
    if kind != "waypoint":
        return Handle(kind, len(sketch.pins), ground, fresh=True)
    if way and (at_m := along_route_m(view, session, point, REACH)) is not None:
        passed_m = 0.0
        for handle in handles[1 : len(sketch.layout.places)]:
            passed_m = nearest_m(way, *view.position(view.camera.to_screen(handle.ground)), passed_m)
            if passed_m > at_m:
                return Handle(kind, handle.number, ground, fresh=True)
    return Handle(kind, len(sketch.layout.places), ground, fresh=True)


def along_route_m(view: MapView, session: EditSession, point: complex, reach: float) -> float | None:
    """Find how far along the route a point of the screen is, if it is within `reach` of it."""
    if session.way is None:
        return None
    at_m = nearest_m(session.way, *view.position(point))
    on_route = view.camera.to_screen(view.ground(*position_at(session.way, at_m)))
    return at_m if np.abs(on_route - point) < reach else None


def dropped(view: MapView, session: EditSession, handle: Handle, point: complex) -> Sketch:
    """Return the sketch with a marker put down at a point of the screen."""
    sketch, number = session.state.sketch, handle.number
    after = number + (not handle.fresh)
    if handle.kind == "waypoint":
        if (spot := spot_under(view, point, Mode.BIKE, _GENEROUS)) is None:
            raise InputError("put a waypoint on a road that a bicycle may take")
        places = sketch.layout.places
        return sketch.through((*places[:number], place_of_spot(view, spot), *places[after:]))
    if session.way is None or (at_m := along_route_m(view, session, point, _GENEROUS)) is None:
        raise InputError("put it on the course" if session.way else "first lay a course with two waypoints")
    line = replace(Line(0) if handle.fresh else sketch.pins[number].line, km=round(at_m / 1000, 3))
    pin = Pin(handle.kind, *position_at(session.way, at_m), line)
    return replace(sketch, pins=(*sketch.pins[:number], pin, *sketch.pins[after:]))


def without(sketch: Sketch, handle: Handle) -> Sketch:
    """Return the sketch with a marker taken out."""
    number, places = handle.number, sketch.layout.places
    if handle.kind == "waypoint":
        return sketch.through(places[:number] + places[number + 1 :])
    return replace(sketch, pins=sketch.pins[:number] + sketch.pins[number + 1 :])
