"""The team car's screen: the map turned the way the car heads, the route, and what to do next."""

import cmath
import math
from dataclasses import replace
from functools import partial

import numpy as np

from peloton.base.arrays import Points
from peloton.base.errors import InputError
from peloton.base.text import KMH_PER_MPS
from peloton.maps.roadmap import Closure
from peloton.raceday.navigation.actions import Action
from peloton.raceday.navigation.feeds import Feed
from peloton.raceday.navigation.navigator import Navigator
from peloton.raceday.navigation.tracking import State
from peloton.raceday.navigation.wording import how_far, race_clock, to_go, warning, whereabouts
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded
from peloton.viewer.graphics.drawing import MIDDLE, Box, Drawing
from peloton.viewer.maps.closure import SHUT, ClosureOnMap
from peloton.viewer.maps.view import MapView
from peloton.viewer.widgets import MARGIN, Notice, draw_arrow, draw_button, wrapped

_FOLLOWING_M, _AHEAD_SHARE = 900.0, 0.2  # across the window; of its width, that the view leads the car by
_GLIDE_S, _LEAP_M = 0.5, 300.0  # the car glides to each fix, unless that is farther than this
_PICK, _CARD_WIDTH = 14.0, 380
_COLOURS = {
    "turn": theme.BLUE,
    "brake": theme.RED,
    "accelerate": theme.GREEN,
    "wait": SHUT,
    "arrive": theme.YELLOW,
}
_DART = np.array([-0.35, -0.8 + 0.75j, 1.1, -0.8 - 0.75j])


class NavigationView(MapView):
    """A map view that follows a car and shows its directions.

    A click sets the destination or, with `closing`, shuts a road or opens it again.
    """

    def __init__(self, navigator: Navigator, feed: Feed) -> None:
        super().__init__(navigator.roadmap, "Navigation")
        self.navigator, self._feed = navigator, feed
        self.following, self.closing = True, False
        self.typed: str | None = None
        self._car: complex | None = None
        self._heading = -1j
        self._notice = Notice()
        self._race = navigator.race and ClosureOnMap(self, navigator.race.closure)
        self.play(0.0)

    def play(self, elapsed_s: float) -> None:
        """Take the fixes that are due, and move the car and the camera."""
        for fix in self._feed.due(elapsed_s):
            if self.navigator.take(fix).rerouted:
                self._notice.say("New route")
        self._notice.play(elapsed_s)
        now = self.navigator.guidance
        if now.lat is None or now.lon is None:
            return
        here, share = complex(self.ground(now.lat, now.lon)), 1 - math.exp(-elapsed_s / _GLIDE_S)
        if self._car is None:
            self.camera = replace(self.camera, width_m=_FOLLOWING_M)
        if self._car is None or abs(here - self._car) > _LEAP_M:
            self._car, share = here, 1.0
        self._car += share * (here - self._car)
        if now.heading_rad is not None:
            turn_rad = cmath.phase(cmath.rect(1, now.heading_rad - math.pi / 2) / self._heading)
            self._heading *= cmath.rect(1, share * turn_rad)
        if self.following:
            focus = self._car + self._heading * _AHEAD_SHARE * self.frame.height / self.camera.zoom
            self.camera = replace(self.camera, focus=focus, angle_rad=cmath.phase(self._heading * 1j))

    def draw_still(self, drawing: Drawing) -> None:
        """Draw the race's course, if there is one."""
        if self._race:
            self._race.draw_course(drawing, 3, faded(SHUT, 0.6))

    def draw(self, drawing: Drawing) -> None:
        """Draw what is shut, the route ahead, the destination and the car."""
        now, plan = self.navigator.guidance, self.navigator.plan
        if self._race and now.race_time_s is not None:
            self._race.draw_shut(drawing, now.race_time_s, 13)
        if plan and now.remaining_m:
            line, left = plan.line, plan.line.distance_m > plan.at_m
            lat, lon = (np.interp(plan.at_m, line.distance_m, axis) for axis in (line.lat_deg, line.lon_deg))
            route = self.ground(np.append(lat, line.lat_deg[left]), np.append(lon, line.lon_deg[left]))
            self.draw_path(drawing, route, 7, theme.BLUE)
        if plan:
            goal = self.camera.to_screen(complex(self.ground(*self.roadmap.network.locate(*plan.goal))))
            for radius, colour in ((11, theme.INK), (9, theme.YELLOW), (3, theme.INK)):
                drawing.disc(goal, radius, colour)
        for closure in self.roadmap.closures:
            for at in self._marks(closure):
                for slant in (7 + 7j, 7 - 7j):
                    drawing.stroke(at - slant, at + slant, 4.5, theme.RED)
        if self._car is not None:
            at, ahead = self.camera.to_screen(self._car), self._heading * self.camera.turn
            drawing.polygon(at + 21 * ahead * _DART, theme.INK)
            drawing.polygon(at + 16 * ahead * _DART, WHITE if now.state == State.ON_ROAD else theme.YELLOW)

    def draw_panels(self, drawing: Drawing) -> None:
        """Draw the next actions, the card of the journey, the buttons and any warnings."""
        now, destination, top = self.navigator.guidance, self.navigator.destination, float(MARGIN)
        for place, action in enumerate(now.actions):
            box = Box(MARGIN, top, _CARD_WIDTH, 64 if place else 112)
            _draw_action(drawing, box, action)
            top = box.bottom + 4
        card = Box(MARGIN, self.frame.bottom - MARGIN - 92, _CARD_WIDTH, 92)
        drawing.plate(card, theme.PANEL)
        title = f"To {destination.name}" if destination else "Click the map to set a destination"
        x, room = card.x + 14, card.width - 28
        drawing.text(x, card.y + 19, title, 14, theme.SOFT, room=room)
        drawing.text(x, card.y + 46, to_go(now).capitalize() * bool(destination), 22, bold=True, room=room)
        drawing.text(x, card.y + 73, whereabouts(now), 14, theme.SOFT, room=room)
        if told := race_clock(now):
            drawing.plate(Box(MARGIN, card.y - 34, _CARD_WIDTH, 30), theme.PANEL)
            drawing.box(Box(x, card.y - 23, 24, 8), SHUT)
            drawing.text(x + 32, card.y - 19, told.capitalize(), 14, theme.SOFT, room=room - 32)
        keys = (
            ("/  Go to", "/", self.typed is not None),
            ("C  Close a road", "c", self.closing),
            ("F  Follow", "f", self.following),
            ("R  Whole route", "r", False),
        )
        for row, (label, letter, lit) in enumerate(keys):
            box = Box(self.frame.right - MARGIN - 120, MARGIN + 34 * row, 120, 30)
            draw_button(drawing, box, label, partial(self._command, letter), lit=lit)
        self._draw_banners(drawing)

    def click(self, point: complex) -> None:
        """Set the destination, or close or reopen a road."""
        try:
            if self.closing:
                self._close_or_reopen(point)
            else:
                self.navigator.go_to(self.position(point))
        except InputError:
            self._notice.say("There is no road there")

    def type(self, text: str) -> None:
        """Add a character to the destination that is being typed, or else take it as a command."""
        if self.typed is None:
            self._command(text.lower())
        elif text.isprintable():
            self.typed += text

    def key(self, name: str, shift: bool) -> None:
        """Correct, confirm or give up a typed destination, or else move the map."""
        if self.typed is None and name != "ESCAPE":
            self.following &= name not in ("LEFT", "RIGHT", "UP", "DOWN")
            super().key(name, shift)
        elif name == "ESCAPE":
            self.typed, self.closing = None, False
        elif name == "BACKSPACE" and self.typed:
            self.typed = self.typed[:-1]
        elif name == "ENTER" and self.typed:
            try:
                self.navigator.go_to(self.typed)
                self.typed, self._notice = None, Notice()
            except InputError as error:
                self._notice.say(str(error))

    def drag(self, point: complex, by: complex) -> None:
        """Move the map, which then stops following the car."""
        before = self.camera
        super().drag(point, by)
        self.following &= self.camera == before

    def _command(self, letter: str) -> None:
        if letter == "/":
            self.typed = "" if self.typed is None else None
        elif letter == "c":
            self.closing = not self.closing
        elif letter == "f":
            self.following, self.camera = True, replace(self.camera, width_m=_FOLLOWING_M)
        elif letter in ("r", "m"):
            plan, self.following = self.navigator.plan, False
            self.camera = replace(self.camera, angle_rad=0.0)
            whole = self.ground(plan.line.lat_deg, plan.line.lon_deg) if plan and letter == "r" else None
            self.fit(self.streets.extent if whole is None else whole)
        else:
            super().type(letter)

    def _close_or_reopen(self, point: complex) -> None:
        near = (one for one in self.roadmap.closures if np.abs(self._marks(one) - point).min() < _PICK)
        if closure := next(near, None):
            self.roadmap.reopen(closure)
            self._notice.say(f"Reopened {closure.name}")
        else:
            self._notice.say(f"Closed {self.roadmap.close(self.position(point), mode='car').name}")
        self.closing = False
        self.navigator.refresh()

    def _marks(self, closure: Closure) -> Points:
        """On the screen, the middle of each stretch that is shut."""
        roads, from_m, to_m = map(np.array, zip(*closure.spans, strict=True))
        return self.camera.to_screen(
            self.ground(*self.roadmap.network.locate(2 * roads, (from_m + to_m) / 2))
        )

    def _draw_banners(self, drawing: Drawing) -> None:
        banners = (
            (warning(self.navigator.guidance, self._feed.trouble), theme.YELLOW),
            ("" if self.typed is None else f"Go to: {self.typed}|", WHITE),
            ("Click a road to close it, or a cross to reopen it" * self.closing, theme.RAISED),
            (self._notice.text, theme.RAISED),
        )
        left, top = 2 * MARGIN + _CARD_WIDTH, float(MARGIN)
        room = self.frame.right - 2 * MARGIN - 120 - left
        for text, colour in (banner for banner in banners if banner[0]):
            lines = wrapped(drawing, text[0].upper() + text[1:], 16, room - 28, bold=True)
            drawing.plate(Box(left, top, room, 16 + 22 * len(lines)), colour)
            for line in lines:
                ink, top = theme.ink_on(colour), top + 22
                drawing.text(left + room / 2, top - 3, line, 16, ink, bold=True, align=MIDDLE, room=room - 20)
            top += 20


def _draw_action(drawing: Drawing, box: Box, action: Action) -> None:
    drawing.plate(box, theme.PANEL)
    large, sign = box.height > 100, Box(box.x, box.y, 72, box.height)
    drawing.box(sign, _COLOURS[action.kind])
    if action.speed_mps is not None:
        speed = f"{action.speed_mps * KMH_PER_MPS:.0f}"
        drawing.label(complex(sign.centre.real, sign.centre.imag), speed, 32 if large else 22)
    elif action.turn_deg is not None:
        reach = cmath.rect(22 if large else 15, math.radians(action.turn_deg - 90))
        draw_arrow(drawing, sign.centre, reach, WHITE)
    elif action.kind == "wait":
        for left in (-11, 3):
            drawing.box(Box(sign.centre.real + left, sign.centre.imag - 14, 8, 28), WHITE)
    else:
        drawing.disc(sign.centre, 17, theme.ink_on(_COLOURS[action.kind]))
        drawing.disc(sign.centre, 11 if action.kind == "turn" else 5, _COLOURS[action.kind])
    x, room = sign.right + 14, box.width - sign.width - 28
    drawing.text(x, box.y + (28 if large else 20), how_far(action), 32 if large else 17, bold=True)
    for row, line in enumerate(wrapped(drawing, action.text, 16, room)[:2] if large else [action.text]):
        drawing.text(x, box.y + (66 + 22 * row if large else 44), line, 16 if large else 14, room=room)
