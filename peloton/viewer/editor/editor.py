"""What the pointer and the keys do to a map and a course."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geometry import Plane
from peloton.base.text import listed
from peloton.course.editing.session import EditSession
from peloton.formats.geo.map_edits import MAX_POINTS, Edit
from peloton.maps.network import Spot
from peloton.maps.roadmap import RoadMap
from peloton.maps.trace import Line
from peloton.raceday.traffic.editor_traffic import Commuters
from peloton.viewer.editor.handles import Handle, dropped, fresh_handle, handles_of, without
from peloton.viewer.editor.pointing import REACH, place_of_spot, road_of_drag, spot_under
from peloton.viewer.maps.traffic import TrafficLayer
from peloton.viewer.maps.view import MapView
from peloton.viewer.widgets import Notice


class Tool(NamedTuple):
    """One of the editor's tools: its key, the label of its button and a line of help."""

    key: str
    label: str
    hint: str


TOOLS = {
    "select": Tool(
        "v", "Select", "Click a road to set its lanes, direction and modes. Drag a marker, or the map."
    ),
    "draw": Tool("d", "Draw road", "Drag to draw. It joins the roads at its ends and those that it crosses."),
    "delete": Tool("x", "Delete", "Click a road or a marker."),
    "close": Tool("c", "Close road", "Click a road to close it, and again to open it."),
    "waypoint": Tool(
        "w", "Waypoint", "Click roads from start to finish. Drag the route to send it another way."
    ),
    "sprint": Tool("s", "Sprint", "Click the course."),
    "feed": Tool("f", "Feed zone", "Click the course."),
}

_UNSAVED = "There are unsaved changes. Ctrl+S saves them; quit again to drop them"


class Editor(MapView):
    """A map view in which clicks, drags and keys change the roads and the course.

    `stroke` is a road being drawn, on the ground; `held` a marker being moved, and `trial` its way.
    """

    def __init__(self, session: EditSession, commuters: Commuters, plane: Plane | None = None) -> None:
        self.session, self._commuters = session, commuters
        super().__init__(RoadMap(session.edited.prepared, session.dem), session.edits_file.path.name, plane)
        self.tool = "select" if len(session.edited.origin) else "draw"
        self.selected: int | None = None
        self.traffic: TrafficLayer | None = None
        self.wants_traffic, self.notice = False, Notice()
        self.stroke: list[complex] = []
        self.held: Handle | None = None
        self.trial: Line | None = None
        self._tried: complex | None = None
        self._shown, self._trace = session.edited, session.trace
        self._follow()
        if session.way:
            self.fit(self.ground(session.way.lat_deg, session.way.lon_deg), 1.3)

    def say(self, text: str) -> None:
        """Show a passing message."""
        self.notice.say(text[:1].upper() + text[1:])

    def choose(self, tool: str) -> None:
        """Take up one of `TOOLS`, and drop whatever was selected or held."""
        self.tool, self.selected, self.stroke, self.held, self.trial = tool, None, [], None, None

    def change_road(self, road: int, edit: Edit) -> None:
        """Apply an edit to a road."""
        middle = Spot(road, float(self.roadmap.network.length_m[2 * road]) / 2)
        with self._changing():
            self.session.edit(replace(edit, at=place_of_spot(self, middle)))
            self.selected = self.selected if edit.action != "delete" else None

    def toggle_closed(self, road: int) -> None:
        """Close a road, or open it again."""
        self.change_road(road, Edit("open" if self.session.edited.closed[road] else "close"))

    def step(self, by: int) -> None:
        """Undo, with −1, or redo, with 1."""
        with self._changing():
            self.choose(self.tool)
            self.session.step(by)

    def save(self) -> None:
        """Write the changes to their files, and say which."""
        with self._changing():
            self.say(f"Saved {listed([path.name for path in self.session.save()])}")

    def toggle_traffic(self) -> None:
        """Start or stop the live traffic."""
        self.wants_traffic, self.traffic = not self.wants_traffic, None
        self._drive_on()
        self.dimmed = self.wants_traffic
        self.redraw()

    def handle_at(self, point: complex | None) -> Handle | None:
        """Find the marker within reach of a point of the screen."""
        if point is None:
            return None
        away = {handle: abs(self.camera.to_screen(handle.ground) - point) for handle in self.handles[::-1]}
        nearest = min(away, key=away.__getitem__, default=None)
        return nearest if nearest and away[nearest] < 1.2 * REACH else None

    def play(self, elapsed_s: float) -> None:
        """Let time pass for the traffic, and try the route through a waypoint that is being dragged."""
        self.notice.play(elapsed_s)
        if self.held and self.held.kind == "waypoint" and self.pointer not in (None, self._tried):
            self._tried = self.pointer
            with suppress(InputError):  # it is off the roads for now
                sketch = dropped(self, self.session, self.held, self.pointer or 0j)
                self.trial = self.session.try_way(sketch.layout.places)
        if self.traffic:
            self.traffic.play(elapsed_s)
            if self.traffic.playback.moment.over:
                self._drive_on()

    def type(self, text: str) -> None:
        """Choose a tool by its letter, set lanes by number, or control the traffic."""
        if tool := next((name for name, tool in TOOLS.items() if tool.key == text.lower()), None):
            self.choose(tool)
        elif text.lower() == "t":
            self.toggle_traffic()
        elif text in ("1", "2", "3") and self.selected is not None:
            self.change_road(self.selected, Edit("set", lanes=(1, 2, 3)[int(text) - 1]))
        elif self.traffic:
            self.traffic.type(text)
        super().type(text)

    def key(self, name: str, shift: bool) -> None:
        """Undo, redo, save, cancel or delete."""
        match name:
            case "CTRL+Z" | "CTRL+Y":
                self.step(1 if shift or name == "CTRL+Y" else -1)
            case "CTRL+S":
                self.save()
            case "ESCAPE":
                self.choose(self.tool if self.stroke or self.held else "select")
            case "DELETE" | "BACKSPACE" if self.selected is not None:
                self.change_road(self.selected, Edit("delete"))
            case _:
                super().key(name, shift)

    def press(self, point: complex) -> None:
        """Start to draw a road, or pick up a marker."""
        super().press(point)
        if self.last_press.button or self.tool in ("delete", "close"):
            return
        if self.tool == "draw":
            self.stroke = [self.camera.to_ground(point)]
            return
        self.held, self._tried = self.handle_at(point), point
        if self.held is None and self.tool == "waypoint":
            pulled = fresh_handle(self, self.session, self.handles, "waypoint", point)
            self.held = pulled if pulled.number < len(self.session.state.sketch.layout.places) else None

    def drag(self, point: complex, by: complex) -> None:
        """Go on drawing the road, or moving the marker or the map."""
        if self.stroke:
            self.stroke.append(self.camera.to_ground(point))
        elif self.held:
            self.last_press.move(point, by)
        else:
            super().drag(point, by)

    def release(self) -> None:
        """Add the road that was drawn, or put the marker down."""
        stroke, held, self.stroke, self.held, self.trial = self.stroke, self.held, [], None, None
        if stroke:
            points = road_of_drag(self, self.camera.to_screen(np.array(stroke)))
            with self._changing():
                if not 2 <= len(points) <= MAX_POINTS:
                    raise InputError("draw so winding a road in parts" if points else "drag to draw a road")
                self.session.edit(Edit("draw", points=points))
        elif held and self.last_press.dragged:
            self._drop(held, self.pointer or self.last_press.point)
        else:
            super().release()

    def click(self, point: complex) -> None:
        """Use the tool at a point."""
        spot, handle = spot_under(self, point), self.handle_at(point)
        match self.tool:
            case "waypoint":
                places = self.session.state.sketch.layout.places
                self._drop(Handle("waypoint", len(places), 0j, fresh=True), point)
            case "sprint" | "feed" as kind:
                self._drop(fresh_handle(self, self.session, self.handles, kind, point), point)
            case "delete" if handle:
                with self._changing():
                    self.session.redraw(without(self.session.state.sketch, handle))
            case "delete" if spot:
                self.change_road(spot.road, Edit("delete"))
            case "close" if spot:
                self.toggle_closed(spot.road)
            case "select":
                self.selected = spot.road if spot else None

    def close(self) -> None:
        """Quit; with unsaved changes, only at the second asking."""
        if self.session.unsaved and self.notice.text != _UNSAVED:
            self.say(_UNSAVED)
        else:
            super().close()

    def _drop(self, handle: Handle, point: complex) -> None:
        with self._changing():
            self.session.redraw(dropped(self, self.session, handle, point))

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """What is refused is said in the window, and all else follows the change."""
        self.say("")
        try:
            yield
        except InputError as error:
            self.say(str(error))
        self._follow()

    def _follow(self) -> None:
        session = self.session
        if session.edited is not self._shown:
            self.show_roads(session.roadmap)
        if session.edited is not self._shown or session.trace is not self._trace:
            self._shown, self._trace = session.edited, session.trace
            self._drive_on()
        self.handles = handles_of(self, session)
        self.redraw()

    def _drive_on(self) -> None:
        old = self.traffic.playback.halted() if self.traffic else None
        simulation = self._commuters.go_on(None if old and old.over else old) if self.wants_traffic else None
        if simulation and self.traffic:
            self.traffic.show(simulation, self._commuters.strays)
        else:
            self.traffic = TrafficLayer(self, simulation) if simulation else None
