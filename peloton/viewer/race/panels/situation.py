"""The groups on the road, with the head of the race on the right as it is in the picture."""

from functools import partial

from peloton.base.text import KMH_PER_MPS
from peloton.race.recorded.groups import Group, sprinters
from peloton.viewer import theme
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.ghost import draw_ghost_card
from peloton.viewer.race.panels.parts import (
    CARD_HEAD,
    CLOCK_WIDTH,
    GUTTER,
    MAP_WIDTH,
    TOP_HEIGHT,
    draw_jersey,
)
from peloton.viewer.widgets import MARGIN

_NARROWEST, _WIDEST, _NAMES = 156, 216, 3
_CROWD = 20  # in a larger group the names do not follow every change of place
_WORTH_A_CARD = 8  # riders, in a group behind the favourites that has none of them
_IN_THE_RACE_S, _IN_CONTENTION_S = 150.0, 360.0  # behind the favourites: such a group, and a contender
_IN_REACH_S = 30.0  # of the front, for a few riders between it and the favourites
_A_CONTENDER, _THE_RACE_LEADER, _THE_FIRST_CHASERS = 25, 200, 120  # each counts as so many riders


def chief_groups(broadcast: Broadcast, groups: list[Group], most: int) -> list[Group]:
    """Choose the `most` groups that matter, in their order on the road.

    First come the one watched, the front and the favourites; then the race leader, the first chasers, and
    the contenders. A group that is out of the race has no claim, however large.
    """
    recording, own = broadcast.recording, broadcast.group
    main = next((number for number, group in enumerate(groups) if group.main), 0)
    claims: dict[int, tuple[bool, bool, float]] = {}
    for number, group in enumerate(groups):
        size, behind_s = len(group.riders), group.gap_s - groups[main].gap_s
        weight = _THE_RACE_LEADER * (recording.race_leader in group.riders)
        if behind_s < _IN_CONTENTION_S:
            weight += _A_CONTENDER * int(recording.contenders[group.riders].sum())
        chasing = number == 1 or size >= _WORTH_A_CARD / 2 or group.gap_s < _IN_REACH_S
        if (number < main and chasing) or recording.time_trial:
            weight += size + _THE_FIRST_CHASERS // max(number, 1) ** 2
        elif behind_s < _IN_THE_RACE_S and size >= _WORTH_A_CARD:
            weight += min(size, _A_CONTENDER - 1)
        claims[number] = (group is own, number in (0, main), weight)
    worthy = sorted(
        (number for number in claims if any(claims[number])), key=claims.__getitem__, reverse=True
    )
    return [groups[number] for number in sorted(worthy[:most])]


def draw_situation(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw a card for the ghost and each chief group, and count the other riders."""
    right = frame.right - MARGIN - MAP_WIDTH - GUTTER
    room = right - MARGIN - CLOCK_WIDTH
    if ghost := broadcast.sighting:
        card = Box(right - room + GUTTER, MARGIN, _NARROWEST - 10, TOP_HEIGHT)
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


def _named(broadcast: Broadcast, group: Group) -> list[int]:
    """The sprinters if a sprint is near, or else the best known."""
    riders = broadcast.recording.riders
    fast = sprinters(broadcast.recording, broadcast.moment, group.riders)
    known = sorted(group.riders.tolist()) if len(group.riders) > _CROWD else group.riders.tolist()
    if len(known) > _NAMES:
        known.sort(
            key=lambda at: (riders[at].jersey != "overall", not riders[at].contender, not riders[at].captain)
        )
    return [*dict.fromkeys(fast + known)][:_NAMES]


def _draw_card(drawing: Drawing, broadcast: Broadcast, group: Group, box: Box) -> None:
    riders, size = broadcast.recording.riders, len(group.riders)
    drawing.plate(box, theme.PANEL)
    drawing.button(box, partial(broadcast.follow, group))
    drawing.box(box._replace(height=CARD_HEAD), theme.RAISED)
    if group is broadcast.group:
        drawing.box(Box(box.x, box.bottom - 2, box.width, 2), theme.YELLOW)
    y, gap = box.y + CARD_HEAD / 2, theme.gap(group.gap_s) if group.gap_s else ""
    used = drawing.text(box.right - 7, y, gap, 15, theme.YELLOW, bold=True, align=RIGHT)
    drawing.text(box.x + 7, y, group.title.upper(), 12, bold=True, room=box.width - 16 - used)
    width = (box.width - 10) / (1 if size <= 2 else 2)
    cells = [
        Box(box.x + 7 + width * column, box.y + CARD_HEAD + 2 + 17 * row, width, 17)
        for column in (0, 1)
        for row in (0, 1)
    ]
    for rider, cell in zip(_named(broadcast, group), cells, strict=False):
        name = (theme.short_name if size <= 2 else theme.surname)(riders[rider])
        draw_jersey(drawing, broadcast, rider, cell.x, cell.centre.imag, 9)
        drawing.text(cell.x + 13, cell.centre.imag, name, 12, theme.SOFT, room=cell.width - 15)
        drawing.button(cell, partial(broadcast.select, rider))
    if size == 1:
        rider = int(group.riders[0])
        about = filter(
            None, (riders[rider].team, f"{broadcast.moment.speed_mps[rider] * KMH_PER_MPS:.0f} km/h")
        )
        drawing.text(
            cells[1].x + 13, cells[1].centre.imag, ", ".join(about), 11, theme.FAINT, room=width - 15
        )
    elif size > _NAMES:
        drawing.text(box.right - 7, cells[3].centre.imag, f"{size} riders", 12, bold=True, align=RIGHT)
