"""A list of things to draw: flat triangles, and then text. Making one needs no OpenGL.

Points are complex numbers, x + iy, with y down the screen. Software OpenGL fills flat colour twenty times
faster than it fills a texture, so all that is large is made of triangles.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Points
from peloton.viewer.graphics.colours import WHITE, Colour, faded
from peloton.viewer.graphics.lettering import SHEET_PX, Lettering, Line

VERTEX = np.dtype([("point", np.complex64), ("colour", np.uint8, 4)])
# A parallelogram cut from a sheet, whose red, green and blue say how much of each of three tints to use
SPRITE = np.dtype(
    [
        ("corner", np.complex64),
        ("along", np.complex64),
        ("down", np.complex64),
        ("cut", np.float32, 4),
        ("tints", np.uint8, (3, 4)),
    ]
)
QUAD = np.array([0, 1, 2, 0, 2, 3])  # the triangles of four corners taken in turn
LEFT, MIDDLE, RIGHT = 0.0, 0.5, 1.0

_OWN_COLOURS = ((255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255))  # tints that change nothing
_BOX = np.array([(0, 1), (2, 1), (2, 3), (0, 3)])[QUAD].ravel()  # from left, top, right and bottom
_STROKE = np.array([[0, 1, 1 + 1j, 1j], [0, 1, 1 - 1j, -1j]])[:, QUAD].ravel()  # solid along its middle only


class Box(NamedTuple):
    """A rectangle on the screen, from its top left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        """The x of the right edge."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """The y of the bottom edge."""
        return self.y + self.height

    @property
    def centre(self) -> complex:
        """The point in the middle."""
        return complex(self.x + self.width / 2, self.y + self.height / 2)

    def holds(self, point: complex) -> bool:
        """Tell whether a point is inside."""
        return self.x <= point.real < self.right and self.y <= point.imag < self.bottom

    def overlaps(self, other: "Box") -> bool:
        """Tell whether two boxes share any room."""
        (x, y, width, height), (other_x, other_y, other_width, other_height) = self, other
        return -other_width < other_x - x < width and -other_height < other_y - y < height

    def inset(self, across: float, down: float) -> "Box":
        """Move the sides in, or out by a negative amount."""
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)


LEAST_FRAME = Box(0, 0, 1280, 720)  # the least room, in points, that panels are laid out in


class Button(NamedTuple):
    """A box that takes clicks.

    `press` is told where it was pressed. One that `drags` is told again as the pointer moves.
    """

    box: Box
    press: Callable[[complex], object]
    drags: bool = False
    label: str = ""


class Drawing:
    """Collects shapes, text and buttons for a `Painter`.

    Sizes are in points, of `scale` pixels each. An `opaque` drawing is quicker: it is not blended, and each
    triangle has one colour. `words` lists the text that was written, and `plates` the panels.
    """

    def __init__(
        self, lettering: Lettering, scale: float, *, opaque: bool = False, clip: Box | None = None
    ) -> None:
        self.lettering, self.scale, self.opaque, self.clip = lettering, scale, opaque, clip
        self.buttons: list[Button] = []
        self.plates: list[Box] = []
        self.words: list[str] = []
        self._vertices: list[NDArray[np.void]] = []
        self._boxes: list[tuple[float, ...]] = []
        self._strokes: list[tuple[complex, ...]] = []
        self._sprites: list[NDArray[np.void]] = []
        self._lines: list[NDArray[np.float32]] = []
        self._pens: list[tuple[int, ...]] = []

    def triangles(self, points: NDArray[Any], colours: ArrayLike) -> None:
        """Draw a triangle for every three points. The colours are broadcast over the points."""
        self._flush()
        vertices = np.empty(points.shape, VERTEX)
        vertices["point"] = points * self.scale
        packed = np.ascontiguousarray(colours, np.uint8).view(np.uint32)[..., 0]
        vertices["colour"].view(np.uint32)[..., 0] = packed
        self._vertices.append(vertices.ravel())

    def box(self, box: Box, colour: Colour) -> None:
        """Draw a rectangle on whole pixels."""
        self._boxes.append((*box, *colour))

    def stroke(self, start: complex, end: complex, width: float, colour: Colour) -> None:
        """Draw a thin straight line. Many cost little more than one; they lie over boxes drawn with them."""
        self._strokes.append((start, end, width, *colour))

    def ribbon(self, rails: Points, colours: ArrayLike) -> None:
        """Draw a surface through points [along, across], with the colours running smoothly between them."""
        corners = _lattice(*rails.shape)
        spread = np.broadcast_to(np.asarray(colours, np.uint8), (*rails.shape, 4)).reshape(-1, 4)
        self.triangles(rails.ravel()[corners], spread.take(corners, axis=0))

    def line(self, points: ArrayLike, width: float, colour: Colour) -> None:
        """Draw a line through the points, whose edges fade over one pixel so that it shows no steps."""
        path = np.asarray(points, complex)
        ahead = np.concatenate([path[1:], path[-1:]]) - np.concatenate([path[:1], path[:-1]])
        normal = 1j * ahead / (np.abs(ahead) + 1e-9)
        fringe, clear = 1 / self.scale, faded(colour, 0)
        core = (width - fringe) / 2
        if core < fringe / 2:
            across, colours = [-core - fringe, 0, core + fringe], [clear, colour, clear]
        else:
            across, colours = [-core - fringe, -core, core, core + fringe], [clear, colour, colour, clear]
        self.ribbon(path[:, None] + normal[:, None] * across, colours)

    def polygon(self, points: ArrayLike, colour: Colour) -> None:
        """Fill a shape all of whose corners can be seen from its first."""
        corners = np.asarray(points, complex)
        self.triangles(corners[fan(len(corners))], colour)

    def image(self, centre: complex, side: complex) -> None:
        """Draw the painter's backdrop as a square. `side` is its top edge."""
        corner, edge = (centre - side * (0.5 + 0.5j)) * self.scale, side * self.scale
        self._sprites.append(np.array([(corner, edge, 1j * edge, (0, 0, 1, 1), _OWN_COLOURS)], SPRITE))

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = 13,
        colour: Colour = WHITE,
        *,
        bold: bool = False,
        align: float = LEFT,
        room: float = 4000,
    ) -> float:
        """Write with the middle of the capitals at `y`, cut short to fit the room. Returns the width."""
        text, size_px, room_px = text[:400], round(size * self.scale), room * self.scale
        while (line := self.lettering.line(text, size_px, bold)).width_px > room_px and len(text) > 1:
            text = text[: min(int(len(text) * room_px / line.width_px), len(text) - 2)].rstrip() + "…"
        self._write(line, x * self.scale - align * line.width_px, y * self.scale, colour)
        self.words.append(text)
        return line.width_px / self.scale

    def label(self, at: complex, text: str, size: float, colour: Colour = WHITE, room: float = 4000) -> None:
        """Write bold text, centred on a point."""
        self.text(at.real, at.imag, text, size, colour, bold=True, align=MIDDLE, room=room)

    def width(self, text: str, size: float = 13, *, bold: bool = False) -> float:
        """Measure text, in points, without writing it."""
        return self.lettering.line(text[:400], round(size * self.scale), bold).width_px / self.scale

    def disc(self, centre: complex, radius: float, colour: Colour) -> None:
        """Draw a smooth dot. It takes its turn among the text, so it lies over boxes."""
        line = self.lettering.disc(2 * max(round(radius * self.scale), 1))
        self._write(line, centre.real * self.scale, centre.imag * self.scale, colour)

    def plate(self, box: Box, colour: Colour) -> Box:
        """Draw the ground of a panel: clicks do not pass through it, and labels keep clear of it."""
        self.box(box, colour)
        self.button(box, lambda: None)
        self.plates.append(box)
        return box

    def button(self, box: Box, press: Callable[[], object], label: str = "") -> None:
        """Make a click in a box call `press`. Nothing is drawn."""
        self.buttons.append(Button(box, lambda _: press(), label=label))

    @cached_property
    def packed(self) -> tuple[bytes, bytes, bytes]:
        """The vertices, the image and the text, in pixels. Nothing can be added after this."""
        self._flush()
        text = [self._text_sprites()] if self._lines else []
        return _bytes(self._vertices), _bytes(self._sprites), _bytes(text)

    def _write(self, line: Line, x_px: float, y_px: float, colour: Colour) -> None:
        self._lines.append(line.pieces)
        self._pens.append((round(x_px), round(y_px), *colour))

    def _flush(self) -> None:
        strokes, boxes, self._strokes, self._boxes = self._strokes, self._boxes, [], []
        if boxes:
            self._add_boxes(np.array(boxes))
        if strokes:
            self._add_strokes(np.array(strokes))

    def _add_strokes(self, rows: Points) -> None:
        along = rows[:, 1:2] - rows[:, :1]
        across = 1j * along / (np.abs(along) + 1e-9) * rows[:, 2:3].real
        colours = rows[:, None, 3:].real.repeat(len(_STROKE), axis=1)
        colours[..., 3] *= _STROKE.imag == 0
        self.triangles(rows[:, :1] + along * _STROKE.real + across * _STROKE.imag, colours)

    def _add_boxes(self, rows: NDArray[np.float64]) -> None:
        near = np.rint(rows[:, :2] * self.scale)
        far = np.maximum(np.rint((rows[:, :2] + rows[:, 2:4]) * self.scale), near + (rows[:, 2:4] > 0))
        corners = np.concatenate([near, far], axis=1).take(_BOX, axis=1).view(complex)
        self.triangles(corners / self.scale, rows[:, None, 4:])

    def _text_sprites(self) -> NDArray[np.void]:
        pieces = np.concatenate(self._lines)
        pens = np.repeat(np.array(self._pens), [*map(len, self._lines)], axis=0)
        sprites = np.zeros(len(pieces), SPRITE)
        sprites["corner"] = pens[:, 0] + pieces[:, 0] + 1j * (pens[:, 1] + pieces[:, 1])
        sprites["along"], sprites["down"] = pieces[:, 2], 1j * pieces[:, 3]
        sprites["cut"] = pieces[:, [4, 5, 2, 3]] / SHEET_PX
        sprites["tints"][:, 0] = pens[:, 2:]
        return sprites


@dataclass(frozen=True)
class Picture:
    """One whole frame, ready to be painted.

    Layers run from the back. The drawings of a layer are painted as one, with the settings of its first.

    Only `backdrop` can hold an image, which lies on `background`.
    Nothing else is cleared: what the layers leave uncovered stays as it was.
    """

    size_px: tuple[int, int]
    background: Colour
    backdrop: Drawing | None
    layers: list[list[Drawing]]


def draw_strokes(drawing: Drawing, start: Points, end: Points, width: ArrayLike, colours: ArrayLike) -> None:
    """Draw straight lines on the screen, a little long so that those of a bend meet."""
    ahead = (end - start) / (np.abs(end - start) + 1e-9) * np.divide(width, 2)
    start, end = start - 0.4 * ahead, end + 0.4 * ahead
    corners = np.stack([start + 1j * ahead, end + 1j * ahead, end - 1j * ahead, start - 1j * ahead], axis=1)
    drawing.triangles(corners[:, QUAD], np.asarray(colours, np.uint8)[..., None, :])


def fit_frame(width_px: int, height_px: int) -> tuple[float, Box]:
    """Find the pixels to a point, and the frame in points, at which `LEAST_FRAME` just fits a window."""
    scale = min(width_px / LEAST_FRAME.width, height_px / LEAST_FRAME.height)
    return scale, Box(0, 0, width_px / scale, height_px / scale)


def top_button(drawings: Sequence[Drawing], point: complex) -> Button | None:
    """Find the button under a point. Of several, it is the one that was drawn last."""
    buttons = (button for drawing in reversed(drawings) for button in reversed(drawing.buttons))
    return next((button for button in buttons if button.box.holds(point)), None)


def joined(parts: list[NDArray[np.void]], dtype: np.dtype[np.void]) -> NDArray[np.void]:
    """Join arrays of records, to be read only. As bytes they are copied far faster than field by field."""
    return np.frombuffer(_bytes(parts), dtype)


def _bytes(parts: list[NDArray[np.void]]) -> bytes:
    return b"".join([part.tobytes() for part in parts])


@cache
def fan(corners: int) -> NDArray[np.intp]:
    """List the triangles of a polygon, as indices of its corners."""
    return np.array([(0, at, at + 1) for at in range(1, corners - 1)], np.intp).ravel()


@lru_cache(1024)
def _lattice(along: int, across: int) -> NDArray[np.intp]:
    first = np.arange(along - 1)[:, None] * across + np.arange(across - 1)
    return np.asarray(first[..., None] + np.array([0, 1, across + 1, across])[QUAD]).ravel()
