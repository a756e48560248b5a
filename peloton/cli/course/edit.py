"""`peloton edit`: change a map's roads and lay a course on them, in the window."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from peloton.base.errors import InputError, require_range
from peloton.cli.options.course import Dem

_NOWHERE = "47.0,2.0"  # where an empty map lies, if nothing says


def edit(
    source: Annotated[
        Path,
        Argument(
            metavar="MAP", help="An OpenStreetMap extract, or a file of edits; a new .toml is an empty map."
        ),
    ],
    course: Annotated[
        str | None,
        Option("--course", metavar="COURSE", help="A course file to change or start, or a track to trace."),
    ] = None,
    edits: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Keep the edits here, and not beside the map.")
    ] = None,
    at: Annotated[str | None, Option(metavar="PLACE", help="Start the view here.")] = None,
    cars: Annotated[int | None, Option(metavar="N", help="Start with so many cars' traffic.")] = None,
    seed: Annotated[int, Option(metavar="N", help="For the cars' trips.")] = 1,
    dem: Dem = None,
) -> None:
    """Draw, delete, close and set roads, and lay a course, while route, profile and traffic follow."""
    import numpy as np

    from peloton.base.geometry import Plane
    from peloton.course.editing.session import EditSession
    from peloton.formats.transport.car_trips import MAX_TRIPS
    from peloton.maps.heights.ground import raster_paths
    from peloton.maps.locate import find_place
    from peloton.raceday.traffic.editor_traffic import Commuters
    from peloton.viewer.editor.view import EditorView
    from peloton.viewer.graphics.opengl import open_window
    from peloton.viewer.maps.traffic import SIZE_PX
    from peloton.viewer.maps.window import MapWindow

    require_range("--cars", 1 if cars is None else cars, 1, MAX_TRIPS)
    require_range("--seed", seed, 0, 2**63 - 1)
    session = EditSession(source, edits=edits, course=course, dem=raster_paths(dem))
    empty = not len(session.edited.origin)
    if empty and dem and not at:
        raise InputError("say where on the raster the empty map lies, with --at LAT,LON")
    place = find_place(session.roadmap.prepared, at or _NOWHERE)
    view = EditorView(
        session, Commuters(session, cars, seed), Plane(place.lat_deg, place.lon_deg) if empty else None
    )
    if at:
        view.fit(view.ground(place.lat_deg, place.lon_deg) + np.array([-2500, 2500]))
    if cars:
        view.toggle_traffic()
    window = open_window(*SIZE_PX, visible=True, instead="edits can also be typed into their file")
    MapWindow(window, view).run()
    if session.edits_file.path.exists():
        print(f"To apply the edits, give {shlex.quote(str(session.edits_file.path))} as the map.")
    if session.course_file.path.exists():
        print(f"To race the course: {shlex.join(['peloton', 'race', str(session.course_file.path)])}")
