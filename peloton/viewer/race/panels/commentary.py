"""The last things that happened, the newest at the foot. A click goes back to one."""

import bisect
from functools import partial
from itertools import takewhile

from peloton.race.recorded.recording import Event
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import lower_edge
from peloton.viewer.widgets import MARGIN, wrapped

_WIDTH = 480

_HEIGHT, _FRESH_S, _STALE_S = 76, 540.0, 1200.0
_ACCENTS = {"attack": theme.RED, "crash": theme.RED, "summit": theme.RED, "intermediate_sprint": theme.GREEN}


def draw_commentary(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw as many of the latest events as fit."""
    if broadcast.dialog == "result":
        return
    recording, time_s = broadcast.recording, broadcast.time_s
    told = recording.events[: bisect.bisect_right(recording.events, time_s, key=lambda event: event.time_s)]
    foot = bottom = lower_edge(frame)
    recent = takewhile(lambda event: event.time_s > time_s - _STALE_S, reversed(told))
    for event in (event for event in recent if event.headline or event.time_s > time_s - _FRESH_S):
        newest = bottom == foot
        size = 13 if newest else 12
        lines = wrapped(drawing, event.text, size, _WIDTH - 72, bold=newest)
        height = (size + 4) * len(lines) + 10
        if foot - bottom + height > _HEIGHT:
            break
        box = Box(MARGIN, bottom - height, _WIDTH, height)
        drawing.plate(box, theme.PANEL if newest else faded(theme.PANEL, 0.88))
        drawing.box(box._replace(width=3), _ACCENTS.get(event.kind, theme.YELLOW) if newest else theme.RULE)
        drawing.button(box, partial(_replay, broadcast, event))
        left_km, y = (recording.course.distance_m - event.distance_m) / 1000, box.y + 7 + size / 2
        place = f"{left_km:.0f} km" if left_km >= 10 else f"{left_km:.1f} km"
        drawing.text(
            box.x + 52, y, place, 11, theme.YELLOW if newest else theme.FAINT, bold=True, align=RIGHT
        )
        for row, line in enumerate(lines):
            ink = WHITE if newest else theme.SOFT
            drawing.text(box.x + 62, y + (size + 4) * row, line, size, ink, bold=newest, room=_WIDTH - 68)
        bottom = box.y - 2


def _replay(broadcast: Broadcast, event: Event) -> None:
    if event.bibs:
        broadcast.select(broadcast.recording.index_of_bib[event.bibs[0]])
    broadcast.rate = 2
    broadcast.seek(event.time_s - 8)
