"""The editor as it is seen: what has been changed, the course with its markers, and the panels."""

import numpy as np

from peloton.maps.trace import Line
from peloton.viewer import theme
from peloton.viewer.editor.editor import Editor
from peloton.viewer.editor.handles import Handle
from peloton.viewer.editor.panels import BAR_HEIGHT, draw_panels
from peloton.viewer.editor.pointing import snapped, spot_under
from peloton.viewer.editor.signs import draw_direction, draw_kilometres, draw_street_names
from peloton.viewer.graphics.colours import WHITE, Colour, faded, rgb
from peloton.viewer.graphics.drawing import Box, Drawing, draw_strokes
from peloton.viewer.maps.labels import Labels
from peloton.viewer.maps.view import GROUND
from peloton.viewer.profile import FOOT_HEIGHT

_DRAWN, _DRAWN_UNDER_CARS = rgb("#e8c98a"), rgb("#8a7648")
_HANDLE = 11.0  # the radius of a marker, in points
_BARBS = (-5 + 4j, -5 - 4j)
_ARROWS_UP_TO_M = 8000.0  # across the window
_ARROW_ROOM = 45.0  # points that a one-way road must measure to show its arrow


class EditorView(Editor):
    """The editor, with the methods that draw it."""

    head, foot = BAR_HEIGHT, FOOT_HEIGHT

    def draw_still(self, drawing: Drawing) -> None:
        """Draw the course, the roads that were drawn or closed, and the arrows of one-way roads."""
        session, roads, camera = self.session, self.roadmap.network.roads, self.camera
        if session.way:
            self._draw_way(drawing, session.way, 8, faded(theme.BLUE, 0.8))
        drawn = _DRAWN_UNDER_CARS if self.dimmed else _DRAWN
        for chosen, colour in ((roads["way"] < 0, drawn), (session.edited.closed, theme.RED)):
            start, end, road = self.streets.strokes(camera, chosen)
            lanes = roads["lanes"][road].max(axis=1)
            draw_strokes(
                drawing, start, end, np.maximum(self.streets.width(camera, road), 1.5 + lanes), colour
            )
        long = self.streets.shown(camera) & (roads["length_m"] * camera.zoom > _ARROW_ROOM)
        one_way = np.flatnonzero(
            long & (roads["lanes"].min(axis=1) == 0) & (camera.width_m < _ARROWS_UP_TO_M)
        )
        edges = 2 * one_way + (roads["lanes"][one_way, 0] == 0)
        middles, ahead = self.streets.locate(edges, roads["length_m"][one_way] / 2)
        for barb in _BARBS:
            tips = camera.to_screen(middles)
            draw_strokes(drawing, tips, tips + ahead * barb, 1.3, theme.FAINT if self.dimmed else WHITE)
        if way := session.way:
            draw_direction(drawing, camera, self.ground(way.lat_deg, way.lon_deg), way.distance_m)
        closed = np.flatnonzero(session.edited.closed)
        for point in camera.to_screen(
            self.streets.locate(2 * closed, roads["length_m"][closed] / 2)[0]
        ).tolist():
            drawing.disc(point, 7, theme.RED)
            drawing.label(point, "×", 14)

    def draw_labels(self, labels: Labels) -> None:
        """Write the towns, the kilometres and the streets, clear of the markers and of one another."""
        for handle in self.handles:
            point = complex(self.camera.to_screen(handle.ground))
            labels.taken.append(Box(point.real, point.imag, 0, 0).inset(-_HANDLE, -_HANDLE))
        super().draw_labels(labels)
        if way := self.session.way:
            zero_m = 1000 * (self.session.state.sketch.layout.km_zero or 0)
            draw_kilometres(
                labels, self.camera, self.ground(way.lat_deg, way.lon_deg), way.distance_m - zero_m
            )
        draw_street_names(labels, self.camera, self.streets)

    def draw(self, drawing: Drawing) -> None:
        """Draw what follows the pointer, the traffic and the markers."""
        pointer = None if self.pointer is None or self.button_at(self.pointer) else self.pointer
        picking = self.tool in ("select", "delete", "close") and not (self.held or self.handle_at(pointer))
        if pointer and picking and (spot := spot_under(self, pointer)):
            self._draw_road(drawing, spot.road, faded(theme.RED if self.tool == "delete" else WHITE, 0.6))
        if self.selected is not None:
            self._draw_road(drawing, self.selected, faded(theme.YELLOW, 0.8))
        if self.trial:
            self._draw_way(drawing, self.trial, 3, WHITE)
        if self.traffic:
            self.traffic.draw(drawing)
        if len(self.stroke) > 1:
            self.draw_path(drawing, np.array(self.stroke), 3, _DRAWN)
        if pointer and self.tool == "draw" and (joining := snapped(self, pointer)):
            drawing.disc(joining, 5, theme.YELLOW)
        for handle in self.handles:
            if handle != self.held:
                self._draw_handle(drawing, handle, self.camera.to_screen(handle.ground))
        if self.held and self.pointer:
            self._draw_handle(drawing, self.held, self.pointer)

    def draw_panels(self, drawing: Drawing) -> None:
        """Draw the editor's panels."""
        draw_panels(drawing, self)

    def _draw_way(self, drawing: Drawing, way: Line, width: float, colour: Colour) -> None:
        self.draw_path(drawing, self.ground(way.lat_deg, way.lon_deg), width, colour)

    def _draw_road(self, drawing: Drawing, road: int, colour: Colour) -> None:
        points = self.streets.points[slice(*self.roadmap.network.first_point[road : road + 2])]
        self.draw_path(drawing, points, float(self.streets.width(self.camera, road)) + 5, colour)

    def _draw_handle(self, drawing: Drawing, handle: Handle, point: complex) -> None:
        if self.frame.holds(point):
            marks = {"sprint": ("S", theme.GREEN), "feed": ("F", theme.ORANGE)}
            label, colour = marks.get(handle.kind, (str(handle.number + 1), WHITE))
            drawing.disc(point, _HANDLE, GROUND)
            drawing.disc(point, 9.5, colour)
            drawing.label(complex(point.real, point.imag), label, 11, theme.ink_on(colour))
