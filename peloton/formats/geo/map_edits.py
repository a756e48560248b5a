"""Changes to a map, in a small TOML file. They go by position, so they outlast a new download of the map."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, get_args

from peloton.base.errors import InputError, blaming
from peloton.formats.common.documents import Checked, checked, read_toml

VERSION = 1
MAX_EDITS, MAX_POINTS = 2000, 1000  # the second in one drawn road

Action = Literal["draw", "delete", "close", "open", "set"]
Direction = Literal[
    "both", "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"
]

_DIRECTIONS = {
    spelling: way
    for way in get_args(Direction)[1:]
    for spelling in (way.replace("-", ""), "".join(word[0] for word in way.split("-")))
}


@dataclass(frozen=True)
class Edit(Checked):
    """One change to a map.

    `draw` adds a road through `points`; the others change the road `at` a position. Each is `LAT,LON`.

    `draw` and `set` take the rest. `lanes` are those of each direction; `direction` is that of a one-way
    road at `at`, or at the middle of a drawn one.
    """

    action: Action
    at: str = ""
    points: tuple[str, ...] = ()
    lanes: Literal[1, 2, 3] | None = None
    direction: Direction | None = None
    modes: str | None = None
    name: str | None = None


@dataclass(frozen=True)
class MapEdits(Checked):
    """A file of changes to a map.

    `map` is the extract, from the folder of this file. With none, the edits are the whole map.
    """

    map: str = ""
    edits: tuple[Edit, ...] = ()


def read_map_edits(path: Path) -> MapEdits:
    """Read and check a file of map edits."""
    document = read_toml(path, VERSION)
    with blaming(path):
        if document.keys() & {"places", "track", "course"}:
            raise InputError("is a course or a scenario, and not a map or its edits")
        if isinstance(edits := document.get("edits"), list):
            document["edits"] = [_respelled(edit) if isinstance(edit, dict) else edit for edit in edits]
        written = checked(MapEdits, document)
        if len(written.edits) > MAX_EDITS:
            raise InputError(f"has over {MAX_EDITS:,} edits; make so many in an OpenStreetMap editor")
        for number, edit in enumerate(written.edits, 1):
            with blaming(f"edit no. {number}"):
                _require_complete(edit)
    return written


def _respelled(edit: dict[str, Any]) -> dict[str, Any]:
    """Keys and choices in any letter case, `NE` or `northeast`, and lists for positions and modes."""
    lowered = {key.lower(): value for key, value in edit.items()}
    if len(lowered) < len(edit):
        raise InputError("an edit has a key twice; remove one")
    for key in lowered.keys() & {"action", "direction"}:
        lowered[key] = "-".join(str(lowered[key]).lower().split())
    if way := lowered.get("direction"):
        lowered["direction"] = _DIRECTIONS.get(way.replace("-", ""), way)
    if isinstance(points := lowered.get("points"), list):
        lowered["points"] = [_joined(point, ",") for point in points]
    for key in lowered.keys() & {"at", "modes"}:
        lowered[key] = _joined(lowered[key], "," if key == "at" else "+")
    return lowered


def _joined(value: object, by: str) -> object:
    return by.join(map(str, value)) if isinstance(value, list) else value


def _require_complete(edit: Edit) -> None:
    settings = (edit.lanes, edit.direction, edit.modes, edit.name) != (None,) * 4
    if edit.action == "draw" and (edit.at or not 2 <= len(edit.points) <= MAX_POINTS):
        raise InputError(f"`draw` takes from 2 to {MAX_POINTS:,} `points`, and no `at`")
    if edit.action != "draw" and (edit.points or not edit.at):
        raise InputError(f'`{edit.action}` takes `at = "LAT,LON"`, and no `points`')
    if edit.action != "draw" and settings != (edit.action == "set"):
        raise InputError("`lanes`, `direction`, `modes` and `name` belong to `set`, which needs one of them")
