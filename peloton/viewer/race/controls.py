"""What the keys and the mouse do. Keys go by pyglet's names; the pointer is in points from the top left."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from re import sub

from peloton.base.errors import InputError
from peloton.race.recorded.saved import EXTENSION, save_race
from peloton.viewer.graphics.window import ZOOM_STEP, Press
from peloton.viewer.race.screen import Screen
from peloton.viewer.race.search import find, turn_to
from peloton.viewer.race.team_car import CALLS

_SKIP_S, _LONG_SKIP_S = 10.0, 300.0


class Controls:
    """Turns keys and clicks into changes to a screen's broadcast.

    While it is `sliding`, a drag moves the camera over the land, and does not swing it round.
    """

    def __init__(self, screen: Screen) -> None:
        self._screen, self._broadcast = screen, screen.broadcast
        self._press, self.sliding = Press(), False
        self._pressed_on: int | None = None
        self._saver = ThreadPoolExecutor(1)

    def type(self, text: str) -> None:
        """Add a character to the search if that is open, or else take it as a command."""
        broadcast = self._broadcast
        broadcast.revision += 1
        if broadcast.dialog == "search":
            broadcast.typed, broadcast.scroll = (broadcast.typed + text * text.isprintable())[:40], 0
            return
        actions: dict[str, Callable[[], object]] = {
            " ": broadcast.toggle_pause,
            "d": broadcast.leave_to_director,
            "c": broadcast.next_angle,
            "m": broadcast.toggle_whole_course,
            "v": broadcast.next_overlay,
            "s": self._save,
            "o": broadcast.toggle_odds,
            "g": broadcast.follow_ghost,
            "n": partial(self._skip_to_highlight, 1),
            "p": partial(self._skip_to_highlight, -1),
            "t": partial(broadcast.toggle, "teams"),
            "r": partial(broadcast.toggle, "result"),
            "-": partial(broadcast.zoom, ZOOM_STEP**-2),
            **dict.fromkeys("+=", partial(broadcast.zoom, ZOOM_STEP**2)),
            **dict.fromkeys("f/", partial(broadcast.toggle, "search")),
            **dict.fromkeys("h?", partial(broadcast.toggle, "help")),
            **{str(number): partial(broadcast.order, call) for number, call in enumerate(CALLS, 1)},
        }
        actions.get(text.lower(), lambda: None)()

    def key(self, name: str, shift: bool) -> None:
        """Act on a key that types nothing."""
        broadcast = self._broadcast
        broadcast.revision += 1
        step = -1 if name in ("LEFT", "DOWN", "PAGEDOWN") or (name == "TAB" and shift) else 1
        match name:
            case "ESCAPE" if broadcast.dialog:
                broadcast.dialog = None
            case "ESCAPE":
                broadcast.leave_to_director()
            case "ENTER" if broadcast.dialog == "search":
                for found in find(broadcast, broadcast.typed)[broadcast.scroll :][:1]:
                    turn_to(broadcast, found)
            case "BACKSPACE":
                broadcast.typed = broadcast.typed[:-1]
            case "UP" | "DOWN" | "PAGEUP" | "PAGEDOWN" if broadcast.dialog not in (None, "help"):
                broadcast.scroll = max(broadcast.scroll - step * (12 if "PAGE" in name else 1), 0)
            case "UP" | "DOWN":
                broadcast.change_rate(step)
            case "LEFT" | "RIGHT":
                skip_s = _LONG_SKIP_S if shift else _SKIP_S
                broadcast.seek(
                    broadcast.time_s + step * max(skip_s, 0 if broadcast.paused else 3 * broadcast.pace)
                )
            case "HOME":
                broadcast.seek(0)
            case "END":
                broadcast.seek(broadcast.auto_camera.result_s)
            case "TAB" if groups := broadcast.groups:
                now = next((at for at, group in enumerate(groups) if broadcast.rider in group.riders), -step)
                broadcast.follow(groups[(now + step) % len(groups)])
            case "F1":
                broadcast.toggle("help")

    def press(self, point: complex) -> None:
        """Press a button, or note the rider under the pointer, who will have moved on by the release."""
        self._pressed_on = self._screen.rider_at(point)
        self._press = Press(point, self._screen.button_at(point))
        if self._press.button:
            self._broadcast.revision += 1

    def drag(self, point: complex, by: complex) -> None:
        """Look around, or drag along the profile."""
        if self._press.move(point, by):
            self._broadcast.look_around(by, sliding=self.sliding)

    def release(self) -> None:
        """Select the rider who was pressed on, unless the pointer has been dragged."""
        if self._pressed_on is not None and not self._press.dragged:
            self._broadcast.select(self._pressed_on)
            self._broadcast.revision += 1

    def wheel(self, notches: float) -> None:
        """Scroll the list that is open, or else zoom."""
        broadcast = self._broadcast
        if broadcast.dialog in (None, "help"):
            broadcast.zoom(ZOOM_STEP**notches)
        else:
            broadcast.scroll = max(broadcast.scroll - round(3 * notches), 0)
            broadcast.revision += 1

    def _skip_to_highlight(self, step: int) -> None:
        broadcast = self._broadcast
        starts_s = [shot.start_s for shot in broadcast.auto_camera.shots][::step]
        ahead_s = (
            start_s for start_s in starts_s if (start_s - broadcast.time_s) * step > (4 if step < 0 else 0)
        )
        broadcast.leave_to_director()
        broadcast.seek(next(ahead_s, broadcast.time_s))

    def _save(self) -> None:
        """Into the working folder, under a name that is not yet taken."""
        broadcast = self._broadcast
        recording = broadcast.recording
        if broadcast.awaiting_order:
            broadcast.say("The order is still on its way; save in a moment")
            return
        stem = sub(r"\W+", "-", f"{recording.course.name[:50]} seed {recording.seed}".lower()).strip("-")

        def save() -> Path:
            names = (Path(f"{stem}{f'-{copy}' * (copy > 1)}{EXTENSION}") for copy in count(1))
            path = next(name for name in names if not name.exists())
            save_race(path, recording)
            return path

        def tell(saving: Future[Path]) -> None:
            try:
                broadcast.say(f"Saved {saving.result()}")
            except InputError as error:
                broadcast.say(str(error))

        broadcast.say("Saving…")
        self._saver.submit(save).add_done_callback(tell)
