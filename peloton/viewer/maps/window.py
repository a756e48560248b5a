"""Puts a `MapView` in the window, or in a picture."""

from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from peloton.base.writing import whole_file
from peloton.viewer.graphics.picture import Picture
from peloton.viewer.maps.view import MapView
from peloton.viewer.opengl import Surface, is_software, open_window
from peloton.viewer.shell import Shell

_NO_SHEET = np.zeros((1, 1, 4), np.uint8)
_RESTED = 6  # frames


def _painter(view: MapView) -> Any:
    from peloton.viewer.graphics.painter import Painter

    return Painter(view.lettering, _NO_SHEET, view.backdrop)


class MapWindow(Shell):
    """The ground is kept on a surface and copied. In software it is smoothed once the camera rests."""

    def __init__(self, window: Any, view: MapView) -> None:
        super().__init__(window, view.title, view, view)
        self.view, self._painter = view, _painter(view)
        self._ground: Picture | None = None
        self._age, self._smooth_at = 0, _RESTED * is_software()
        self._panning = False
        self._make_surfaces()
        self._composed: tuple[Picture, Picture] = view.compose()

    def show_frame(self, elapsed_s: float) -> None:
        """The next frame is composed while OpenGL is still at work on this one."""
        from pyglet import gl

        ground, moving = self._composed
        self._ground, self._age = ground, self._age + 1 if ground is self._ground else 0
        if self._age in (0, self._smooth_at):
            (self._smooth if self._age == self._smooth_at else self._kept).bind()
            self._painter.paint(ground)
            if self._age == self._smooth_at:
                self._smooth.copy_to(self._kept)
        self._kept.copy_to(None)
        self._painter.paint(moving)
        gl.glFlush()
        self.window.dispatch_events()
        if (size_px := self.window.get_framebuffer_size()) != self._kept.size_px and min(size_px) > 0:
            for surface in (self._kept, self._smooth):
                surface.delete()
            self._make_surfaces()
        self.view.play(elapsed_s)
        self._composed = self.view.compose()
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

    def _make_surfaces(self) -> None:
        size_px = self.window.get_framebuffer_size()
        self._kept, self._smooth = (Surface(*size_px, smooth=smooth) for smooth in (False, True))
        self.view.resize(*size_px)


def save_picture(view: MapView, path: Path, size_px: tuple[int, int]) -> None:
    """The view as it stands, painted with no display."""
    window = open_window(64, 64, visible=False)
    smooth, plain = (Surface(*size_px, smooth=smooth) for smooth in (True, False))
    view.resize(*size_px)
    painter = _painter(view)
    smooth.bind()
    for picture in view.compose():
        painter.paint(picture)
    smooth.copy_to(plain)
    with whole_file(path) as draft:
        Image.fromarray(plain.pixels()).save(draft, quality=92)
    window.close()
