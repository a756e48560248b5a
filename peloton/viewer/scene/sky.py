"""Wind and rain, as streaks that drift across the picture."""

import numpy as np

from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import ramp
from peloton.viewer.graphics.drawing import Drawing

_SEEDS = np.random.default_rng(3).random((3, 70))
_GUSTS, _LIFE_S = 22, 1.6
_BREEZE_MPS, _GALE_MPS = 4.0, 9.0


def draw_sky(drawing: Drawing, camera: Camera, wind_mps: complex, rain: bool, clock_s: float) -> None:
    """`wind_mps` is the air's velocity over the ground. `clock_s` is the viewer's time, not the race's."""
    if strength := ramp(abs(wind_mps), _BREEZE_MPS, _GALE_MPS) * ramp(camera.width_m, 400, 150):
        toward = wind_mps / abs(wind_mps) * camera.turn
        _draw_streaks(drawing, camera, _GUSTS, toward, 110, clock_s / _LIFE_S, 150 * strength)
    if rain:
        _draw_streaks(drawing, camera, _SEEDS.shape[1], 0.3 + 0.95j, 26, 4 * clock_s, 170)


def _draw_streaks(
    drawing: Drawing, camera: Camera, count: int, toward: complex, length: float, lives: float, opacity: float
) -> None:
    across, down, phase = _SEEDS[:, :count]
    life, age = np.divmod(lives + phase, 1)
    starts = (across + 0.382 * life) % 1 * camera.frame.width + 1j * (
        (down + 0.271 * life) % 1
    ) * camera.frame.height
    spindle = np.array([-length, 1.3j, -1.3j, 1.3j, -1.3j, 0.25 * length])
    colours = np.full((count, 6, 4), 255, np.uint8)
    colours[..., 3] = (opacity * np.sin(np.pi * age))[:, None] * [0, 1, 1, 1, 1, 0.3]
    drawing.triangles(starts[:, None] + toward * (2.5 * length * (age[:, None] - 0.5) + spindle), colours)
