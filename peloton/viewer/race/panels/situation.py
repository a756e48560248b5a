"""The groups on the road, with the head of the race on the right as it is in the picture."""

from functools import partial

import numpy as np

from peloton.base.text import KMH_PER_MPS
from peloton.race.recorded.groups import Group
from peloton.viewer import theme
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.ghost import draw_ghost_card
from peloton.viewer.race.panels.parts import CLOCK_WIDTH, GUTTER, MAP_WIDTH, TOP_HEIGHT, draw_jersey
from peloton.viewer.widgets import MARGIN

_NARROWEST, _WIDEST, _NAMES = 150, 200, 3
_WORTH_A_CARD = 4  # riders, in a group behind the favourites


def chief_groups(broadcast: Broadcast, groups: list[Group], most: int) -> list[Group]:
    """Choose the `most` groups that matter, in their order on the road.

    First come the one watched, the front and the favourites; then those between them, and the large.
    """
    main = next((number for number, group in enumerate(groups) if group.main), 0)

    own, contenders = broadcast.group, broadcast.recording.contenders
    claims: dict[int, tuple[bool, bool, float]] = {}
    for number, group in enumerate(groups):
        weight = len(group.riders) + 8 * int(contenders[group.riders].sum())
        if 0 < number < main:
            weight += 60 // number
        claims[number] = (group is own, number in (0, main), weight)
    least = (False, False, 0 if broadcast.recording.time_trial else _WORTH_A_CARD)
    worthy = sorted(
        (number for number in claims if claims[number] >= least), key=claims.__getitem__, reverse=True
    )
    return [groups[number] for number in sorted(worthy[:most])]


def draw_situation(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw a card for the ghost and each chief group, and count the other riders."""
    right = frame.right - MARGIN - MAP_WIDTH - GUTTER
    room = right - MARGIN - CLOCK_WIDTH
    if ghost := broadcast.sighting:
        card = Box(right - room + GUTTER, MARGIN, _NARROWEST - 20, TOP_HEIGHT)
        draw_ghost_card(drawing, broadcast, ghost, card)
        room -= card.width + 6
    shown = chief_groups(broadcast, broadcast.groups, int(room // (_NARROWEST + 6)))
    for place, group in enumerate(shown):
        step = min((room - 2) / len(shown), _WIDEST)
        _draw_card(
            drawing, broadcast, group, Box(right - (place + 1) * step + 6, MARGIN, step - 6, TOP_HEIGHT)
        )
    if others := [group for group in broadcast.groups if group not in shown]:
        riders = sum(len(group.riders) for group in others)
        text = f"{riders} more on the road" + (
            f" in {len(others)} groups" if riders > len(others) > 1 else ""
        )
        width = drawing.width(text, 11) + 16
        box = Box(right - len(shown) * step + 6, MARGIN + TOP_HEIGHT + 4, width, 18)
        drawing.plate(box, theme.PANEL)
        drawing.text(box.x + 8, box.centre.imag, text, 11, theme.SOFT)
        drawing.button(box, partial(broadcast.toggle, "search"))


def _draw_card(drawing: Drawing, broadcast: Broadcast, group: Group, box: Box) -> None:
    riders, size = broadcast.recording.riders, len(group.riders)
    drawing.plate(box, theme.PANEL)
    drawing.button(box, partial(broadcast.follow, group))
    drawing.box(box._replace(height=30), theme.RAISED)
    if group is broadcast.group:
        drawing.box(Box(box.x, box.bottom - 3, box.width, 3), theme.YELLOW)
    gap = theme.gap(group.gap_s) if group.gap_s else ""
    used = drawing.text(box.right - 8, box.y + 15, gap, 16, theme.YELLOW, bold=True, align=RIGHT)
    drawing.text(box.x + 8, box.y + 15, group.title.upper(), 12, bold=True, room=box.width - 20 - used)
    standing = [
        -(2 * riders[at].contender + riders[at].captain) * (size > _NAMES) for at in group.riders.tolist()
    ]
    named = group.riders[np.argsort(standing, kind="stable")[:_NAMES]].tolist()
    for row, rider in enumerate(sorted(named) if size > 20 else named):
        y = box.y + 44 + 18 * row
        draw_jersey(drawing, broadcast, rider, box.x + 8, y, 10)
        room = box.width - (62 if row < 2 and size > 1 else 30)
        width = drawing.text(box.x + 24, y, theme.short_name(riders[rider]), 12, theme.SOFT, room=room)
        drawing.button(Box(box.x, y - 9, width + 26, 18), partial(broadcast.select, rider))
    if size == 1:
        rider = int(group.riders[0])
        speed = f"{broadcast.moment.speed_mps[rider] * KMH_PER_MPS:.0f} km/h"
        for row, text in enumerate((riders[rider].team, speed)):
            drawing.text(box.x + 24, box.y + 62 + 18 * row, text, 12, theme.FAINT, room=box.width - 30)
        return
    drawing.text(box.right - 8, box.y + 48, str(size), 18, bold=True, align=RIGHT)
    drawing.text(box.right - 8, box.y + 64, "riders", 10, theme.FAINT, align=RIGHT)
