"""Pieces of panels that every window uses: buttons, meters, arrows, wrapped text and notices."""

from collections.abc import Callable

from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, Colour
from peloton.viewer.graphics.drawing import Box, Drawing

MARGIN = 14  # points between a panel and the edge of the window

_NOTICE_S = 5.0


class Notice:
    """A message to the user, whose `text` clears after a few seconds."""

    def __init__(self) -> None:
        self.text, self._left_s = "", 0.0

    def say(self, text: str) -> None:
        """Show this in place of the last message."""
        self.text, self._left_s = text, _NOTICE_S

    def play(self, elapsed_s: float) -> bool:
        """Let time pass, and return whether the message has just cleared."""
        self._left_s -= elapsed_s
        if cleared := bool(self.text) and self._left_s <= 0:
            self.text = ""
        return cleared

    def draw(self, drawing: Drawing, frame: Box, top: float) -> None:
        """Draw the message, if there is one, as a yellow banner across the middle of the frame."""
        if self.text:
            width = min(drawing.width(self.text, 15, bold=True) + 32, frame.width - 2 * MARGIN)
            box = Box((frame.width - width) / 2, top, width, 32)
            drawing.box(box, theme.YELLOW)
            drawing.label(box.centre, self.text, 15, theme.INK, room=width)


def draw_button(
    drawing: Drawing, box: Box, label: str, press: Callable[[], object], *, lit: bool = False
) -> None:
    """Draw a labelled button that calls `press`. One that is `lit` is yellow."""
    drawing.box(box, theme.YELLOW if lit else theme.RAISED)
    drawing.label(box.centre, label, 12, theme.INK if lit else WHITE)
    drawing.button(box, press, label)


def draw_meter(drawing: Drawing, box: Box, share: float, colour: Colour) -> None:
    """Draw a bar, filled to a share from 0 to 1."""
    drawing.box(box, theme.RULE)
    drawing.box(box._replace(width=box.width * min(max(share, 0), 1)), colour)


def draw_arrow(drawing: Drawing, centre: complex, reach: complex, colour: Colour) -> None:
    """Draw an arrow from one `reach` behind the centre to one before it."""
    drawing.stroke(centre - reach, centre + reach, 2.2, colour)
    for barb in (0.3 + 0.55j, 0.3 - 0.55j):
        drawing.stroke(centre + reach * barb, centre + reach, 2.2, colour)


def wrapped(drawing: Drawing, text: str, size: float, room: float, *, bold: bool = False) -> list[str]:
    """Break text into at most three lines that fit the room; the last holds all that is left."""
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
