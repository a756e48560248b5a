"""Pieces that several panels use."""

from collections.abc import Callable

from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, Colour, faded
from peloton.viewer.graphics.drawing import MIDDLE, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast

MARGIN, GUTTER = 14, 8
TOP_HEIGHT, FOOT_HEIGHT, CARD_WIDTH, MAP_WIDTH, CLOCK_WIDTH = 96, 112, 340, 150, 300


def jersey(drawing: Drawing, broadcast: Broadcast, rider: int, x: float, y: float, size: float = 11) -> None:
    """A square of his team's colours, from `x` and centred on `y`."""
    main, trim, _ = map(tuple, broadcast.kits[rider].tolist())
    box = Box(x, y - size / 2, size, size)
    if sum(main[:3]) < 200:
        drawing.box(box.inset(-1, -1), faded(WHITE, 0.3))
    drawing.box(box, main)
    drawing.box(box.inset(0, 0.38 * size), trim)


def key(drawing: Drawing, box: Box, label: str, press: Callable[[], object], *, lit: bool = False) -> None:
    drawing.box(box, theme.YELLOW if lit else theme.RAISED)
    middle = box.centre
    drawing.text(middle.real, middle.imag, label, 12, theme.INK if lit else WHITE, bold=True, align=MIDDLE)
    drawing.button(box, press)


def meter(drawing: Drawing, box: Box, share: float, colour: Colour) -> None:
    drawing.box(box, theme.RULE)
    drawing.box(box._replace(width=box.width * min(max(share, 0), 1)), colour)


def arrow(drawing: Drawing, centre: complex, reach: complex, colour: Colour) -> None:
    """From one `reach` behind the centre to one before it."""
    drawing.stroke(centre - reach, centre + reach, 2.2, colour)
    for barb in (0.3 + 0.55j, 0.3 - 0.55j):
        drawing.stroke(centre + reach * barb, centre + reach, 2.2, colour)


def wrapped(drawing: Drawing, text: str, size: float, room: float, *, bold: bool = False) -> list[str]:
    """At most three lines; the last holds all that is left."""
    lines, used = [""], 0.0
    for word in text.split():
        width = drawing.width(f"{word} ", size, bold=bold)
        if used + width > room + 4 and used and len(lines) < 3:
            lines, used = [*lines, ""], 0.0
        lines[-1], used = f"{lines[-1]} {word}".lstrip(), used + width
    return lines


def free_box(spots: list[complex], width: float, height: float, taken: list[Box]) -> Box | None:
    """Take a box round the first of the spots where it covers no other."""
    for spot in spots:
        box = Box(spot.real - width / 2, spot.imag - height / 2, width, height)
        if not any(map(box.inset(-2, -1).overlaps, taken)):
            taken.append(box)
            return box
    return None
