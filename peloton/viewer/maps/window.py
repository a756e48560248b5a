"""Puts a `MapView` in the window, or in a picture."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from peloton.viewer.graphics.drawing import Box
from peloton.viewer.graphics.opengl import Offscreen, Surface, is_software, new_painter
from peloton.viewer.graphics.window import Window
from peloton.viewer.maps.view import GroundKey, MapView

_RESTED = 15  # frames


class _Ground:
    """The ground, kept on a surface. In software it is smoothed only once it rests, and a drag slides it."""

    def __init__(self, view: MapView, size_px: tuple[int, int]) -> None:
        self._view, self.size_px = view, size_px
        self._kept, self._spare, self._smooth = (Surface(*size_px, smooth=it) for it in (False, False, True))
        self._key: GroundKey | None = None
        self._age, self._smooth_at = 0, _RESTED * is_software()

    def show(self, painter: Any) -> None:
        last, self._key = self._key, self._view.ground_key
        self._age = self._age + 1 if last == self._key else 0
        if self._age == self._smooth_at:
            self._smooth.bind()
            painter.paint(self._view.compose_ground())
            self._smooth.copy_to(self._kept)
        elif self._age == 0:
            parts = self._slide(last, self._key) if last else [None]
            self._kept.bind()
            for part in parts:
                painter.paint(self._view.compose_ground(part))
        self._kept.copy_to(None)

    def delete(self) -> None:
        for surface in (self._kept, self._spare, self._smooth):
            surface.delete()

    def _slide(self, last: GroundKey, key: GroundKey) -> list[Box | None]:
        """If it has only moved, by whole pixels. Returns the parts that are left to paint; None is all."""
        frame, scale = key.camera.frame, self._view.scale
        by = key.camera.to_screen(last.camera.focus) - key.camera.anchor
        right_px, down_px = round(by.real * scale), round(by.imag * scale)
        moved = last._replace(camera=replace(last.camera, focus=key.camera.focus))
        if moved != key or abs(by * scale - complex(right_px, down_px)) > 0.01 or abs(by) > frame.height / 2:
            return [None]
        self._kept.copy_to(self._spare, right_px, -down_px)
        self._kept, self._spare = self._spare, self._kept
        side = Box(0 if right_px > 0 else frame.width + by.real, 0, abs(by.real), frame.height)
        end = Box(0, 0 if down_px > 0 else frame.height + by.imag, frame.width, abs(by.imag))
        return [part for part, size_px in ((side, right_px), (end, down_px)) if size_px]


class MapWindow(Window):
    """Shows a map view in a window from `open_window`."""

    def __init__(self, window: Any, view: MapView) -> None:
        super().__init__(window, view.title, view, view)
        self.view, self._painter, self._panning = (
            view,
            new_painter(view.lettering, view.backdrop),
            False,
        )
        self._ground = _Ground(view, window.get_framebuffer_size())
        view.resize(*self._ground.size_px)
        self._over = view.compose()

    def show_frame(self, elapsed_s: float) -> None:
        """Paint this frame, and compose the next while OpenGL is still at work on it."""
        self._ground.show(self._painter)
        self._painter.paint(self._over)
        if size_px := self.take_events(self._ground.size_px):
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

        self._panning, self.view.pointer = button != mouse.LEFT, self.point_at(x, y)
        if not self._panning:
            super().on_mouse_press(x, y, button, modifiers)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        if self._panning:
            self.view.pan(self.point_at(x, y) - self.point_at(x - dx, y - dy))
            self.view.pointer = self.point_at(x, y)
        else:
            super().on_mouse_drag(x, y, dx, dy, buttons, modifiers)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        if not self._panning:
            super().on_mouse_release(x, y, button, modifiers)


def save_picture(view: MapView, path: Path, size_px: tuple[int, int]) -> None:
    """Write a picture of the view as it stands, with no display."""
    offscreen = Offscreen(*size_px)
    view.resize(*size_px)
    painter = new_painter(view.lettering, view.backdrop)
    offscreen.save(painter, [view.compose_ground(), view.compose()], path)
