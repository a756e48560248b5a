"""The window: passes keys and clicks to the controls, and paints a frame whenever it can."""

import time
from typing import Any

from peloton.viewer.broadcast import Broadcast
from peloton.viewer.controls import Controls
from peloton.viewer.opengl import Surface, is_software
from peloton.viewer.scene.figures import figure_sheet
from peloton.viewer.screen import Screen

_FRAME_S = 1 / 60
_LONGEST_FRAME_S = 0.25  # after a stall, the race does not leap ahead


class Viewer:
    """Shows a broadcast in a window from `open_window`. The `on_` methods are pyglet's events."""

    def __init__(self, window: Any, broadcast: Broadcast) -> None:
        from peloton.viewer.graphics.painter import Painter

        self.window, self.broadcast, self.open = window, broadcast, True
        self.screen = Screen(broadcast, *window.get_framebuffer_size(), lavish=not is_software())
        self._controls = Controls(self.screen)
        self._painter = Painter(self.screen.lettering, figure_sheet(), broadcast.stage.land.image)
        self._smooth = None if is_software() else Surface(*window.get_framebuffer_size(), smooth=True)
        window.set_caption(f"{broadcast.recording.course.name} – Peloton")
        window.set_minimum_size(640, 360)
        window.push_handlers(self)

    def run(self) -> None:
        last_s = time.perf_counter()
        while self.open:
            now_s = time.perf_counter()
            self.show_frame(min(now_s - last_s, _LONGEST_FRAME_S))
            last_s = now_s
            time.sleep(max(now_s + 0.98 * _FRAME_S - time.perf_counter(), 0))
        self.window.close()

    def show_frame(self, elapsed_s: float) -> None:
        """The next frame is composed while OpenGL is still at work on this one."""
        from pyglet import gl

        if self._smooth:
            self._smooth.bind()
        self._painter.paint(self.screen.picture)
        if self._smooth:
            self._smooth.copy_to(None)
        gl.glFlush()
        self.window.dispatch_events()
        if (size_px := self.window.get_framebuffer_size()) != self.screen.picture.size_px and min(
            size_px
        ) > 0:
            self.screen.resize(*size_px)
            if self._smooth:
                self._smooth.delete()
                self._smooth = Surface(*size_px, smooth=True)
        self.broadcast.play(elapsed_s)
        self.screen.compose()
        self.window.flip()

    def on_close(self) -> bool:
        self.open = False
        return True

    def on_text(self, text: str) -> None:
        if text.lower() == "q" and self.broadcast.dialog != "search":
            self.open = False
        self._controls.type(text)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        from pyglet.window import key

        if symbol == key.F11:
            self.window.set_fullscreen(not self.window.fullscreen)
        name = "ENTER" if symbol in (key.ENTER, key.NUM_ENTER) else key.symbol_string(symbol)
        self._controls.key(name, bool(modifiers & key.MOD_SHIFT))
        return True  # or else Escape would close the window

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self.screen.pointer = self._point(x, y)

    def on_mouse_leave(self, x: float, y: float) -> None:
        self.screen.pointer = None

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.screen.pointer = self._point(x, y)
        self._controls.press(self.screen.pointer)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        point = self._point(x, y)
        self._controls.drag(point, point - (self.screen.pointer or point))
        self.screen.pointer = point

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._controls.release()

    def on_mouse_scroll(self, x: float, y: float, across: float, notches: float) -> None:
        self._controls.wheel(notches)

    def _point(self, x: float, y: float) -> complex:
        width, height = self.window.get_size()
        frame = self.screen.frame
        return complex(x / width * frame.width, (1 - y / height) * frame.height)
