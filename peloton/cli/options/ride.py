"""What the commands about real rides and riders share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from peloton.base.errors import InputError
from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.ride.library import Library
    from peloton.ride.ride import Ride


class Position(StrEnum):
    """How a rider sits: on a road bicycle, or for a time trial."""

    road = "road"
    tt = "tt"


RideFile = Annotated[
    Path,
    Argument(
        metavar="FILE",
        help="A FIT, GPX, TCX, KML, KMZ, NMEA or CSV file, gzipped or not.",
        show_default=False,
    ),
]
Sources = Annotated[
    list[Path],
    Argument(metavar="FILE", help="Ride files, folders, mounted devices or zip exports.", show_default=False),
]
RiderFile = Annotated[
    Path | None, Option("--rider", metavar="RIDER.toml", help="As `peloton ride fit` writes it.")
]
MASS_HELP = "Rider, bicycle, clothes and bottles: 80, or 176lb."
Mass = Annotated[str | None, Option(metavar="KG", help=MASS_HELP)]
NeededMass = Annotated[str, Option(metavar="KG", help=MASS_HELP)]
Ftp = Annotated[
    float | None, Option(metavar="W", help="The best power for an hour, in place of a rider file.")
]
FromKm = Annotated[float | None, Option(metavar="N", help="Leave out the ride before this kilometre.")]
ToKm = Annotated[float | None, Option(metavar="N", help="Leave out the ride after this kilometre.")]


def load_ride(path: Path) -> "Ride":
    """Load it, and say what was mended or dropped."""
    from peloton.ride.library import is_collection
    from peloton.ride.ride import Ride

    if is_collection(path):
        raise InputError(f"{path}: holds many files; name one ride, or list them with `peloton ride import`")
    ride = Ride.load(path)
    print_notes(ride.notes)
    return ride


def read_sources(sources: list[Path]) -> "Library":
    """With the name of each file passing by on a terminal."""
    from rich.console import Console
    from rich.text import Text

    from peloton.base.text import one_line
    from peloton.ride.library import find_rides

    with Console(stderr=True).status("Reading") as status:
        return find_rides(sources, lambda file: status.update(Text(f"Reading {one_line(file.name)}")))
