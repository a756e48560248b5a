"""Traffic drawn live: every car, the course, and the stretch of it that is shut."""

import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

from peloton.base.wording import clock
from peloton.course.maps.roadmap import RoadMap
from peloton.raceday.traffic.engine.layout import ARRIVED, NO_ROUTE, SPACING_M, STEP_S
from peloton.raceday.traffic.simulation import Simulation
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded, rgb
from peloton.viewer.graphics.drawing import MIDDLE, QUAD, RIGHT, Box, Drawing
from peloton.viewer.maps.view import MapView
from peloton.viewer.maps.window import MapWindow, save_picture
from peloton.viewer.opengl import open_window
from peloton.viewer.panels.parts import MARGIN, key

SIZE_PX = (1280, 720)
PANEL_WIDTH = 208

_RATES = (1, 2, 5, 10, 30, 60, 120, 300)
_MOVING, _HELD, _SHUT = rgb("#4ff0b4"), rgb("#ff5a3c"), rgb("#d946ef")
_BUDGET_S = 0.012  # of a frame, for the simulation; if it needs more, the clock runs slower
_DART = np.array([1.0, -0.8 + 0.75j, -0.8 - 0.75j])
_BODY_M = np.array([-0.4 + 0.9j, -4.8 + 0.9j, -4.8 - 0.9j, -0.4 - 0.9j])[QUAD]
_LANE_M = 3.0
_HIDDEN = 2.5  # points; of the cars within so short a piece of road, the first covers the others
_POSTER_S = 2700.0  # after the first car


class TrafficLayer:
    """Runs a simulation against the clock, and draws it on a view of its map."""

    def __init__(self, view: MapView, simulation: Simulation) -> None:
        self.view, self.rate, self.paused = view, 30, False
        self.show(simulation)

    def show(self, simulation: Simulation) -> None:
        self.simulation, self.time_s, self._held, self._seen = simulation, simulation.now_s, 0, 0
        if closure := simulation.closure:
            line, pieces = closure.footprint.trace.line(closure.network), closure.footprint
            self._course = self.view.ground(line.lat_deg, line.lon_deg)
            along_m = line.distance_m - pieces.trace.distance_m[line.piece]
            self._course_m = np.maximum.accumulate(pieces.from_m[line.piece] + along_m)

    def play(self, elapsed_s: float) -> None:
        simulation, deadline_s = self.simulation, time.perf_counter() + _BUDGET_S
        self.time_s += 0 if self.paused or simulation.over else self.rate * elapsed_s
        while simulation.now_s + STEP_S <= self.time_s and time.perf_counter() < deadline_s:
            simulation.step()
        self.time_s = min(self.time_s, simulation.now_s + STEP_S)

    def type(self, text: str) -> None:
        if text == " ":
            self.paused = not self.paused
        elif text in (",", "."):
            step = _RATES.index(self.rate) + (1 if text == "." else -1)
            self.rate = _RATES[min(max(step, 0), len(_RATES) - 1)]

    def draw_course(self, drawing: Drawing) -> None:
        if self.simulation.closure:
            self.view.draw_path(drawing, self._course, 7, faded(theme.BLUE, 0.45))

    def draw(self, drawing: Drawing) -> None:
        self._draw_race(drawing)
        camera, streets, edges = self.view.camera, self.view.streets, self.simulation.town.edges
        cars = self.simulation.sightings(self.time_s)
        self._seen, self._held = len(cars), int(cars["held"].sum())
        if _HIDDEN / camera.zoom > SPACING_M:
            cell = cars["edge"] + 1j * (cars["along_m"] * (camera.zoom / _HIDDEN)).astype(int)
            cars = cars[np.diff(cell, prepend=-1) != 0]
        ground, ahead = streets.locate(cars["edge"], cars["along_m"])
        seen = np.flatnonzero(camera.sees(points := camera.to_screen(ground), 10 + 8 * camera.zoom))
        seen = seen[np.argsort(cars["held"][seen], kind="stable")]
        edge, lanes = cars["edge"][seen], edges["lanes"]
        aside = cars["lane"][seen] + 0.5 - np.where(edges["drivable"][edge ^ 1], 0, lanes[edge] / 2)
        shape = (
            _BODY_M * camera.zoom if camera.zoom > 1.2 else _DART * np.clip(5 * camera.zoom**0.2, 2.3, 3.2)
        )
        right = 1j * aside * max(_LANE_M * camera.zoom, 2.5)
        corners = points[seen, None] + (ahead[seen] * camera.turn)[:, None] * (shape + right[:, None])
        drawing.triangles(corners, np.array([_MOVING, _HELD], np.uint8)[cars["held"][seen, None] * 1])

    def draw_panel(self, drawing: Drawing, x: float, y: float) -> None:
        simulation = self.simulation
        statuses = np.bincount(simulation.town.cars["status"], minlength=NO_ROUTE + 1)
        rows = [
            ("Moving", _MOVING, f"{self._seen - self._held:,}"),
            ("Held up", _HELD, f"{self._held + simulation.town.clock['waiting'][0]:,}"),
            ("Arrived", theme.FAINT, f"{statuses[ARRIVED]:,} of {statuses.sum():,}"),
        ]
        rows += [("No route", theme.FAINT, f"{statuses[NO_ROUTE]:,}")] * bool(statuses[NO_ROUTE])
        rows += [("Shut for the race", _SHUT, ""), ("Riders", theme.YELLOW, "")] * bool(simulation.closure)
        box = drawing.plate(Box(x, y, PANEL_WIDTH, 84 + 19 * len(rows)), theme.PANEL)
        drawing.text(x + 12, y + 22, "−" * (self.time_s < 0) + clock(abs(self.time_s)), 22, bold=True)
        for row, (label, colour, figure) in enumerate(rows):
            drawing.disc(complex(x + 16, y + 51 + 19 * row), 4, colour)
            drawing.text(x + 27, y + 51 + 19 * row, label, 12, theme.SOFT)
            drawing.text(box.right - 12, y + 51 + 19 * row, figure, 12, WHITE, align=RIGHT)
        top = box.bottom - 34
        key(drawing, Box(x + 12, top, 62, 22), "Pause", partial(self.type, " "), lit=self.paused)
        key(drawing, Box(x + 100, top, 22, 22), "−", partial(self.type, ","))
        drawing.text(x + 148, top + 11, f"{self.rate}×", 14, bold=True, align=MIDDLE)
        key(drawing, Box(x + 174, top, 22, 22), "+", partial(self.type, "."))

    def _draw_race(self, drawing: Drawing) -> None:
        if not (closure := self.simulation.closure):
            return
        passing = closure.passing
        for ahead_s, behind_s, width, colour in (
            (closure.before_s, closure.after_s, 7, _SHUT),
            (0, 0, 9, theme.YELLOW),
        ):
            to_m = np.interp(self.time_s + ahead_s, passing.first_s, passing.distance_m)
            from_m = np.interp(self.time_s - behind_s, passing.last_s, passing.distance_m)
            if from_m < to_m:
                bends_m = self._course_m[slice(*np.searchsorted(self._course_m, [from_m, to_m]))]
                path = np.interp(np.concatenate([[from_m], bends_m, [to_m]]), self._course_m, self._course)
                self.view.draw_path(drawing, path, width, colour)
                if not ahead_s:
                    drawing.disc(self.view.camera.to_screen(complex(path[-1])), 5.5, colour)


class TrafficView(MapView):
    def __init__(self, simulation: Simulation, dem: tuple[Path, ...] = ()) -> None:
        super().__init__(RoadMap(simulation.roadmap._atlas, dem), "Traffic")
        self.traffic = TrafficLayer(self, simulation)

    def play(self, elapsed_s: float) -> None:
        self.traffic.play(elapsed_s)

    def draw_still(self, drawing: Drawing) -> None:
        self.traffic.draw_course(drawing)

    def draw(self, drawing: Drawing) -> None:
        self.traffic.draw(drawing)

    def draw_panels(self, drawing: Drawing) -> None:
        self.traffic.draw_panel(drawing, MARGIN, MARGIN)
        hint = "Drag to move, scroll to zoom.   M whole map   Space pause   , . speed   Q quit"
        drawing.text(MARGIN, self.frame.bottom - 10, hint, 11, theme.FAINT)

    def type(self, text: str) -> None:
        self.traffic.type(text)
        super().type(text)


def show_traffic(
    simulation: Simulation, dem: tuple[Path, ...], at_s: float | None, picture: Path | None
) -> None:
    """In a window, or as a picture. With no time given, that is of a moment when the day is under way."""
    window = (
        None if picture else open_window(*SIZE_PX, visible=True, instead="use --screenshot, or -o for a map")
    )
    if at_s is None:
        first_s, last_s = simulation.now_s, simulation.trips.depart_s.max()
        at_s = min(first_s + _POSTER_S, last_s + 60) if picture else first_s + STEP_S
    simulation.run(at_s)
    view = TrafficView(simulation, dem)
    if picture:
        save_picture(view, picture, SIZE_PX)
        print(f"Wrote {picture}", file=sys.stderr)
    else:
        MapWindow(window, view).run()
