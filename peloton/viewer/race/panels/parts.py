"""What several panels share: their sizes, and a rider's jersey."""

from peloton.viewer.graphics.colours import WHITE, faded
from peloton.viewer.graphics.drawing import Box, Drawing
from peloton.viewer.profile import FOOT_HEIGHT
from peloton.viewer.race.broadcast import Broadcast

GUTTER = 8  # points between panels
TOP_HEIGHT, CARD_WIDTH, MAP_WIDTH, CLOCK_WIDTH = 62, 340, 132, 280
MAP_HEIGHT, CARD_HEAD = 96, 23


def lower_edge(frame: Box) -> float:
    """Find the y on which the lower panels stand, just above the profile."""
    return frame.bottom - FOOT_HEIGHT - GUTTER - 2


def draw_jersey(
    drawing: Drawing, broadcast: Broadcast, rider: int, x: float, y: float, size: float = 11
) -> None:
    """Draw a square of a rider's team colours, from `x` and centred on `y`."""
    main, trim = map(tuple, broadcast.kits[rider, :2].tolist())
    box = Box(x, y - size / 2, size, size)
    if sum(main[:3]) < 200:
        drawing.box(box.inset(-1, -1), faded(WHITE, 0.3))
    drawing.box(box, main)
    drawing.box(box.inset(0, 0.38 * size), trim)
