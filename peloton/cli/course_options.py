"""What every command that takes a course accepts."""

from pathlib import Path
from typing import Annotated

import typer

CourseSource = Annotated[
    str,
    typer.Argument(
        metavar="COURSE",
        help="A bundled course (see `peloton course list`), a track or ride file, or a TOML or .course file.",
        show_default=False,
    ),
]
LastKm = Annotated[
    float | None,
    typer.Option("--last-km", metavar="N", help="Keep at most the last N km, to leave out a neutral start."),
]
Dem = Annotated[
    list[Path] | None,
    typer.Option(
        "--dem", metavar="FILE", help="Heights from a GeoTIFF, an SRTM tile or a folder; repeatable."
    ),
]
MapFile = Annotated[
    Path | None,
    typer.Option("--map", metavar="FILE", help="Put the course on the roads of this OpenStreetMap extract."),
]
