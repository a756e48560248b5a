"""Puts a `MapView` in the window, or in a picture."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from peloton.base.files import whole_file
from peloton.viewer.graphics.drawing import Box
from peloton.viewer.graphics.opengl import Surface, is_software, open_window
from peloton.viewer.graphics.window import Shell
from peloton.viewer.maps.view import Look, MapView

_NO_SHEET = np.zeros((1, 1, 4), np.uint8)
_RESTED = 15  # frames


def _painter(view: MapView) -> Any:
    from peloton.viewer.graphics.painter import Painter

    return Painter(view.lettering, _NO_SHEET, view.backdrop)


class _Ground:
    """The ground, kept on a surface. In software it is smoothed only once it rests, and a drag slides it."""

    def __init__(self, view: MapView, size_px: tuple[int, int]) -> None:
        self._view, self.size_px = view, size_px
        self._kept, self._spare, self._smooth = (Surface(*size_px, smooth=it) for it in (False, False, True))
        self._look: Look | None = None
        self._age, self._smooth_at = 0, _RESTED * is_software()

    def show(self, painter: Any) -> None:
        last, self._look = self._look, self._view.look
        self._age = self._age + 1 if last == self._look else 0
        if self._age == self._smooth_at:
            self._smooth.bind()
            painter.paint(self._view.compose_ground())
            self._smooth.copy_to(self._kept)
        elif self._age == 0:
            parts = self._slide(last, self._look) if last else [None]
            self._kept.bind()
            for part in parts:
                painter.paint(self._view.compose_ground(part))
        self._kept.copy_to(None)

    def delete(self) -> None:
        for surface in (self._kept, self._spare, self._smooth):
            surface.delete()

    def _slide(self, last: Look, look: Look) -> list[Box | None]:
        """If it has only moved, by whole pixels. Returns the parts that are left to paint; None is all."""
        frame, scale = look.camera.frame, self._view.scale
        by = look.camera.to_screen(last.camera.focus) - look.camera.anchor
        right_px, down_px = round(by.real * scale), round(by.imag * scale)
        moved = last._replace(camera=replace(last.camera, focus=look.camera.focus))
        if moved != look or abs(by * scale - complex(right_px, down_px)) > 0.01 or abs(by) > frame.height / 2:
            return [None]
        self._kept.copy_to(self._spare, right_px, -down_px)
        self._kept, self._spare = self._spare, self._kept
        side = Box(0 if right_px > 0 else frame.width + by.real, 0, abs(by.real), frame.height)
        end = Box(0, 0 if down_px > 0 else frame.height + by.imag, frame.width, abs(by.imag))
        return [part for part, size_px in ((side, right_px), (end, down_px)) if size_px]


class MapWindow(Shell):
    def __init__(self, window: Any, view: MapView) -> None:
        super().__init__(window, view.title, view, view)
        self.view, self._painter, self._panning = view, _painter(view), False
        self._ground = _Ground(view, window.get_framebuffer_size())
        view.resize(*self._ground.size_px)
        self._over = view.compose()

    def show_frame(self, elapsed_s: float) -> None:
        """The next frame is composed while OpenGL is still at work on this one."""
        from pyglet import gl

        self._ground.show(self._painter)
        self._painter.paint(self._over)
        gl.glFlush()
        self.window.dispatch_events()
        if (size_px := self.window.get_framebuffer_size()) != self._ground.size_px and min(size_px) > 0:
            self._ground.delete()
            self._ground = _Ground(self.view, size_px)
            self.view.resize(*size_px)
        self.view.play(elapsed_s)
        self._over = self.view.compose()
        self.window.flip()
        self.open = self.view.open

    def on_close(self) -> bool:
        self.view.close()
        return True

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        """The other buttons always move the map, whatever the view does with the left one."""
        from pyglet.window import mouse

        self._panning, self.view.pointer = button != mouse.LEFT, self._point(x, y)
        if not self._panning:
            super().on_mouse_press(x, y, button, modifiers)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        if self._panning:
            self.view.pan(self._point(x, y) - self._point(x - dx, y - dy))
            self.view.pointer = self._point(x, y)
        else:
            super().on_mouse_drag(x, y, dx, dy, buttons, modifiers)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        if not self._panning:
            super().on_mouse_release(x, y, button, modifiers)


def save_picture(view: MapView, path: Path, size_px: tuple[int, int]) -> None:
    """The view as it stands, painted with no display."""
    window = open_window(64, 64, visible=False)
    smooth, plain = (Surface(*size_px, smooth=smooth) for smooth in (True, False))
    view.resize(*size_px)
    painter = _painter(view)
    smooth.bind()
    for picture in (view.compose_ground(), view.compose()):
        painter.paint(picture)
    smooth.copy_to(plain)
    with whole_file(path) as draft:
        Image.fromarray(plain.pixels()).save(draft, quality=92)
    window.close()
