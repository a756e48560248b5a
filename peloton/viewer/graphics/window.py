"""What every window does: passes on keys and clicks, and shows a frame whenever it can."""

import time
from abc import ABC, abstractmethod
from typing import Any, Protocol

from peloton.viewer.graphics.drawing import Box, Button

ZOOM_STEP = 1.35  # for one notch of the wheel

_SLIP = 4.0  # points that the pointer may move in a click
_FRAME_S = 1 / 60
_LONGEST_FRAME_S = 0.25  # after a stall, what is shown does not leap ahead


class Press:
    """One press of the mouse button, on a `button` of the screen or on none, until it is let go."""

    def __init__(self, point: complex = 0j, button: Button | None = None) -> None:
        self.point, self.button, self._travel = point, button, 0.0
        if button:
            button.press(point)

    @property
    def dragged(self) -> bool:
        """Whether the pointer has moved too far for this to be a click."""
        return self._travel > _SLIP

    def move(self, point: complex, by: complex) -> bool:
        """Follow the pointer to a point, and return whether it drags the picture."""
        self._travel += abs(by)
        if self.button and self.button.drags:
            self.button.press(point)
        return self.button is None and self.dragged


class Display(Protocol):
    """What a window shows. `pointer` is the mouse, in points from the top left."""

    pointer: complex | None

    @property
    def frame(self) -> Box:
        """The whole window, in points."""


class Input(Protocol):
    """What a window passes keys and clicks to."""

    def type(self, text: str) -> None:
        """Take a character, as the keyboard's layout gives it."""

    def key(self, name: str, shift: bool) -> None:
        """Take a key by pyglet's name for it, after `CTRL+` if that or Command is held."""

    def press(self, point: complex) -> None:
        """Take a press of the mouse button."""

    def drag(self, point: complex, by: complex) -> None:
        """Take a move of the mouse to a point, with its button held."""

    def release(self) -> None:
        """Take the release of the mouse button."""

    def wheel(self, notches: float) -> None:
        """Take a turn of the wheel, positive away from the user."""


class Window(ABC):
    """Runs a window from `open_window`. The `on_` methods are pyglet's events."""

    def __init__(self, window: Any, title: str, display: Display, controls: Input) -> None:
        self.window, self.open = window, True
        self._display, self._controls = display, controls
        window.set_caption(f"{title} – Peloton")
        window.set_minimum_size(640, 360)
        window.push_handlers(self)

    @abstractmethod
    def show_frame(self, elapsed_s: float) -> None:
        """Paint a frame, take the user's input and let so much time pass."""

    def run(self) -> None:
        """Show up to 60 frames a second until the window is closed."""
        last_s = time.perf_counter()
        while self.open:
            now_s = time.perf_counter()
            self.show_frame(min(now_s - last_s, _LONGEST_FRAME_S))
            last_s = now_s
            time.sleep(max(now_s + 0.98 * _FRAME_S - time.perf_counter(), 0))
        self.window.close()

    def take_events(self, size_px: tuple[int, int]) -> tuple[int, int] | None:
        """Set OpenGL to work, pass on keys and clicks, and return the window's size if it is a new one."""
        from pyglet import gl

        gl.glFlush()
        self.window.dispatch_events()
        now_px = self.window.get_framebuffer_size()
        return now_px if now_px != size_px and min(now_px) > 0 else None

    def on_close(self) -> bool:
        self.open = False
        return True

    def on_text(self, text: str) -> None:
        self._controls.type(text)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        from pyglet.window import key

        if symbol == key.F11:
            self.window.set_fullscreen(not self.window.fullscreen)
        name = "ENTER" if symbol in (key.ENTER, key.NUM_ENTER) else key.symbol_string(symbol)
        self._controls.key("CTRL+" * bool(modifiers & key.MOD_ACCEL) + name, bool(modifiers & key.MOD_SHIFT))
        return True  # or else Escape would close the window

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self._display.pointer = self.point_at(x, y)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._display.pointer = None

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._display.pointer = self.point_at(x, y)
        self._controls.press(self._display.pointer)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        point = self.point_at(x, y)
        self._controls.drag(point, point - (self._display.pointer or point))
        self._display.pointer = point

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._controls.release()

    def on_mouse_scroll(self, x: float, y: float, across: float, notches: float) -> None:
        self._controls.wheel(notches)

    def point_at(self, x: float, y: float) -> complex:
        """Turn pyglet's position, from the bottom left, into a point of the display."""
        width, height = self.window.get_size()
        frame = self._display.frame
        return complex(x / width * frame.width, (1 - y / height) * frame.height)
