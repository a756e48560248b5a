"""`peloton watch`: a race in a window, or as a picture or a film."""

import math
import re
import sys
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from peloton.base.errors import InputError, require_range
from peloton.base.files import SCREENSHOTS
from peloton.cli.options.files import require_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import RaceOptions
from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.course.course import Course
    from peloton.race.recorded.recording import Recording
    from peloton.ride.ghost import Ghost
    from peloton.viewer.race.broadcast import Broadcast

_VIEW, _KEEP = "View", "Pictures and films"
_FILM_S = 20.0


class View(StrEnum):
    """What the riders' colours show."""

    teams = "teams"
    shelter = "shelter"
    reserve = "reserve"
    task = "task"
    sight = "sight"


class Camera(StrEnum):
    """Where the picture is taken from."""

    helicopter = "helicopter"
    motorbike = "motorbike"
    beside = "motorbike-beside"
    behind = "motorbike-behind"
    roadside = "roadside"
    overhead = "overhead"


@with_option_groups
def watch(
    source: Annotated[
        str,
        Argument(
            metavar="COURSE", help="Whatever `peloton race` takes, or a saved race.", show_default=False
        ),
    ],
    *,
    options: RaceOptions,
    at_km: Annotated[
        float | None, Option(metavar="N", help="Start with the head of the race here.", rich_help_panel=_VIEW)
    ] = None,
    follow: Annotated[
        str | None,
        Option(
            metavar="WHO", help="A rider's name or bib, `front`, `peloton` or `ghost`.", rich_help_panel=_VIEW
        ),
    ] = None,
    speed: Annotated[
        float | None,
        Option(metavar="TIMES", help="1 to 600; or else as the director likes.", rich_help_panel=_VIEW),
    ] = None,
    camera: Annotated[
        Camera | None,
        Option(
            metavar="NAME",
            help=f"{', '.join(Camera)}; or else as the director likes.",
            rich_help_panel=_VIEW,
        ),
    ] = None,
    zoom: Annotated[
        float | None, Option(metavar="M", help="Metres of ground across the picture.", rich_help_panel=_VIEW)
    ] = None,
    view: Annotated[View, Option(help="What the riders' colours show.", rich_help_panel=_VIEW)] = View.teams,
    ghost: Annotated[
        Path | None,
        Option(metavar="RIDE", help="A ride of yours, to run among the racers.", rich_help_panel=_VIEW),
    ] = None,
    size: Annotated[str, Option(metavar="WxH", help="In pixels.", rich_help_panel=_VIEW)] = "1280x720",
    screenshot: Annotated[
        Path | None,
        Option(metavar="FILE.png", help="Write a picture; no window opens.", rich_help_panel=_KEEP),
    ] = None,
    video: Annotated[
        Path | None,
        Option(
            metavar="FILE.mp4", help="Film the highlights, or from --at-km. Also .gif.", rich_help_panel=_KEEP
        ),
    ] = None,
    seconds: Annotated[
        float | None,
        Option(metavar="N", help="The length of a film; 20 from --at-km.", rich_help_panel=_KEEP),
    ] = None,
) -> None:
    """Watch a race as on television, and give orders from the team car. H in the window lists the keys."""
    from peloton.viewer.graphics.opengl import Offscreen, is_software, open_window
    from peloton.viewer.race import film
    from peloton.viewer.race.broadcast import Broadcast
    from peloton.viewer.race.cameras.angles import Angle
    from peloton.viewer.race.team_car import TeamCar
    from peloton.viewer.race.window import RaceWindow

    size_px = _parse_size(size)
    for flag, value, low, high in (
        ("--speed", speed, 1, 600),
        ("--zoom", zoom, 2.5, 1e7),
        ("--seconds", seconds, 0.1, 3600),
    ):
        require_range(flag, low if value is None else value, low, high)
    if seconds is not None and video is None:
        raise InputError("--seconds is the length of a film; add --video FILE.mp4")
    require_outputs((screenshot, SCREENSHOTS), (video, film.FILMS))
    saved = _open_saved(Path(source), options)
    race = saved or TeamCar(options.load(source), options.seed)
    course = race.scenario.course if isinstance(race, TeamCar) else race.course
    require_range("--at-km", at_km or 0, 0, math.ceil(course.distance_m / 1000), "on this course")
    ride = _open_ghost(ghost, course) if ghost else None
    offscreen = Offscreen(*size_px) if screenshot or video else None
    window = None if offscreen else open_window(*size_px, visible=True)

    recording, team_car = (race.start(), race) if isinstance(race, TeamCar) else (race, None)
    broadcast = Broadcast(recording, team_car, ride, detailed=bool(screenshot) or not is_software())
    broadcast.angle = Angle(camera.value) if camera else None
    broadcast.rate, broadcast.width_m, broadcast.overlay = speed, zoom, view.value
    if offscreen and screenshot:
        _cue(broadcast, at_km, follow, still=True)
        film.save_screenshot(offscreen, broadcast, screenshot)
        print(f"Wrote {screenshot}", file=sys.stderr)
    if offscreen and video:
        _cue(broadcast, at_km, follow, still=at_km is not None)
        film.save_film(offscreen, broadcast, video, seconds or (None if at_km is None else _FILM_S))
        print(f"Wrote {video}", file=sys.stderr)
    if window:
        _cue(broadcast, at_km, follow, still=False)
        if broadcast.team_car and broadcast.detailed:
            broadcast.toggle_odds()
        broadcast.say("Press H for the controls")
        try:
            RaceWindow(window, broadcast).run()
        finally:
            if broadcast.odds:
                broadcast.odds.close()
            if broadcast.team_car and (plans := broadcast.team_car.as_plans()):
                print(f"# Your orders. In a scenario file, they repeat seed {options.seed}.\n{plans}")


def _open_saved(path: Path, options: RaceOptions) -> "Recording | None":
    """None if the name is not that of a saved race."""
    from peloton.course.surroundings import Surroundings
    from peloton.formats.common.files import extension
    from peloton.race.recorded.saved import EXTENSION, open_race

    if extension(path) != EXTENSION:
        return None
    if options != RaceOptions(dem=options.dem, map=options.map):
        raise InputError(f"{path}: a saved race has been ridden already; leave out the race options")
    recording = open_race(path)
    course = replace(recording.course, surroundings=Surroundings.of(options.dem, options.map))
    return replace(recording, course=course)


def _open_ghost(path: Path, course: "Course") -> "Ghost":
    from peloton.ride.ghost import ghost_on
    from peloton.ride.ride import Ride

    ghost = ghost_on(Ride.load(path), course)
    print_notes(ghost.notes)
    return ghost


def _parse_size(text: str) -> tuple[int, int]:
    if not (match := re.fullmatch(r"\s*(\d{1,6})\s*[x×*]\s*(\d{1,6})\s*", text.lower())):
        raise InputError(f"--size takes a width and a height in pixels, such as 1920x1080, not {text!r}")
    width_px, height_px = map(int, match.groups())
    require_range("the width of --size", width_px, 640, 4096)
    require_range("the height of --size", height_px, 360, 4096)
    return width_px, height_px


def _cue(broadcast: "Broadcast", at_km: float | None, follow: str | None, *, still: bool) -> None:
    """`still` keeps the camera close to the front. With no km it goes to the finish, not the start."""
    from peloton.viewer.race.search import find, turn_to

    recording = broadcast.recording
    if at_km is None:
        broadcast.seek(broadcast.auto_camera.screenshot_s if still else 0)
    elif at_km * 1000 < recording.head_m[0] - 100:
        raise InputError(
            f"--at-km must be {recording.head_m[0] / 1000:.1f} or more, which is where this race starts"
        )
    elif at_km * 1000 > recording.course.distance_m - 1:
        broadcast.seek(broadcast.auto_camera.result_s)
    else:
        broadcast.seek(recording.passing_s(at_km * 1000))
        broadcast.stay_close = still
    if follow is not None and follow.lower() == "ghost" and broadcast.ghost:
        broadcast.follow_ghost()
    elif follow is not None:
        if not (found := find(broadcast, follow)):
            raise InputError(
                f"--follow {follow!r} is no rider of this race, and no group at this point of it"
            )
        turn_to(broadcast, found[0])
        if recording.time_trial and at_km is not None:
            broadcast.seek_distance(at_km * 1000)
    broadcast.settle()
