"""A race on a map of roads: its course, the stretch that is shut, and the riders within that."""

import numpy as np

from peloton.raceday.rolling_closure import RollingClosure
from peloton.viewer import theme
from peloton.viewer.graphics.colours import Colour, rgb
from peloton.viewer.graphics.drawing import Drawing
from peloton.viewer.maps.view import MapView

SHUT = rgb("#d946ef")


class ClosureOnMap:
    """Draws a race's rolling closure on a map view."""

    def __init__(self, view: MapView, closure: RollingClosure) -> None:
        self._view, self._closure = view, closure
        line, pieces = closure.footprint.trace.line(closure.network), closure.footprint
        self._course = view.ground(line.lat_deg, line.lon_deg)
        along_m = line.distance_m - pieces.trace.distance_m[line.piece]
        self._course_m = np.maximum.accumulate(pieces.from_m[line.piece] + along_m)

    def draw_course(self, drawing: Drawing, width: float, colour: Colour) -> None:
        """Draw the whole course."""
        self._view.draw_path(drawing, self._course, width, colour)

    def draw_shut(self, drawing: Drawing, time_s: float, width: float) -> None:
        """Draw the stretch that is shut at a time of the race."""
        self._draw_stretch(
            drawing, time_s - self._closure.after_s, time_s + self._closure.before_s, width, SHUT
        )

    def draw_riders(self, drawing: Drawing, time_s: float) -> None:
        """Draw the stretch from the last rider to the first, with a dot at its head."""
        if (head := self._draw_stretch(drawing, time_s, time_s, 9, theme.YELLOW)) is not None:
            drawing.disc(self._view.camera.to_screen(head), 5.5, theme.YELLOW)

    def _draw_stretch(
        self, drawing: Drawing, last_s: float, first_s: float, width: float, colour: Colour
    ) -> complex | None:
        """From where the last rider is at one time to where the first is at another, which it returns."""
        passing = self._closure.passing
        from_m = np.interp(last_s, passing.last_s, passing.distance_m)
        to_m = np.interp(first_s, passing.first_s, passing.distance_m)
        if from_m >= to_m:
            return None
        bends_m = self._course_m[slice(*np.searchsorted(self._course_m, [from_m, to_m]))]
        path = np.interp(np.concatenate([[from_m], bends_m, [to_m]]), self._course_m, self._course)
        self._view.draw_path(drawing, path, width, colour)
        return complex(path[-1])
