"""Who wins from here, as far as the background count has got."""

from functools import partial

import numpy as np

from peloton.viewer import theme
from peloton.viewer.graphics.colours import faded
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import GUTTER, MAP_HEIGHT, draw_jersey
from peloton.viewer.widgets import MARGIN

_WIDTH, _ROW, _ROWS = 190, 18, 4


def draw_odds(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the chances of the likeliest few, and of the selected rider wherever he stands."""
    if broadcast.odds is None or broadcast.time_s >= broadcast.decided_s:
        return
    chances, shown = broadcast.odds.chances, []
    if chances:
        shown = [at for at in np.argsort(-chances.wins, kind="stable")[:_ROWS].tolist() if chances.wins[at]]
        if broadcast.selected is not None and broadcast.selected not in shown:
            shown = [*shown[: _ROWS - 1], broadcast.selected]
    height = 22 + _ROW * len(shown) + 3 * bool(shown)
    box = Box(frame.right - MARGIN - _WIDTH, MARGIN + MAP_HEIGHT + GUTTER, _WIDTH, height)
    drawing.plate(box, theme.PANEL)
    drawing.text(box.x + 8, box.y + 12, "TO WIN", 11, bold=True)
    if chances is None:
        drawing.text(box.right - 8, box.y + 12, "working it out…", 10, theme.FAINT, align=RIGHT)
        return
    recording = broadcast.recording
    left_m = max(recording.course.distance_m - recording.head_m[recording.frame_at(chances.time_s)], 0)
    basis = f"{chances.runs} runs from {left_m / 1000:.1f} km"
    drawing.text(box.right - 8, box.y + 12, basis, 10, theme.FAINT, align=RIGHT)
    for row, rider in enumerate(shown):
        line, share = Box(box.x, box.y + 22 + _ROW * row, box.width, _ROW), chances.win_probability[rider]
        y = line.centre.imag
        drawing.box(
            Box(line.x + 22, line.y + 1, (line.width - 26) * share, _ROW - 2), faded(theme.BLUE, 0.55)
        )
        drawing.button(line, partial(broadcast.select, rider))
        draw_jersey(drawing, broadcast, rider, box.x + 8, y, 10)
        ink = theme.YELLOW if rider == broadcast.selected else theme.SOFT
        drawing.text(box.x + 25, y, theme.short_name(recording.riders[rider]), 12, ink, room=120)
        drawing.text(box.right - 8, y, f"{share:.0%}", 12, bold=True, align=RIGHT)
