"""Wind and rain, as streaks that drift across the picture."""

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import ramp
from peloton.viewer.graphics.drawing import Drawing

_SEEDS = np.random.default_rng(3).random((3, 70))
_GUSTS, _GUST_S, _GUST = 9, 1.8, 150.0  # how many, how long each lasts, and its length in points
_DROP_S, _DROP = 0.25, 24.0
_BREEZE_MPS, _GALE_MPS = 4.0, 8.0
_ALONG = np.linspace(0, 1, 8)


def draw_sky(drawing: Drawing, camera: Camera, wind_mps: complex, rain: bool, clock_s: float) -> None:
    """Draw the streaks of wind and rain.

    `wind_mps` is the air's velocity over the ground. `clock_s` is the viewer's time, not the race's.
    """
    if strength := ramp(abs(wind_mps), _BREEZE_MPS, _GALE_MPS) * ramp(camera.width_m, 400, 150):
        starts, age = _lives(camera, _GUSTS, clock_s / _GUST_S)
        along = _ALONG + 2 * age - 1.5
        path = starts + wind_mps / abs(wind_mps) * camera.turn * _GUST * (along + 0.035j * np.sin(7 * along))
        side = 1j * wind_mps / abs(wind_mps) * camera.turn * 1.8
        _draw_trails(drawing, path, side, 170 * strength * np.sin(np.pi * age) * np.sin(np.pi * _ALONG**2))
    if rain:
        starts, age = _lives(camera, _SEEDS.shape[1], clock_s / _DROP_S)
        path = starts + (0.3 + 0.95j) * _DROP * (3 * age + [0, 1])
        _draw_trails(drawing, path, 1.3, 200 * np.sin(np.pi * age) * [0, 1])


def _lives(camera: Camera, count: int, lives: float) -> tuple[Points, Floats]:
    """Columns of where each streak was born, and its age from 0 to 1."""
    across, down, phase = _SEEDS[:, :count, None]
    life, age = np.divmod(lives + phase, 1)
    frame = camera.frame
    return (across + 0.382 * life) % 1 * frame.width + 1j * ((down + 0.271 * life) % 1) * frame.height, age


def _draw_trails(drawing: Drawing, paths: Points, side: complex, opacity: Floats) -> None:
    """White along each row of points, fading to nothing on either side."""
    clear = np.zeros((len(paths), 1))
    joined = np.hstack([paths[:, :1], paths, paths[:, -1:]]).ravel()  # by pieces with no width
    widths = np.hstack([clear, np.ones(paths.shape), clear]).reshape(-1, 1) * [-1, 0, 1]
    colours = np.full((*widths.shape, 4), 255, np.uint8)
    colours[..., 3] = np.hstack([clear, opacity, clear]).reshape(-1, 1) * [0, 1, 0]
    drawing.ribbon(joined[:, None] + side * widths, colours)
