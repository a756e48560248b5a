"""One rider's figures, what he is doing and why, his last five minutes, and the orders he can be given."""

from functools import partial

import numpy as np

from peloton.base.text import KMH_PER_MPS
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded, rgb
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.overlays import reserve_colour, task_colour
from peloton.viewer.race.panels.parts import CARD_WIDTH, draw_jersey, lower_edge
from peloton.viewer.race.team_car import CALLS
from peloton.viewer.widgets import MARGIN, draw_button, draw_meter

_HISTORY_STEPS, _STEPS_A_POINT = 300, 8
_POWER, _SHELTER = rgb("#8fb4ff"), rgb("#7fd8e8")


def draw_rider_card(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the featured rider's card, if there is such a rider."""
    if (rider := broadcast.featured) is None or broadcast.dialog == "result":
        return
    recording, step = broadcast.recording, broadcast.moment.frame
    starter, riding = recording.riders[rider], broadcast.moment.on_road[rider]
    commanded = broadcast.team_car is not None and broadcast.selected is not None and not recording.time_trial
    height = 56 if not riding else 174 if commanded else 146
    box = Box(frame.right - MARGIN - CARD_WIDTH, lower_edge(frame) - height, CARD_WIDTH, height)
    drawing.plate(box, theme.PANEL)
    drawing.box(box._replace(height=30), theme.RAISED)
    draw_jersey(drawing, broadcast, rider, box.x + 10, box.y + 15, 14)
    used = drawing.text(box.x + 32, box.y + 15, starter.name, 15, bold=True, room=box.width - 110)
    about = " · ".join(filter(None, [str(starter.bib), starter.team, starter.type]))
    drawing.text(box.right - 10, box.y + 15, about, 11, theme.SOFT, align=RIGHT, room=box.width - 52 - used)
    if not riding:
        drawing.text(box.x + 10, box.y + 43, _absence(broadcast, rider), 13, theme.SOFT)
        return
    task = recording.tasks[recording.channels["task"][step, rider]]
    reason = recording.reasons[recording.channels["why"][step, rider]]
    doing, why, room = theme.spoken(task).capitalize(), theme.spoken_reason(task, reason), box.width - 20
    used = drawing.text(box.x + 10, box.y + 44, doing, 13, task_colour(task), bold=True, room=room / 2) + 4
    drawing.text(box.x + 10 + used, box.y + 44, why, 13, room=room - used)
    _draw_figures(drawing, broadcast, rider, Box(box.x + 10, box.y + 58, 160, 80))
    _draw_history(drawing, broadcast, rider, Box(box.x + 182, box.y + 58, box.width - 192, 66))
    for number, (call, label) in enumerate(CALLS.items() if commanded else ()):
        button = Box(box.x + 10 + 81 * number, box.bottom - 30, 77, 22)
        draw_button(drawing, button, f"{number + 1}  {label}", partial(broadcast.order, call))


def _absence(broadcast: Broadcast, rider: int) -> str:
    recording = broadcast.recording
    if broadcast.time_s <= recording.riders[rider].start_s + 1:
        return "Yet to start"
    return "Has finished" if broadcast.time_s >= recording.finish_s[rider] else "Has abandoned"


def _draw_figures(drawing: Drawing, broadcast: Broadcast, rider: int, box: Box) -> None:
    recording, step = broadcast.recording, broadcast.moment.frame
    power_w = recording.values("power_w", slice(max(step - 2, 0), step + 1), rider).mean()
    used = drawing.text(box.x, box.y + 13, f"{power_w:.0f}", 26, bold=True)
    drawing.text(box.x + used + 3, box.y + 18, "W", 12, theme.SOFT, bold=True)
    speed_kmh = broadcast.moment.speed_mps[rider] * KMH_PER_MPS
    power_wpkg = power_w / recording.riders[rider].mass_kg
    drawing.text(box.right, box.y + 6, f"{speed_kmh:.1f} km/h", 12, bold=True, align=RIGHT)
    drawing.text(box.right, box.y + 21, f"{power_wpkg:.1f} W/kg", 12, theme.SOFT, align=RIGHT)
    reserve, fuel, exposure = (
        float(recording.values(name, step, rider)) for name in ("w_balance_frac", "fuel_frac", "exposure")
    )
    gauges = (
        ("W′ left", reserve, reserve_colour(reserve)),
        ("Fuel", fuel, reserve_colour(fuel)),
        ("Shelter", max(1 - exposure, 0), _SHELTER),
    )
    for row, (label, share, colour) in enumerate(gauges):
        y = box.y + 41 + 16 * row
        drawing.text(box.x, y, label, 11, theme.SOFT)
        draw_meter(drawing, Box(box.x + 44, y - 3, box.width - 78, 6), share, colour)
        drawing.text(box.right, y, f"{share:.0%}", 11, bold=True, align=RIGHT)


def _draw_history(drawing: Drawing, broadcast: Broadcast, rider: int, box: Box) -> None:
    """Power, against a rule at his fresh CP halfway up, and W′."""
    recording, step = broadcast.recording, broadcast.moment.frame
    drawing.box(box, faded(WHITE, 0.05))
    drawing.box(Box(box.x, box.centre.imag, box.width, 1), faded(WHITE, 0.25))
    used = drawing.text(box.x, box.bottom + 9, "Power", 10, _POWER, bold=True)
    drawing.text(box.x + used + 8, box.bottom + 9, "W′", 10, theme.YELLOW, bold=True)
    drawing.text(box.right, box.bottom + 9, "last 5 min", 10, theme.FAINT, align=RIGHT)
    points = min(_HISTORY_STEPS, step + 1) // _STEPS_A_POINT
    if points < 2:
        return
    steps = slice(step + 1 - points * _STEPS_A_POINT, step + 1)
    power_w, reserve = (
        recording.values(name, steps, rider).reshape(points, -1).mean(axis=1)
        for name in ("power_w", "w_balance_frac")
    )
    xs = box.right - box.width * np.arange(points)[::-1] / (_HISTORY_STEPS // _STEPS_A_POINT - 1)
    top = xs + 1j * (box.bottom - box.height * np.minimum(power_w / (2 * recording.riders[rider].cp_w), 1))
    drawing.ribbon(np.stack([top, xs + 1j * box.bottom], axis=1), [faded(_POWER, 0.9), faded(_POWER, 0.25)])
    drawing.line(xs + 1j * (box.bottom - 1 - (box.height - 2) * reserve), 1.8, theme.YELLOW)
