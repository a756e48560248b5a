"""A window in which the road is clicked out on a picture of its map."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from peloton.base.errors import InputError
from peloton.formats.common.picture import read_picture
from peloton.viewer.graphics.opengl import open_window

_SIZE_PX = (1280, 800)
_HELP = "Click along the road from start to finish.   Backspace: undo   Enter: done   Esc: give up"
_BAR_PX = 28
_INK = (230, 0, 126)


class Tracer:
    """A window that collects clicks along a road on a picture.

    `clicks` are in the picture's pixels, from its top left. The `on_` methods are pyglet's events.
    """

    def __init__(self, path: Path) -> None:
        pixels = read_picture(path)
        self.window: Any = open_window(
            *_SIZE_PX, visible=True, instead="list the road's pixels as `outline` in a course file"
        )
        from pyglet import image, sprite, text

        self._height, self._width, _ = pixels.shape
        picture = image.ImageData(self._width, self._height, "RGB", pixels[::-1].tobytes())
        self._sprite, self._label = sprite.Sprite(picture), text.Label(_HELP, x=10, y=8, font_size=12)
        self.clicks: list[tuple[float, float]] = []
        self.window.set_caption(f"Trace {path.name} – Peloton")
        self.window.push_handlers(self)

    def run(self) -> tuple[tuple[float, float], ...]:
        """Show the window until it is closed, and return the clicks."""
        from pyglet import app

        app.run(1 / 30)
        if len(self.clicks) < 2:
            raise InputError("the road was not traced; click at least its start and its finish, then Enter")
        return tuple(self.clicks)

    @property
    def _scale(self) -> float:
        return float(
            max(min(self.window.width / self._width, (self.window.height - _BAR_PX) / self._height), 1e-3)
        )

    def on_draw(self) -> None:
        from pyglet import graphics, shapes

        self.window.clear()
        self._sprite.update(x=0, y=_BAR_PX, scale=self._scale)
        self._sprite.draw()
        self._label.draw()
        batch = graphics.Batch()
        points = [(x * self._scale, _BAR_PX + (self._height - y) * self._scale) for x, y in self.clicks]
        drawn: list[object] = [shapes.Circle(x, y, 4, color=_INK, batch=batch) for x, y in points]
        drawn += [shapes.Line(*one, *other, 2, _INK, batch=batch) for one, other in pairwise(points)]
        batch.draw()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        if y > _BAR_PX:
            self.clicks.append((x / self._scale, self._height - (y - _BAR_PX) / self._scale))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        from pyglet.window import key

        if symbol == key.BACKSPACE:
            del self.clicks[-1:]
        elif symbol in (key.ENTER, key.NUM_ENTER):
            self.window.close()

    def on_close(self) -> None:
        self.clicks.clear()
