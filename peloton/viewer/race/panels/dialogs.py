"""What opens over the middle of the picture: help, the search, the list of teams and the result sheet."""

from functools import partial

from peloton.base.text import KMH_PER_MPS, clock
from peloton.race.recorded.groups import Group
from peloton.race.recorded.recording import Placing
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, faded
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.profile import FOOT_HEIGHT
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import GUTTER, TOP_HEIGHT, draw_jersey
from peloton.viewer.race.search import find, turn_to
from peloton.viewer.widgets import MARGIN

_HELP = (
    ("Space", "Pause and go on"),
    ("Up, Down", "Faster and slower, 1× to 600×"),
    ("Left, Right", "Back and on; further with Shift"),
    ("N, P", "Next and previous highlight"),
    ("Home, End", "The start and the result"),
    ("Profile", "Click or drag to go anywhere"),
    ("D", "Leave it all to the director"),
    ("Click", "Follow a rider or a group"),
    ("F or /", "Find one by name, bib or team"),
    ("Tab", "The next group; back with Shift"),
    ("Wheel, +, −", "Zoom"),
    ("C", "The next camera"),
    ("Drag", "Swing the camera round"),
    ("Right drag", "Fly over the land"),
    ("M", "The whole course, and back"),
    ("V", "Shelter, W′, task, field of view"),
    ("T", "Get into a team car"),
    ("1, 2, 3, 4", "Attack, pull, sit in, go back"),
    ("O", "Who wins from here"),
    ("G", "Follow the ghost"),
    ("R", "The result sheet"),
    ("S", "Save the race"),
    ("F11", "Full screen"),
    ("H, Esc, Q", "Help, close, quit"),
)
_ROW = 26


def draw_dialog(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Draw the dialog that is open, if any."""
    dialogs = {"help": _draw_help, "search": _draw_search, "teams": _draw_teams, "result": _draw_result}
    if broadcast.dialog:
        dialogs[broadcast.dialog](drawing, broadcast, frame)


def _open(
    drawing: Drawing, broadcast: Broadcast, frame: Box, width: float, rows: int, title: str, hint: str
) -> Box:
    """Draw the ground and the heading, and give the room for the rows."""
    spare = frame.height - FOOT_HEIGHT - TOP_HEIGHT - MARGIN - 2 * GUTTER - 470
    box = Box((frame.width - width) / 2, MARGIN + TOP_HEIGHT + GUTTER + spare / 2, width, 64 + _ROW * rows)
    drawing.plate(box, faded(theme.INK, 0.97))
    drawing.box(box._replace(height=46), theme.YELLOW)
    used = drawing.text(box.right - 46, box.y + 23, hint, 13, theme.INK, align=RIGHT, room=width / 2)
    drawing.text(box.x + 20, box.y + 23, title, 21, theme.INK, bold=True, room=width - 80 - used)
    drawing.text(box.right - 16, box.y + 23, "×", 24, theme.INK, align=RIGHT)
    drawing.button(Box(box.right - 42, box.y, 42, 46), partial(broadcast.toggle, broadcast.dialog or ""))
    return Box(box.x + 20, box.y + 55, width - 40, _ROW * rows)


def _cell(room: Box, number: int, columns: int) -> Box:
    """Cells run down each column in turn."""
    column, row = divmod(number, round(room.height / _ROW))
    return Box(room.x + column * room.width / columns, room.y + row * _ROW, room.width / columns, _ROW)


def _scrolled(broadcast: Broadcast, rows: int, shown: int) -> slice:
    broadcast.scroll = max(min(broadcast.scroll, rows - shown), 0)
    return slice(broadcast.scroll, broadcast.scroll + shown)


def _draw_help(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    room = _open(drawing, broadcast, frame, 720, len(_HELP) // 2, "Controls", "")
    for number, (keys, effect) in enumerate(_HELP):
        cell = _cell(room, number, 2)
        drawing.text(cell.x, cell.centre.imag, keys, 14, theme.YELLOW, bold=True)
        drawing.text(cell.x + 100, cell.centre.imag, effect, 14)


def _draw_search(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    matches = find(broadcast, broadcast.typed)
    broadcast.scroll = chosen = max(min(broadcast.scroll, len(matches) - 1), 0)
    first = max(chosen - 11, 0)
    shown = matches[first : first + 12]
    hint = "" if broadcast.typed else "a name, a bib, a team or a group"
    room = _open(drawing, broadcast, frame, 520, max(len(shown), 1), f"Find: {broadcast.typed}|", hint)
    if not matches:
        drawing.text(room.x, room.centre.imag, "Nobody in this race answers to that", 14, theme.SOFT)
    for number, found in enumerate(shown):
        cell = _cell(room, number, 1)
        y = cell.centre.imag
        drawing.button(cell, partial(turn_to, broadcast, found))
        if first + number == chosen:
            drawing.box(cell.inset(-10, 0), theme.RAISED)
        rider = int(found.riders[0]) if isinstance(found, Group) else found
        starter = broadcast.recording.riders[rider]
        name, about = starter.name, f"{starter.team}  {starter.bib}"
        if isinstance(found, Group):
            others = f" and {len(found.riders) - 1} more" * (len(found.riders) > 1)
            name, about = f"{found.title}: {name}{others}", theme.gap(found.gap_s) * bool(found.gap_s)
        draw_jersey(drawing, broadcast, rider, cell.x, y)
        used = drawing.text(cell.right, y, about, 13, theme.SOFT, align=RIGHT, room=200)
        drawing.text(cell.x + 20, y, name, 14, room=cell.width - 30 - used)


def _draw_teams(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    riders = broadcast.recording.riders
    leaders = [at for at, rider in enumerate(riders) if rider.leader and rider.team]
    shown = leaders[_scrolled(broadcast, len(leaders), 30)]
    room = _open(
        drawing, broadcast, frame, 680, max((len(shown) + 1) // 2, 1), "Pick a team", "and its leader"
    )
    if not shown:
        drawing.text(room.x, room.centre.imag, "This field has no teams; click any rider", 14, theme.SOFT)
    for number, rider in enumerate(shown):
        cell = _cell(room, number, 2)
        draw_jersey(drawing, broadcast, rider, cell.x, cell.centre.imag, 13)
        drawing.text(cell.x + 22, cell.centre.imag, riders[rider].team, 14, bold=True, room=130)
        drawing.text(cell.x + 160, cell.centre.imag, riders[rider].name, 13, theme.SOFT, room=150)
        drawing.button(cell, partial(broadcast.pick_team, rider))


def _draw_result(drawing: Drawing, broadcast: Broadcast, frame: Box) -> None:
    """Before the winner is home it gives nothing away; in a time trial it lists the times so far."""
    recording = broadcast.recording
    over = broadcast.time_s >= broadcast.auto_camera.result_s
    home = [
        recording.finish_s[recording.index_of_bib[row.bib]] <= broadcast.time_s for row in recording.sheet
    ]
    sheet = [row for row, there in zip(recording.sheet, home, strict=True) if there or over]
    best_s = sheet[0].time_s if sheet else None
    hint = f"{recording.course.distance_m / 1000:.1f} km"
    hint += f" at {recording.course.distance_m / best_s * KMH_PER_MPS:.1f} km/h" if best_s else ""
    rows = _scrolled(broadcast, len(sheet), 15)
    room = _open(drawing, broadcast, frame, 680, min(max(len(sheet), 1), 15), recording.course.name, hint)
    if not sheet:
        drawing.text(
            room.x, room.centre.imag, "Nobody has finished yet. End skips to the result.", 14, theme.SOFT
        )
    for number, place in enumerate(range(len(sheet))[rows]):
        row, cell = sheet[place], _cell(room, number, 1)
        rider, y = recording.index_of_bib[row.bib], cell.centre.imag
        starter, first = recording.riders[rider], place == 0
        drawing.button(cell, partial(_show_finish, broadcast, rider))
        if first or place % 2 == 0:
            drawing.box(cell.inset(-10, 0), theme.RAISED if first else faded(WHITE, 0.04))
        rank = {"finished": str(place + 1), "abandoned": "DNF"}.get(row.status, "OTL")
        drawing.text(
            cell.x + 26, y, rank, 14, theme.YELLOW if place < 3 else theme.SOFT, bold=True, align=RIGHT
        )
        draw_jersey(drawing, broadcast, rider, cell.x + 40, y, 13)
        drawing.text(cell.x + 64, y, starter.name, 15, bold=place < 3, room=240)
        drawing.text(cell.x + 316, y, starter.team, 13, theme.SOFT, room=140)
        drawing.text(cell.x + 466, y, starter.type, 13, theme.FAINT, room=90)
        time = _time(row, sheet[place - 1] if number else None, best_s, first)
        drawing.text(cell.right, y, time, 15, theme.YELLOW if first else WHITE, bold=first, align=RIGHT)
    if len(sheet) > 15:
        track = Box(room.right + 14, room.y, 3, room.height)
        drawing.box(track, theme.RULE)
        step = room.height / len(sheet)
        drawing.box(track._replace(y=room.y + rows.start * step, height=15 * step), theme.SOFT)


def _time(row: Placing, above: Placing | None, best_s: float | None, first: bool) -> str:
    if row.time_s is None or best_s is None:
        return ""
    if first:
        return clock(row.time_s)
    return "s.t." if above and above.time_s == row.time_s else theme.gap(row.time_s - best_s)


def _show_finish(broadcast: Broadcast, rider: int) -> None:
    """His last twenty seconds on the road."""
    turn_to(broadcast, rider)
    broadcast.rate = 1
    broadcast.seek(broadcast.recording.passing_s(broadcast.recording.course.distance_m, rider) - 20)
    broadcast.dialog = None
