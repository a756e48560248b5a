"""Traffic drawn live: every car, the course, and the stretch of it that is shut."""

import sys
from functools import partial
from pathlib import Path

from peloton.base.text import clock, later
from peloton.maps.roadmap import RoadMap
from peloton.raceday.traffic.editor_traffic import Strays
from peloton.raceday.traffic.engine.state import STEP_S
from peloton.raceday.traffic.playback import Playback
from peloton.raceday.traffic.simulation import Simulation
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.graphics.opengl import open_window
from peloton.viewer.maps.cars import HELD, MOVING, draw_cars
from peloton.viewer.maps.closure import SHUT, ClosureOnMap
from peloton.viewer.maps.streets import Streets
from peloton.viewer.maps.view import MapView
from peloton.viewer.maps.window import MapWindow, save_picture
from peloton.viewer.widgets import MARGIN, draw_button

SIZE_PX = (1280, 720)
PANEL_WIDTH = 208

_RATES = (1, 2, 5, 10, 30, 60, 120, 300)
_SCREENSHOT_S = 2700.0  # after the first car


class TrafficLayer:
    """Runs a simulation against the clock, and draws it on a view of its map."""

    def __init__(self, view: MapView, simulation: Simulation) -> None:
        self.view, self.rate, self.paused = view, 30, False
        self._strays: list[tuple[Streets, Strays]] = []
        self._streets = view.streets
        self.show(simulation)

    def show(self, simulation: Simulation, strays: Strays | None = None) -> None:
        """Go on with another simulation. `strays` are cars that are left on the map of the last one."""
        self._strays += [(self._streets, strays)] if strays else []
        self._strays = [(on, cars) for on, cars in self._strays if len(cars.at(simulation.now_s))]
        self.playback, self._cars = Playback(simulation), len(simulation.town.cars)
        self._streets, self._start = self.view.streets, simulation.start
        self._race = ClosureOnMap(self.view, simulation.closure) if simulation.closure else None

    def play(self, elapsed_s: float) -> None:
        """Run the simulation on, at the chosen rate, for so much of the viewer's time."""
        self.playback.play(0 if self.paused else self.rate * elapsed_s)

    def type(self, text: str) -> None:
        """Pause with the space bar, and change the rate with the comma and the full stop."""
        if text == " ":
            self.paused = not self.paused
        elif text in (",", "."):
            step = _RATES.index(self.rate) + (1 if text == "." else -1)
            self.rate = _RATES[min(max(step, 0), len(_RATES) - 1)]

    def draw_course(self, drawing: Drawing) -> None:
        """Draw the race's course, if there is one."""
        if self._race:
            self._race.draw_course(drawing, 7, faded(theme.BLUE, 0.45))

    def draw(self, drawing: Drawing) -> None:
        """Draw the stretch that is shut, the riders and the cars."""
        moment = self.playback.moment
        if self._race:
            self._race.draw_shut(drawing, moment.time_s, 7)
            self._race.draw_riders(drawing, moment.time_s)
        draw_cars(drawing, self.view.camera, self._streets, moment.sightings)
        for streets, strays in self._strays:
            draw_cars(drawing, self.view.camera, streets, strays.at(moment.time_s))

    def draw_panel(self, drawing: Drawing, x: float, y: float) -> None:
        """Draw the clock, the counts of cars and the buttons, from a top left corner."""
        moment = self.playback.moment
        rows = [
            ("Moving", MOVING, f"{moment.moving:,}"),
            ("Held up", HELD, f"{moment.held:,}"),
            ("Arrived", theme.FAINT, f"{moment.arrived:,} of {self._cars:,}"),
        ]
        rows += [("No route", theme.FAINT, f"{moment.no_route:,}")] * bool(moment.no_route)
        if self._race:
            key = {"Course": theme.BLUE, "Shut for the race": SHUT, "Riders": theme.YELLOW}
            rows += [(label, colour, "") for label, colour in key.items()]
        box = drawing.plate(Box(x, y, PANEL_WIDTH, 84 + 19 * len(rows)), theme.PANEL)
        now, since = clock(abs(moment.time_s)), "before the start" if moment.time_s < 0 else "after the start"
        if self._start:
            now, since = f"{later(self._start, moment.time_s):%H:%M:%S}", f"start {self._start:%H:%M}"
        drawing.text(x + 12, y + 22, now, 22, bold=True)
        drawing.text(box.right - 12, y + 24, since, 12, theme.FAINT, align=RIGHT)
        for row, (label, colour, figure) in enumerate(rows):
            drawing.disc(complex(x + 16, y + 51 + 19 * row), 4, colour)
            drawing.text(x + 27, y + 51 + 19 * row, label, 12, theme.SOFT)
            drawing.text(box.right - 12, y + 51 + 19 * row, figure, 12, WHITE, align=RIGHT)
        top = box.bottom - 34
        draw_button(drawing, Box(x + 12, top, 62, 22), "Pause", partial(self.type, " "), lit=self.paused)
        draw_button(drawing, Box(x + 100, top, 22, 22), "−", partial(self.type, ","))
        drawing.label(complex(x + 148, top + 11), f"{self.rate}×", 14)
        draw_button(drawing, Box(x + 174, top, 22, 22), "+", partial(self.type, "."))


class TrafficView(MapView):
    """A map view of live traffic."""

    dimmed = True

    def __init__(self, simulation: Simulation, dem: tuple[Path, ...] = ()) -> None:
        super().__init__(RoadMap(simulation.roadmap.prepared, dem), "Traffic")
        self.traffic = TrafficLayer(self, simulation)

    def play(self, elapsed_s: float) -> None:
        """Run the traffic on."""
        self.traffic.play(elapsed_s)

    def draw_still(self, drawing: Drawing) -> None:
        """Draw the race's course."""
        self.traffic.draw_course(drawing)

    def draw(self, drawing: Drawing) -> None:
        """Draw the traffic."""
        self.traffic.draw(drawing)

    def draw_panels(self, drawing: Drawing) -> None:
        """Draw the traffic's panel and a line of help."""
        self.traffic.draw_panel(drawing, MARGIN, MARGIN)
        hint = "Drag to move, scroll to zoom   ·   M whole map   ·   Space pause   ·   Q quit"
        drawing.box(Box(0, self.frame.bottom - 22, drawing.width(hint, 11) + 2 * MARGIN, 22), theme.PANEL)
        drawing.text(MARGIN, self.frame.bottom - 11, hint, 11, theme.SOFT)

    def type(self, text: str) -> None:
        """Pass a character to the traffic and to the map."""
        self.traffic.type(text)
        super().type(text)


def show_traffic(
    simulation: Simulation, dem: tuple[Path, ...], at_s: float | None, picture: Path | None
) -> None:
    """Show traffic from `at_s` in a window, or write it to `picture`.

    With no time given, a picture is of a moment when the day is under way.
    """
    window = (
        None if picture else open_window(*SIZE_PX, visible=True, instead="use --screenshot, or -o for a map")
    )
    if at_s is None:
        first_s, last_s = simulation.now_s, simulation.trips.depart_s.max()
        at_s = min(first_s + _SCREENSHOT_S, last_s + 60) if picture else first_s + STEP_S
    simulation.run(at_s)
    view = TrafficView(simulation, dem)
    if picture:
        save_picture(view, picture, SIZE_PX)
        print(f"Wrote {picture}", file=sys.stderr)
    else:
        MapWindow(window, view).run()
