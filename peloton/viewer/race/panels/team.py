"""The riders of the team whose car the viewer is in."""

from functools import partial

from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.overlays import reserve_colour, task_colour
from peloton.viewer.race.panels.parts import CLOCK_WIDTH, GUTTER, TOP_HEIGHT, draw_jersey
from peloton.viewer.widgets import MARGIN, draw_meter

_ROW, _MOST_ROWS = 19, 15


def draw_team(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the chosen team's riders, each with his task, his W′ and his gap."""
    recording, moment = broadcast.recording, broadcast.moment
    team = [at for at, rider in enumerate(recording.riders) if rider.team == broadcast.team][:_MOST_ROWS]
    if not team:
        return
    box = drawing.plate(
        Box(MARGIN, MARGIN + TOP_HEIGHT + GUTTER, CLOCK_WIDTH, 32 + _ROW * len(team)), theme.PANEL
    )
    drawing.box(box._replace(height=26), theme.RAISED)
    draw_jersey(drawing, broadcast, team[0], box.x + 8, box.y + 13, 12)
    drawing.text(box.x + 27, box.y + 13, f"{broadcast.team} team car", 13, bold=True, room=box.width - 60)
    drawing.text(box.right - 9, box.y + 13, "×", 18, theme.SOFT, align=RIGHT)
    drawing.button(Box(box.right - 28, box.y, 28, 26), partial(broadcast.pick_team, None))
    gaps_s = {rider: group.gap_s for group in broadcast.groups for rider in group.riders.tolist()}
    for row, rider in enumerate(team):
        line = Box(box.x, box.y + 29 + _ROW * row, box.width, _ROW)
        starter, y = recording.riders[rider], line.centre.imag
        drawing.button(line, partial(broadcast.select, rider))
        if rider == broadcast.selected:
            drawing.box(line, faded(theme.YELLOW, 0.2))
        ink = WHITE if rider in gaps_s else theme.FAINT
        drawing.text(box.x + 8, y, theme.short_name(starter), 12, ink, bold=starter.leader, room=104)
        if rider in gaps_s:
            task = recording.tasks[recording.channels["task"][moment.frame, rider]]
            reserve = float(recording.values("w_balance_frac", moment.frame, rider))
            drawing.text(box.x + 116, y, theme.spoken(task), 11, task_colour(task), room=92)
            draw_meter(drawing, Box(box.x + 212, y - 3, 34, 6), reserve, reserve_colour(reserve))
            gap = theme.gap(gaps_s[rider]) if gaps_s[rider] else "front"
            drawing.text(box.right - 8, y, gap, 11, theme.SOFT, align=RIGHT)
