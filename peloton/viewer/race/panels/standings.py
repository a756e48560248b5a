"""The virtual standings, in a race that has the morning's."""

from functools import partial

from peloton.race.recorded.standings import virtual_standings
from peloton.viewer import theme
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import GUTTER, TOP_HEIGHT, draw_jersey
from peloton.viewer.widgets import MARGIN

_WIDTH, _ROW, _ROWS = 200, 18, 5


def draw_standings(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the first few, and the morning's leader wherever he stands. A team's panel takes its room."""
    recording = broadcast.recording
    if broadcast.team or broadcast.replaying or broadcast.dialog == "result":
        return
    rows = [*enumerate(virtual_standings(recording, broadcast.time_s, broadcast.groups), 1)]
    deposed = [row for row in rows[_ROWS:] if row[1][0] == recording.race_leader]
    if not (shown := rows[: _ROWS - len(deposed)] + deposed):
        return
    box = drawing.plate(
        Box(MARGIN, MARGIN + TOP_HEIGHT + GUTTER, _WIDTH, 25 + _ROW * len(shown)), theme.PANEL
    )
    drawing.text(box.x + 8, box.y + 12, "VIRTUAL STANDINGS", 11, bold=True)
    for row, (place, (rider, gap_s)) in enumerate(shown):
        line = Box(box.x, box.y + 22 + _ROW * row, box.width, _ROW)
        y, ink = line.centre.imag, theme.YELLOW if place == 1 else theme.SOFT
        drawing.button(line, partial(broadcast.select, rider))
        drawing.text(box.x + 22, y, str(place), 11, ink, bold=True, align=RIGHT)
        draw_jersey(drawing, broadcast, rider, box.x + 28, y, 10)
        drawing.text(box.x + 44, y, theme.short_name(recording.riders[rider]), 12, ink, room=104)
        drawing.text(box.right - 8, y, theme.gap(gap_s) * (place > 1), 12, bold=True, align=RIGHT)
