"""The sky and its clouds, the haze, and the streaks of wind and rain that drift across the picture."""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.colours import graded, palette, ramp
from peloton.viewer.graphics.drawing import QUAD, Box, Drawing
from peloton.viewer.graphics.perspective import Perspective
from peloton.viewer.race.render.meshes import Air, Finish, Mesh, mesh_of, still

_ELEVATIONS_DEG = (0.5, 3, 8, 16, 35, 90)
_SKIES = {
    False: palette("#c6d9e8 #c6d9e8 #b2d0ec #8fbcea #6ea6e4 #4f8cd8 #3f78c8"),
    True: palette("#aab2ba #aab2ba #a5adb6 #98a1ab #8a939e #7d8692 #747d89"),
}
_CLOUDS = {False: palette("#d5e1ee #ffffff"), True: palette("#7f8893 #9aa2ac")}  # their feet and their tops
_VISIBILITY_M = {False: 13_000.0, True: 2600.0}
_CLEAR_DISTANCES = 3.5  # the haze thins as the camera draws back, so that what it looks at stays in sight
_SECTORS, _CLOUD_COUNT, _PUFFS, _PUFF_SIDES = 24, 46, 6, 9

_SEEDS = np.random.default_rng(3).random((3, 110))
_GUSTS, _GUST_S, _GUST = 9, 1.8, 150.0  # how many, how long each lasts, and its length in points
_DROP_S, _DROP = 0.25, 26.0
_BREEZE_MPS, _GALE_MPS = 5.0, 9.0
_ALONG = np.linspace(0, 1, 8)


def air(view: Perspective, rain: bool) -> Air:
    """Give the haze and the wetness of a view."""
    red, green, blue, _ = (_SKIES[rain][0] / 255).tolist()
    return Air((red, green, blue), _VISIBILITY_M[rain] + _CLEAR_DISTANCES * view.distance_m, float(rain))


def dome(view: Perspective, rain: bool) -> Mesh:
    """Give the sky, as directions from the eye. It reaches down to where the land ends."""
    return _dome(rain, 2 ** math.ceil(math.log2(1 + math.degrees(abs(view.eye[2]) / (0.6 * view.far_m)))))


@cache
def _dome(rain: bool, depth_deg: int) -> Mesh:
    elevations_deg = np.array([-depth_deg, *_ELEVATIONS_DEG])
    ring, sector = (np.array(steps)[QUAD] for steps in ((0, 1, 1, 0), (0, 0, 1, 1)))
    ring = np.arange(len(_ELEVATIONS_DEG))[:, None, None] + ring
    around_deg = (np.arange(_SECTORS)[:, None] + sector) * 360 / _SECTORS
    sky = _directions(around_deg + 1j * elevations_deg[ring], _SKIES[rain][ring])
    return mesh_of(Finish.SKY, [sky, _clouds(rain)], 0j)


def _clouds(rain: bool) -> NDArray[np.void]:
    """Each is a row of half discs on a level foot, and the lower ones are further off."""
    random = np.random.default_rng(5)
    around, up, size = random.random((3, _CLOUD_COUNT, 1, 1))
    foot_deg, along = 2 + 22 * up**2, np.linspace(-1, 1, _PUFFS)[:, None]
    long_deg = (1.2 + 0.3 * foot_deg) * (0.5 + size) * (1 + rain)
    radius_deg = long_deg * (0.6 - 0.3 * along**2) * random.uniform(0.6, 1.1, (_CLOUD_COUNT, _PUFFS, 1))
    rim = np.exp(1j * np.linspace(np.pi, 0, _PUFF_SIDES))
    half_disc = np.stack([0 * rim[1:], rim[:-1], rim[1:]], axis=1).ravel()
    puffs = long_deg * along + radius_deg * (half_disc.real + 0.62j * half_disc.imag)
    colours = graded(puffs.imag / long_deg, (0, 0.3), _CLOUDS[rain])
    return _directions(360 * around + 1j * foot_deg + puffs, colours)


def _directions(angles_deg: Points, colours: NDArray[np.uint8]) -> NDArray[np.void]:
    """Vertices round the horizon by the real part of each angle, and above it by the imaginary part."""
    around_rad, up_rad = np.radians(angles_deg.real), np.radians(angles_deg.imag)
    return still(np.cos(up_rad) * np.exp(1j * around_rad), np.sin(up_rad), colours)


def draw_weather(drawing: Drawing, view: Perspective, wind_mps: complex, rain: bool, clock_s: float) -> None:
    """Draw the streaks of wind and rain.

    `wind_mps` is the air's velocity over the ground. `clock_s` is the viewer's time, not the race's.
    """
    right_mps, up_mps, _ = view.axes @ (wind_mps.real, wind_mps.imag, 0)
    across = complex(right_mps, -up_mps)
    if strength := ramp(abs(across), _BREEZE_MPS, _GALE_MPS) * ramp(view.width_m, 400, 150):
        starts, age = _lives(view.frame, _GUSTS, clock_s / _GUST_S)
        along, way = _ALONG + 2 * age - 1.5, across / abs(across)
        path = starts + way * _GUST * (along + 0.035j * np.sin(7 * along))
        _draw_trails(
            drawing, path, 1.8j * way, 130 * strength * np.sin(np.pi * age) * np.sin(np.pi * _ALONG**2)
        )
    if rain:
        starts, age = _lives(view.frame, _SEEDS.shape[1], clock_s / _DROP_S)
        path = starts + (0.1 + 0.04 * right_mps + 0.95j) * _DROP * (3 * age + [0, 1])
        _draw_trails(drawing, path, 1.3, 170 * np.sin(np.pi * age) * [0, 1])


def _lives(frame: Box, count: int, lives: float) -> tuple[Points, Floats]:
    """Columns of where each streak was born, and its age from 0 to 1."""
    across, down, phase = _SEEDS[:, :count, None]
    life, age = np.divmod(lives + phase, 1)
    return (across + 0.382 * life) % 1 * frame.width + 1j * ((down + 0.271 * life) % 1) * frame.height, age


def _draw_trails(drawing: Drawing, paths: Points, side: complex, opacity: Floats) -> None:
    """White along each row of points, fading to nothing on either side."""
    clear = np.zeros((len(paths), 1))
    joined = np.hstack([paths[:, :1], paths, paths[:, -1:]]).ravel()  # by pieces with no width
    widths = np.hstack([clear, np.ones(paths.shape), clear]).reshape(-1, 1) * [-1, 0, 1]
    colours = np.full((*widths.shape, 4), 255, np.uint8)
    colours[..., 3] = np.hstack([clear, opacity, clear]).reshape(-1, 1) * [0, 1, 0]
    drawing.ribbon(joined[:, None] + side * widths, colours)
