"""Riders: cyclists from close by, dots from further off."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.engine.params.catalogue import usual_params
from peloton.engine.state import LANE_M
from peloton.race.recorded.recording import Moment, Recording
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE, Colour, Colours, faded, ramp
from peloton.viewer.graphics.drawing import Drawing, fan
from peloton.viewer.race.scene import figures

CENTRE_M = 0.85  # a rider's distance is that of his front wheel; his middle is this far behind
DOTS_GONE = 0.2  # the zoom below which only groups are marked

_DOT, _CYCLIST = 4.6, 6.4  # the zooms between which one turns into the other
_LEAST_ZOOM = 9.0  # a cyclist is never drawn smaller than at this zoom
_SHADOWS = (12.0, 17.0)
_CAST = 0.3 + 0.66j  # the shadow of a rider one unit tall
_CADENCE_PS = 1.5
_COASTING_W = 25.0
_OVAL = np.exp(2j * np.pi * np.arange(17) / 16)


@dataclass(frozen=True, eq=False)
class Placed:
    """The riders who are in a view: their indices, their middles on the screen, and which way they face."""

    riders: NDArray[np.intp]
    points: Points
    ahead: Points

    def point_of(self, rider: int | None) -> complex | None:
        """Find a rider on the screen, if he is in view."""
        at = np.flatnonzero(self.riders == rider)
        return complex(self.points[at[0]]) if at.size else None

    def nearest(self, point: complex, within: float) -> int | None:
        """Find the nearest rider `within` so many points of a point of the screen."""
        apart = np.abs(self.points - point)
        return int(self.riders[apart.argmin()]) if apart.size and apart.min() <= within else None


def place(camera: Camera, moment: Moment, ground: Points, ahead: Points) -> Placed:
    """Find the riders in view, from each one's spot on the `ground` and the direction `ahead` there."""
    points = camera.to_screen(ground)
    seen = np.flatnonzero(moment.on_road & camera.sees(points, 2 * camera.zoom + 4))
    swerve = 1 - 1j * moment.sideways_mps[seen] / np.maximum(moment.speed_mps[seen], 4.0)
    facing = ahead[seen] * swerve * camera.turn
    return Placed(seen, points[seen], facing / np.abs(facing))


def draw_riders(
    drawing: Drawing,
    zoom: float,
    placed: Placed,
    tints: Colours,
    recording: Recording,
    moment: Moment,
    *,
    shadows: bool,
) -> None:
    """Draw the riders in view: as dots from afar, and as cyclists from close by."""
    tints = tints[placed.riders]
    if (dots := ramp(zoom, _CYCLIST, _DOT) * ramp(zoom, DOTS_GONE, 2 * DOTS_GONE)) > 0:
        across = 7.5 + 0.5 * zoom
        drawing.sprites(placed.points, across, 1j * across, figures.DOT, _with_opacity(tints, dots))
    if zoom <= _DOT:
        return
    riders, size = placed.riders, max(zoom, _LEAST_ZOOM)
    power_w = recording.values("power_w", moment.frame)[riders]
    turns = _CADENCE_PS * moment.time_s * (1 + 0.02 * (riders % 7)) + 0.37 * riders
    stroke = np.where(power_w > _COASTING_W, turns * figures.STROKES, 0).astype(int) % figures.STROKES
    rocking: Floats = 0.07 * np.clip((power_w - 600) / 400, 0, 1) * np.sin(2 * np.pi * turns)
    ahead = placed.ahead * np.exp(1j * rocking) * size
    cuts, wide_m = figures.PEDALLING[stroke], np.full(len(riders), figures.ABOVE_M.imag)
    reason = np.array(recording.reasons)[recording.channels["why"][moment.frame, riders]]
    fallen = (reason == "after_a_crash") & (moment.speed_mps[riders] < 1.0)
    cuts[fallen], wide_m[fallen] = figures.SIDE[0], figures.SIDE_M.imag
    ahead[fallen] *= np.exp(2.4j * riders[fallen])
    winner = recording.index_of_bib[recording.sheet[0].bib]
    if moment.time_s > recording.finish_s[winner] + 0.3 and not recording.time_trial:
        cuts[riders == winner], wide_m[riders == winner] = figures.ARMS_UP, figures.SIDE_M.imag
    along = ahead * figures.ABOVE_M.real
    if shadows and (shade := 0.3 * ramp(zoom, *_SHADOWS)):
        cast, up = _CAST * size * figures.SIDE_M.imag, ~fallen
        side = figures.SIDE[stroke[up] % len(figures.SIDE)]
        drawing.sprites(placed.points[up] + cast / 2, along[up], -cast, side, [(8, 12, 30, 255 * shade)] * 3)
    drawing.sprites(
        placed.points, along, 1j * ahead * wide_m, cuts, _with_opacity(tints, ramp(zoom, _DOT, _CYCLIST))
    )


def draw_ellipses(drawing: Drawing, zoom: float, placed: Placed, tints: Colours) -> None:
    """Draw each rider as the engine has him: a bicycle long and a lane wide."""
    oval = (CENTRE_M * _OVAL.real + 0.5j * LANE_M * _OVAL.imag)[fan(len(_OVAL) - 1)]
    drawing.triangles(placed.points[:, None] + placed.ahead[:, None] * zoom * oval, tints[placed.riders, :1])


def draw_ring(drawing: Drawing, zoom: float, placed: Placed, rider: int | None, colour: Colour) -> None:
    """Draw a ring round a rider, if he is in view."""
    for at in np.flatnonzero(placed.riders == rider):
        turn = np.exp(2j * np.pi * np.arange(33) / 32)
        oval = placed.points[at] + placed.ahead[at] * (
            max(1.15 * zoom, 9) * turn.real + 1j * max(0.56 * zoom, 7) * turn.imag
        )
        drawing.polygon(oval, faded(colour, 0.25 * ramp(zoom, 90, 40)))
        drawing.line(oval, 2, faded(colour, ramp(zoom, 160, 90)))


def wheels_in_sight(moment: Moment, rider: int) -> list[int]:
    """Find whom a rider sees: the nearest rider ahead in each lane."""
    ahead_m = moment.distance_m - moment.distance_m[rider]
    near = np.flatnonzero(moment.on_road & (ahead_m > 0) & (ahead_m < usual_params().sight.ahead_m))
    near = near[np.argsort(ahead_m[near])]
    return list(near[np.unique(np.rint(moment.offset_m[near] / LANE_M), return_index=True)[1]].tolist())


def draw_sight(drawing: Drawing, road_ahead: Points, placed: Placed, rider: int, wheels: list[int]) -> None:
    """Draw the road that a rider looks along, and a line to each wheel that he sees.

    `road_ahead` holds the rails, on the screen, of the stretch that he looks along.
    """
    colours = np.full((*road_ahead.shape, 4), 255, np.uint8)
    colours[..., 3] = np.linspace(105, 12, len(road_ahead))[:, None]
    drawing.ribbon(road_ahead, colours)
    if (eye := placed.point_of(rider)) is not None:
        for wheel in placed.points[np.isin(placed.riders, wheels)]:
            drawing.stroke(eye, wheel, 1.5, faded(WHITE, 0.9))


def _with_opacity(tints: Colours, opacity: float) -> Colours:
    tints = tints.copy()
    tints[:, 0, 3] = 255 * opacity
    return tints
