"""Tables of points: a fantasy game's scale, and the points that riders have."""

import re
from pathlib import Path

import numpy as np

from peloton.base.errors import InputError
from peloton.formats.common.headings import Column, plain_words
from peloton.formats.common.table import read_table
from peloton.formats.racing.start_list import NAME_COLUMNS, full_names

BREAK = "break"

_POINTS = Column("points", ("points", "point", "pts", "pnt", "score", "stagepoints", "stage"))
_OVERALL = Column("overall", ("overall", "overallpoints", "gc", "gcpoints"))
_RANK = Column("rank", ("rank", "rnk", "place", "position", "pos", "placing"))
_PLACE = r"(\d{1,4})(?:\.0?|st|nd|rd|th)?"
_PLACES = re.compile(rf"{_PLACE}(?: ?(?:-|–|to) ?{_PLACE})?")


def read_scale(path: Path) -> tuple[dict[int | str, float], dict[int, float], list[str]]:
    """Read a game's points by place on the stage, or for the `BREAK`; those by place overall; and notes."""
    table = read_table(
        path,
        (_RANK, _POINTS, _OVERALL),
        lambda keys: "rank" in keys and len(keys) > 1,
        "the columns rank and points",
    )
    stage, overall = (np.nan_to_num(table.numbers(key)) for key in ("points", "overall"))
    rows: dict[int | str, int] = {}
    for row, text in enumerate(table.texts("rank")):
        found = _PLACES.fullmatch(text.lower())
        places: list[int | str] = [*range(int(found[1]), int(found[2] or found[1]) + 1)] if found else []
        if {BREAK, "breakaway"} & {*plain_words(text)}:
            places = [BREAK]
        if not places or 0 in places:
            raise table.error(row, f"{text!r:.30} is no place; write one such as 3 or 11-15, or `break`")
        for place in places:
            if rows.setdefault(place, row) != row:
                raise table.error(row, f"rank {place} has points already; give it one row")
    table.note_unknown("rank, points and overall")
    return (
        {place: stage[row] for place, row in rows.items()},
        {place: overall[row] for place, row in rows.items() if isinstance(place, int) and overall[row]},
        [f"{path.name}: {note}" for note in table.notes],
    )


def read_rider_points(path: Path) -> dict[str, float]:
    """Read a classification on points, by name."""
    table = read_table(
        path,
        (*NAME_COLUMNS, _POINTS),
        lambda keys: "points" in keys and bool(keys & {"name", "last_name"}),
        "the columns name and points",
    )
    points = dict(zip(full_names(table), np.nan_to_num(table.numbers("points")).tolist(), strict=True))
    if len(points) < len(table.rows):
        raise InputError(f"{path}: names a rider twice; keep one classification in it")
    return points
