"""What every command that takes a course accepts."""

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
