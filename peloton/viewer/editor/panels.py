"""The editor's tools, the card of a road, and the course's profile."""

import math
from functools import partial
from typing import cast

from peloton.base.text import compass_point
from peloton.formats.geo.map_edits import Direction, Edit
from peloton.maps.modes import Mode
from peloton.maps.tags import KINDS
from peloton.viewer import theme
from peloton.viewer.editor.editor import TOOLS, Editor
from peloton.viewer.graphics.drawing import MIDDLE, RIGHT, Box, Drawing
from peloton.viewer.maps.traffic import PANEL_WIDTH
from peloton.viewer.profile import FOOT_HEIGHT, draw_bands, draw_outline
from peloton.viewer.widgets import MARGIN, draw_button

BAR_HEIGHT = 58

_CARD_WIDTH, _KEY_HEIGHT = 300, 24


def draw_panels(drawing: Drawing, editor: Editor) -> None:
    """Draw the tool bar, the profile, the traffic's panel, the selected road's card and any notice."""
    frame = editor.frame
    _draw_bar(drawing, editor)
    _draw_course(drawing, editor)
    if editor.traffic:
        editor.traffic.draw_panel(drawing, frame.right - MARGIN - PANEL_WIDTH, BAR_HEIGHT + MARGIN)
    if editor.selected is not None:
        _draw_road_card(drawing, editor, editor.selected)
    editor.notice.draw(drawing, frame, frame.bottom - FOOT_HEIGHT - 56)


def _draw_bar(drawing: Drawing, editor: Editor) -> None:
    session, right = editor.session, editor.frame.right - MARGIN
    drawing.plate(Box(0, 0, editor.frame.width, BAR_HEIGHT), theme.INK)
    for number, (name, tool) in enumerate(TOOLS.items()):
        box = Box(MARGIN + 112 * number, 8, 106, _KEY_HEIGHT)
        draw_button(drawing, box, tool.label, partial(editor.choose, name), lit=editor.tool == name)
        ink = theme.INK if editor.tool == name else theme.FAINT
        drawing.text(box.right - 5, 20, tool.key.upper(), 10, ink, align=RIGHT)
    for number, (label, press, lit, usable) in enumerate(
        (
            ("Save", partial(editor.save), session.unsaved, True),
            ("Redo", partial(editor.step, 1), False, session.can_step(1)),
            ("Undo", partial(editor.step, -1), False, session.can_step(-1)),
            ("Traffic", partial(editor.toggle_traffic), editor.wants_traffic, True),
        )
    ):
        box = Box(right - 66 - 72 * number, 8, 66, _KEY_HEIGHT)
        if usable:
            draw_button(drawing, box, label, press, lit=lit)
        else:
            drawing.text(box.centre.real, box.centre.imag, label, 12, theme.FAINT, align=MIDDLE)
    drawing.text(MARGIN, 45, TOOLS[editor.tool].hint, 12, theme.SOFT)
    keys = "Right-drag to move, scroll to zoom   T traffic   Ctrl+Z undo   Ctrl+Y redo   Ctrl+S save   Q quit"
    drawing.text(right, 45, keys, 11, theme.FAINT, align=RIGHT)


def _draw_course(drawing: Drawing, editor: Editor) -> None:
    session, frame = editor.session, editor.frame
    foot = drawing.plate(Box(0, frame.bottom - FOOT_HEIGHT, frame.width, FOOT_HEIGHT), theme.INK)
    if course := session.course:
        draw_bands(drawing, course, frame)
        draw_outline(drawing, course, frame)
        facts = [f"{course.distance_m / 1000:.1f} km"]
        low_m, high_m = course.grid.height_m.min(), course.grid.height_m.max()
        heights = f"{course.ascent_m:,.0f} m of ascent, between {low_m:,.0f} and {high_m:,.0f} m"
        facts.append(heights if session.dem else "drawn level: give heights with --dem")
        for name, marks in (("sprint", course.sprints), ("feed zone", course.feeds)):
            facts += [f"{name} at km " + ", ".join(f"{one.distance_m / 1000:.1f}" for one in marks)] * bool(
                marks
            )
        drawing.text(MARGIN + 6, foot.y + 16, "   ·   ".join(facts), 13, bold=True, room=frame.width - 40)
    else:
        text = f"No course: {session.trouble or 'choose Waypoint, and click its start and its finish'}"
        colour = theme.YELLOW if session.trouble else theme.FAINT
        drawing.text(
            foot.centre.real, foot.centre.imag, text, 14, colour, align=MIDDLE, room=frame.width - 40
        )


def _draw_road_card(drawing: Drawing, editor: Editor, road: int) -> None:
    network = editor.roadmap.network
    record, half_m = network.roads[road], network.length_m[2 * road] / 2
    box = drawing.plate(Box(MARGIN, BAR_HEIGHT + MARGIN, _CARD_WIDTH, 186), theme.PANEL)
    left, closed = box.x + 12, bool(editor.session.edited.closed[road])
    drawing.text(left, box.y + 19, network.name(road) or "Unnamed road", 14, bold=True, room=_CARD_WIDTH - 24)
    facts = (
        f"{KINDS[record['kind']].name.replace('_', ' ')}   ·   {2 * half_m:,.0f} m" + "   ·   closed" * closed
    )
    drawing.text(left, box.y + 38, facts, 12, theme.FAINT)

    lanes, allowed = record["lanes"], Mode(int(record["modes"][0] | record["modes"][1]))
    headings_rad = network.heading_rad([2 * road, 2 * road + 1], half_m - 1, half_m + 1)
    ways: list[tuple[Direction, bool]] = [("both", lanes.min() > 0)]
    ways += [
        (cast(Direction, compass_point(math.degrees(headings_rad[side]))), lanes[1 - side] == 0)
        for side in (0, 1)
    ]
    rows = {
        "Lanes": [
            (str(count), Edit("set", lanes=count), min(lanes.max(), 3) == count) for count in (1, 2, 3)
        ],
        "Way": [(_short(way), Edit("set", direction=way), lit) for way, lit in ways],
        "Modes": [
            (mode.word.title(), Edit("set", modes=(allowed ^ mode).word), mode in allowed) for mode in Mode
        ],
        "": [
            ("Open" if closed else "Close", Edit("open" if closed else "close"), False),
            ("Delete road", Edit("delete"), False),
        ],
    }
    for row, (title, choices) in enumerate(rows.items()):
        y, width = box.y + 56 + 31 * row, (_CARD_WIDTH - 70) / len(choices)
        drawing.text(left, y + _KEY_HEIGHT / 2, title, 12, theme.SOFT)
        for column, (label, edit, lit) in enumerate(choices):
            place = Box(left + 50 + column * width, y, width - 4, _KEY_HEIGHT)
            draw_button(drawing, place, label, partial(editor.change_road, road, edit), lit=bool(lit))


def _short(way: Direction) -> str:
    return "Both" if way == "both" else "To " + "".join(word[0] for word in way.split("-")).upper()
