"""A map that pans and zooms. What is shown on it, and what a click does, is for a subclass to add."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from peloton.base.arrays import Points
from peloton.base.geometry import Plane
from peloton.course.surroundings import Surroundings
from peloton.maps.roadmap import RoadMap
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE, Colour, rgb
from peloton.viewer.graphics.drawing import (
    LEAST_FRAME,
    RIGHT,
    Box,
    Button,
    Drawing,
    Picture,
    fit_frame,
    top_button,
)
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.graphics.window import ZOOM_STEP, Press
from peloton.viewer.maps.labels import Labels
from peloton.viewer.maps.streets import Streets

GROUND = rgb("#1d2530")

_NUDGE = 120.0  # points that an arrow key moves the map by
_NARROWEST_M, _WIDEST_M, _BLANK_M = 60.0, 2e6, 6000.0  # across the window
_RELIEF_PX, _RELIEF_MARGIN_M = 900, 8000.0
_MOST_NAMES = 24
_SCALE_HEIGHT = 20
_ARROWS = {"LEFT": 1, "RIGHT": -1, "UP": 1j, "DOWN": -1j}


class GroundKey(NamedTuple):
    """All that the picture of the ground depends on: while this is the same, so is the picture."""

    camera: Camera
    size_px: tuple[int, int]
    editions: tuple[int, int]


class MapView:
    """A map that pans and zooms, for a subclass to draw on.

    The ground, with `draw_still`, is painted only when it changes; `draw` is painted in every frame. It needs
    no OpenGL. Points on the ground are east − i north, in metres on `plane`.
    """

    head = foot = 0.0  # points along the top and the bottom that panels cover
    dimmed = False  # the roads, so that cars stand out

    def __init__(self, roadmap: RoadMap, title: str, plane: Plane | None = None) -> None:
        self.title, self.plane = title, plane or roadmap.network.plane
        self.lettering, self.open = Lettering(), True
        self.pointer: complex | None = None
        self.camera = Camera(LEAST_FRAME, LEAST_FRAME.centre, 0j, _BLANK_M)
        self.last_press, self._edition = Press(), 0
        self._labelled: tuple[GroundKey, Drawing] | None = None
        self.show_roads(roadmap)
        self.fit(self.streets.extent)
        self._shade_ground(Surroundings(roadmap.dem))
        self.resize(round(LEAST_FRAME.width), round(LEAST_FRAME.height))
        self.drawings: list[Drawing] = []

    @property
    def frame(self) -> Box:
        """The whole window, in points."""
        return self.camera.frame

    def play(self, elapsed_s: float) -> None:
        """Let time pass."""

    def draw_still(self, drawing: Drawing) -> None:
        """Draw what lies on the roads, and changes only with the camera or after `redraw`."""

    def draw_labels(self, labels: Labels) -> None:
        """Write what changes only with the camera or after `redraw`: here, the largest towns' names."""
        written = 0
        for name, east_m, north_m in self._towns:
            at = self.camera.to_screen(complex(east_m, -north_m))
            if self.frame.holds(at) and written < _MOST_NAMES:
                written += labels.write(at, name, 12, WHITE, aside=21)

    def draw(self, drawing: Drawing) -> None:
        """Draw what moves on the map."""

    def draw_panels(self, drawing: Drawing) -> None:
        """Draw what lies over everything."""

    def click(self, point: complex) -> None:
        """Take a press and a release at one point of the screen, off any button."""

    def show_roads(self, roadmap: RoadMap) -> None:
        """Show the roads and towns of another map."""
        self.roadmap, self.streets = roadmap, Streets(roadmap.network, self.plane)
        self._towns = Surroundings((), roadmap).towns(self.plane, (-_WIDEST_M, _WIDEST_M) * 2)
        self.redraw()

    def redraw(self) -> None:
        """Have the ground painted again."""
        self._edition += 1

    def ground(self, lat_deg: ArrayLike, lon_deg: ArrayLike) -> Points:
        """Turn latitudes and longitudes into points of the ground."""
        east_m, north_m = self.plane.project(np.asarray(lat_deg, float), np.asarray(lon_deg, float))
        return east_m - 1j * north_m

    def position(self, point: complex) -> tuple[float, float]:
        """Find the latitude and longitude under a point of the screen."""
        ground = self.camera.to_ground(point)
        lat_deg, lon_deg = self.plane.locate(np.array(ground.real), np.array(-ground.imag))
        return float(lat_deg), float(lon_deg)

    def fit(self, points: Points, room: float = 1.1) -> None:
        """Frame these points of the ground, if there are any."""
        if len(points):
            low, high = (complex(end(points.real), end(points.imag)) for end in (np.min, np.max))
            height = self.frame.height - self.head - self.foot
            across_m = max((high - low).real, (high - low).imag * self.frame.width / height)
            self.camera = replace(self.camera, focus=(low + high) / 2, width_m=max(room * across_m, 600.0))
            self.pan(0.5j * (self.head - self.foot))

    def pan(self, by: complex) -> None:
        """Move the map by so many points of the screen."""
        self.camera = replace(self.camera, focus=self.camera.to_ground(self.camera.anchor - by))

    def resize(self, width_px: int, height_px: int) -> None:
        """Fit the view to a window of this size."""
        self._size_px = width_px, height_px
        self.scale, frame = fit_frame(width_px, height_px)
        self.camera = replace(self.camera, frame=frame, anchor=frame.centre)

    def draw_path(self, drawing: Drawing, ground: Points, width: float, colour: Colour) -> None:
        """Draw a long line of the ground, such as a route, with no more points than can be seen."""
        path = self.camera.to_screen(ground)
        steps = np.abs(np.diff(path, prepend=path[0]))
        kept = np.diff(np.cumsum(steps) // 3, prepend=-1) > 0
        kept[-1] = True
        drawing.line(path[kept], width, colour)

    @property
    def ground_key(self) -> GroundKey:
        """What the picture of the ground depends on now."""
        return GroundKey(self.camera, self._size_px, (self._edition, self.lettering.edition))

    def compose_ground(self, part: Box | None = None) -> Picture:
        """Compose the hills, the roads and `draw_still`: in the whole frame, or in a part of it."""
        hills, over = (Drawing(self.lettering, self.scale, clip=part) for _ in range(2))
        roads = Drawing(self.lettering, self.scale, opaque=True, clip=part)
        if self._shaded:
            centre, side = self.camera.to_screen(self._shaded[0]), self._shaded[1] * self.camera.zoom
            hills.image(centre, side * self.camera.turn)
        self.streets.draw(roads, self.camera, dimmed=self.dimmed)
        self.draw_still(over)
        return Picture(self._size_px, GROUND, hills, [[roads], [over]])

    def compose(self) -> Picture:
        """Compose what lies over the ground."""
        moving, panels = (Drawing(self.lettering, self.scale) for _ in range(2))
        if self._labelled is None or self._labelled[0] != self.ground_key:
            self._labelled = self.ground_key, Drawing(self.lettering, self.scale)
            clear = Box(
                0, self.head, self.frame.width, self.frame.height - self.head - self.foot - _SCALE_HEIGHT
            )
            self.draw_labels(Labels(self._labelled[1], clear, GROUND))
            self._draw_scale(self._labelled[1])
        self.draw(moving)
        self.draw_panels(panels)
        self.drawings = [moving, panels]
        return Picture(self._size_px, GROUND, None, [[self._labelled[1], moving], [panels]])

    @property
    def words(self) -> list[str]:
        """All that was last written over the ground."""
        return [text for drawing in self.drawings for text in drawing.words]

    def button_at(self, point: complex) -> Button | None:
        """Find the topmost button under a point of the screen."""
        return top_button(self.drawings, point)

    def type(self, text: str) -> None:
        """Zoom with + and −, show the whole map with M, and quit with Q."""
        if text in ("+", "=", "-"):
            self._zoom(ZOOM_STEP ** (-2 if text == "-" else 2), self.frame.centre)
        elif text.lower() == "m":
            self.fit(self.streets.extent)
        elif text.lower() == "q":
            self.close()

    def key(self, name: str, shift: bool) -> None:
        """Move the map with the arrow keys."""
        self.pan(_NUDGE * _ARROWS.get(name, 0))

    def press(self, point: complex) -> None:
        """Press the button under a point, if there is one."""
        self.last_press = Press(point, self.button_at(point))

    def drag(self, point: complex, by: complex) -> None:
        """Move the map, unless the press was on a button."""
        if self.last_press.move(point, by):
            self.pan(by)

    def release(self) -> None:
        """Count the press as a click, unless it was on a button or has been dragged."""
        if not (self.last_press.button or self.last_press.dragged):
            self.click(self.last_press.point)

    def wheel(self, notches: float) -> None:
        """Zoom about the pointer."""
        self._zoom(ZOOM_STEP**notches, self.pointer or self.frame.centre)

    def close(self) -> None:
        """Ask the window to close."""
        self.open = False

    def _zoom(self, factor: float, about: complex) -> None:
        held = self.camera.to_ground(about)
        width_m = min(max(self.camera.width_m / factor, _NARROWEST_M), _WIDEST_M)
        self.camera = replace(self.camera, width_m=width_m)
        self.pan(about - self.camera.to_screen(held))

    def _shade_ground(self, around: Surroundings) -> None:
        """Make `backdrop`: the hills round the map, fading out toward its rim."""
        middle, half_m = self.camera.focus, self.camera.width_m / 2 + _RELIEF_MARGIN_M
        box = (middle.real - half_m, middle.real + half_m, -middle.imag - half_m, -middle.imag + half_m)
        relief = around.relief(self.plane, box, _RELIEF_PX)
        self._shaded = (middle, 2 * half_m) if relief else None
        light = np.nan_to_num(relief.light[::-1] - 0.71) if relief else np.zeros((1, 1))
        fade = np.clip(8 * (1 - np.abs(np.linspace(-1, 1, len(light)))), 0, 1)
        self.backdrop = np.full((*light.shape, 4), 255, np.uint8)
        self.backdrop[..., :3] = np.multiply.outer(1 + 1.1 * light * np.outer(fade, fade), GROUND[:3])

    def _draw_scale(self, drawing: Drawing) -> None:
        most_m, right, y = self.camera.width_m / 8, self.frame.right - 14, self.frame.bottom - self.foot - 10
        decade_m = 10 ** math.floor(math.log10(most_m))
        bar_m = max(step * decade_m for step in (1, 2, 5) if step * decade_m <= most_m)
        if self.streets.network.roads["way"].max(initial=0) > 0:
            right -= 18 + drawing.text(right, y, theme.MAP_CREDIT, 10, theme.FAINT, align=RIGHT)
        right -= bar_m * self.camera.zoom
        drawing.box(Box(right, y - 1, bar_m * self.camera.zoom, 2), theme.SOFT)
        label = f"{bar_m / 1000:g} km" if bar_m >= 1000 else f"{bar_m:g} m"
        drawing.text(right - 6, y, label, 10, theme.SOFT, align=RIGHT)
