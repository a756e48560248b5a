"""The row of buttons above the profile, the key to an overlay, and passing notices."""

from collections.abc import Callable
from functools import partial

import numpy as np

from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE
from peloton.viewer.graphics.drawing import Box, Drawing
from peloton.viewer.profile import FOOT_HEIGHT
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.overlays import OVERLAYS, legend
from peloton.viewer.race.panels.parts import TOP_HEIGHT
from peloton.viewer.widgets import MARGIN, draw_button


def draw_bar(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the row of buttons, the course's name and the key to the riders' colours."""
    top, height = frame.bottom - FOOT_HEIGHT + 6, 22
    pause = Box(MARGIN, top, 30, height)
    draw_button(drawing, pause, "", broadcast.toggle_pause, lit=broadcast.paused)
    if broadcast.paused:
        drawing.polygon(pause.centre + np.array([-4 - 6j, 6, -4 + 6j]), theme.INK)
    else:
        for x in (-5, 2):
            drawing.box(Box(pause.centre.real + x, top + 5, 3, 12), WHITE)
    draw_button(drawing, Box(MARGIN + 36, top, 22, height), "−", partial(broadcast.change_rate, -1))
    drawing.label(
        complex(MARGIN + 81, top + 11),
        f"{broadcast.pace:.{int(broadcast.pace % 1 > 0 and broadcast.pace < 2)}f}×",
        14,
    )
    draw_button(drawing, Box(MARGIN + 104, top, 22, height), "+", partial(broadcast.change_rate, 1))
    director = Box(MARGIN + 132, top, 68, height)
    draw_button(drawing, director, "Director", broadcast.leave_to_director, lit=broadcast.directed)
    camera, chosen = Box(director.right + 6, top, 128, height), broadcast.angle is not None
    draw_button(drawing, camera, broadcast.follow_camera.angle.title, broadcast.next_angle, lit=chosen)

    right = frame.right - MARGIN
    dialogs = {"help": "Help", "result": "Result", "teams": "Team car", "search": "Find"}
    buttons: list[tuple[str, Callable[[], None], bool]] = [
        (label, partial(broadcast.toggle, name), broadcast.dialog == name) for name, label in dialogs.items()
    ]
    buttons += [("Odds", broadcast.toggle_odds, broadcast.odds is not None)] * bool(broadcast.team_car)
    buttons.append(
        (f"View: {OVERLAYS[broadcast.overlay]}", broadcast.next_overlay, broadcast.overlay != "teams")
    )
    for label, press, lit in buttons:
        width = drawing.width(label, 12, bold=True) + 20
        draw_button(drawing, Box(right - width, top, width, height), label, press, lit=lit)
        right -= width + 6
    for label, colour in reversed(legend(broadcast.overlay, broadcast.recording.tasks)):
        right -= drawing.width(label, 11) + 26
        drawing.disc(complex(right + 6, top + 11), 5, colour)
        drawing.text(right + 15, top + 11, label, 11, theme.SOFT)
    recording, left = broadcast.recording, camera.right + 14
    left += drawing.text(left, top + 11, recording.course.name, 13, bold=True, room=right - left - 16)
    if right - left > 160:
        drawing.text(left + 10, top + 11, f"seed {recording.seed}", 12, theme.FAINT)


def draw_notice(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the passing message, if there is one."""
    broadcast.notice.draw(drawing, frame, MARGIN + TOP_HEIGHT + 30)
