"""What the commands that work on a map and places share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from peloton.base.errors import InputError
from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.maps.roadmap import RoadMap

MapSource = Annotated[Path, Argument(metavar="MAP", help="An OpenStreetMap extract: .osm.pbf or .osm.")]
Close = Annotated[
    list[str] | None, Option(metavar="PLACE", help="Shut the nearest road, or a named street; repeatable.")
]
Travel = Annotated[str, Option("--mode", help="car, bike, gravel, foot, or a union such as car+foot.")]


def load_map(source: Path, dem: list[Path] | None, close: list[str] | None) -> "RoadMap":
    from peloton.maps.roadmap import RoadMap

    roadmap = RoadMap.load(source, dem=dem)
    print_notes(f"closed {roadmap.close(place).name}" for place in close or ())
    return roadmap


def one_list(option: str, places: list[str] | None, file: Path | None) -> list[str] | Path:
    """The places of `--post ...` or else the file of `--posts`, for an `option` of `--post`."""
    if file and not places:
        return file
    if file or len(places or ()) < 2:
        raise InputError(f"give either {option} PLACE twice or more, or {option}s FILE")
    return places or []
