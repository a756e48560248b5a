"""Gathers all that a camera sees of a broadcast: the stage, the sky, the cars and the riders."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, Colours
from peloton.viewer.graphics.perspective import Perspective
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.cameras.follow_camera import FollowCamera
from peloton.viewer.race.cyclists.figures import figures, in_sight
from peloton.viewer.race.cyclists.marks import Marks
from peloton.viewer.race.cyclists.riders import CHEST_M, Bodies, Riders, riding, wardrobe
from peloton.viewer.race.cyclists.skeleton import head_height_m
from peloton.viewer.race.cyclists.skin import Cloth
from peloton.viewer.race.overlays import overlay_tints
from peloton.viewer.race.render.meshes import Finish, Mesh, Take, mesh_of
from peloton.viewer.race.scene import sky
from peloton.viewer.race.scene.convoy import Convoy
from peloton.viewer.race.scene.stage import FINEST_M

_KEENNESS, _MORE_DETAIL = 1.15, 1.7  # how many sides from the eye a tile is split; and for a graphics card
_FROM_ABOVE = (1.75, 4.1)  # what a view from straight above adds to that, and one that is bare
_BARE_M = (4000.0, 15_000.0)  # a view so wide has nothing but ground in it, which can then be finer
_FULL_FRAME = 900.0  # points; a smaller picture needs less
_TILES_PS = 2.5  # the most tiles that the camera may cross in a second; at speed they are larger
_NEW_TILES, _NEW_TILES_AT_A_CUT = 1, 48  # in one frame
_RINGS_BELOW = 90.0  # the zoom, from which it is plain who is meant
_ELLIPSES_FROM = 4.0
_GHOST = np.full((len(Cloth), 1, 4), theme.GHOST, np.uint8).view(np.uint32)[..., 0]


@dataclass(frozen=True, eq=False)
class Placed:
    """The riders who are in a view: their indices, their chests and heads on the screen, and their zooms."""

    riders: NDArray[np.intp]
    points: Points
    heads: Points
    zooms: Floats

    def find(self, rider: int | None) -> int | None:
        """Find a rider's row, if he is in view."""
        return next(iter(np.flatnonzero(self.riders == rider).tolist()), None)

    def nearest(self, point: complex) -> int | None:
        """Find the rider at a point of the screen."""
        apart = np.abs(self.points - point) / np.maximum(0.7 * self.zooms, 10)
        return int(self.riders[np.nanargmin(apart)]) if (apart <= 1).any() else None


class Crew:
    """Makes the takes of a broadcast: `prepare` once for each frame, and then `shoot` for each camera."""

    def __init__(self, broadcast: Broadcast) -> None:
        self._broadcast, self._cuts = broadcast, dict[FollowCamera, int]()
        self._detail = _MORE_DETAIL if broadcast.detailed else 1.0
        self._cast()

    def prepare(self) -> None:
        """Pose and dress the riders for the moment on show."""
        broadcast = self._broadcast
        if self._riders.recording is not broadcast.recording:
            self._cast()
        self._tints: Colours = overlay_tints(
            broadcast.overlay, broadcast.recording, broadcast.moment.frame, broadcast.kits
        )
        clothes = self._clothes if self._tints is broadcast.kits else wardrobe(self._tints)
        self._bodies: Bodies = self._riders.bodies(broadcast.moment, clothes)

    def shoot(self, camera: FollowCamera, hovered: int | None, *, patient: bool) -> tuple[Take, Placed]:
        """Give a camera's take, and where riders are in it. Unless `patient`, fine tiles may come later."""
        broadcast, view = self._broadcast, camera.view
        moment, rain = broadcast.moment, bool(broadcast.recording.weather_at(camera.along_m)["rain"])
        keenness = self._keenness(view)
        lasting = [*self._land(camera, keenness, patient), sky.dome(view, rain)]
        seen = np.flatnonzero(moment.on_road & in_sight(view, self._bodies))
        bodies = self._bodies.some(seen)
        ups_m = np.array([np.full(len(seen), CHEST_M), head_height_m(bodies.postures)])
        (points, heads), (ahead_m, _) = view.project(bodies.place.T + ups_m[..., None] * (0, 0, 1))
        passing = [*self.convoy.meshes(view, moment), *self._marks(view, seen, hovered), *self._ghost(view)]
        if not self._shows_ellipses(view):
            passing += figures(view, bodies, self._detail, time_trial=broadcast.recording.time_trial)
        take = Take(view, sky.air(view, rain), broadcast.watched_s, keenness, lasting, passing)
        return take, Placed(seen, points, heads, view.focal / ahead_m)

    def _cast(self) -> None:
        recording, stage, kits = self._broadcast.recording, self._broadcast.stage, self._broadcast.kits
        self._riders, self._clothes = Riders(recording, stage.line), wardrobe(kits)
        self.convoy = Convoy(recording, stage, kits)

    def _land(self, camera: FollowCamera, keenness: float, patient: bool) -> list[Mesh]:
        broadcast, cut = self._broadcast, self._cuts.get(camera) != camera.cuts
        self._cuts[camera] = camera.cuts
        speed_mps = (
            0 if broadcast.paused else broadcast.pace * float(broadcast.moment.speed_mps[broadcast.rider])
        )
        most_new = _NEW_TILES_AT_A_CUT * _share_of_a_frame(camera.view) if cut else _NEW_TILES
        finest_m = max(FINEST_M, speed_mps / _TILES_PS)
        return broadcast.stage.in_view(
            camera.view, keenness, finest_m, math.inf if patient else most_new * self._detail
        )

    def _keenness(self, view: Perspective) -> float:
        """A view from above takes in less land, and so can have it finer."""
        from_above = 1 + float(np.interp(view.width_m, _BARE_M, _FROM_ABOVE)) * math.sin(view.pitch_rad) ** 4
        return _KEENNESS * self._detail * from_above * math.sqrt(_share_of_a_frame(view))

    def _shows_ellipses(self, view: Perspective) -> bool:
        return self._broadcast.overlay == "sight" and view.zoom > _ELLIPSES_FROM

    def _marks(self, view: Perspective, seen: NDArray[np.intp], hovered: int | None) -> list[Mesh]:
        broadcast, origin = self._broadcast, complex(*view.eye[:2])
        marks, parts = Marks(broadcast.stage.line, broadcast.moment, origin), []
        if self._shows_ellipses(view):
            parts += marks.sight(broadcast.rider if broadcast.featured is None else broadcast.featured)
            parts.append(marks.ellipses(seen, self._tints))
        for rider, colour in ((hovered, WHITE), (broadcast.selected, theme.YELLOW)):
            if rider is not None and rider in seen and _ELLIPSES_FROM < view.zoom < _RINGS_BELOW:
                parts.append(marks.ring(rider, colour, view.zoom))
        return [mesh_of(Finish.DECAL, parts, origin)] if parts else []

    def _ghost(self, view: Perspective) -> list[Mesh]:
        """It keeps to the edge of the road, and casts no shadow."""
        broadcast, line = self._broadcast, self._broadcast.stage.line
        if (ghost := broadcast.sighting) is None:
            return []
        along_m, left_m, speed_mps = np.array(
            [[ghost.distance_m], [line.gutter_m(ghost.distance_m)], [ghost.speed_mps]]
        )
        body = riding(line, along_m, left_m, speed_mps, broadcast.time_s, _GHOST)
        return figures(view, body.some(in_sight(view, body)), self._detail, shadows=False)


def _share_of_a_frame(view: Perspective) -> float:
    return min(view.frame.width / _FULL_FRAME, 1)
