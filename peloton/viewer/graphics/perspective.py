"""From the world to the screen. A place in the world is east, north and up, in metres."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.drawing import Box

_NEAREST_M, _NEAR_SHARE = 0.25, 0.03  # of the distance to the target: nothing nearer is drawn
_HORIZON_M = 42_000.0


def places(ground: ArrayLike, height_m: ArrayLike) -> Floats:
    """Join points of the ground, which are east + i north, and heights into rows of east, north and up."""
    ground = np.asarray(ground)
    joined = np.empty((*ground.shape, 3))
    joined[..., 0], joined[..., 1], joined[..., 2] = ground.real, ground.imag, height_m
    return joined


@dataclass(frozen=True, eq=False)
class Perspective:
    """A view of `target` from `distance_m` away, with a lens that fills the frame with `width_m` there.

    The camera faces `heading_rad`, anticlockwise from the east, and looks down by `pitch_rad`. The target
    appears `drop` points below the middle of the frame.
    """

    frame: Box
    target: Floats
    heading_rad: float
    pitch_rad: float
    distance_m: float
    width_m: float
    drop: float = 0.0

    @cached_property
    def axes(self) -> Floats:
        """The directions that are right, up and ahead in the picture, as rows."""
        facing, (cos, sin) = (
            cmath.rect(1, self.heading_rad),
            (f(self.pitch_rad) for f in (math.cos, math.sin)),
        )
        return places([-1j * facing, sin * facing, cos * facing], [0, cos, -sin])

    @cached_property
    def eye(self) -> Floats:
        """Where the camera is."""
        return np.asarray(self.target - self.distance_m * self.axes[2])

    @property
    def zoom(self) -> float:
        """Points on the screen for each metre at the target."""
        return self.frame.width / self.width_m

    @property
    def focal(self) -> float:
        """Points on the screen for each metre that is one metre away."""
        return self.zoom * self.distance_m

    @property
    def near_m(self) -> float:
        """The least distance at which anything is seen."""
        return max(_NEAREST_M, _NEAR_SHARE * self.distance_m)

    @property
    def far_m(self) -> float:
        """The greatest distance at which anything is seen."""
        return _HORIZON_M + 3 * self.distance_m

    @cached_property
    def matrix(self) -> Floats:
        """OpenGL's projection, for places that are measured from the eye."""
        (right, up, ahead), frame, matrix = self.axes, self.frame, np.zeros((4, 4))
        matrix[0, :3] = 2 * self.focal * right / frame.width
        matrix[1, :3] = 2 * (self.focal * up - self.drop * ahead) / frame.height
        matrix[2, :3], matrix[2, 3], matrix[3, :3] = ahead, -2 * self.near_m, ahead
        return matrix

    @cached_property
    def sides(self) -> Floats:
        """The inward normals of the four planes through the eye and the edges of the frame."""
        across, down, _, ahead = self.matrix[:, :3]
        normals = ahead + np.array([across, -across, down, -down])
        return np.asarray(normals / np.linalg.norm(normals, axis=1, keepdims=True))

    def project(self, world: Floats) -> tuple[Points, Floats]:
        """Find where places appear on the screen, and how far ahead each is. Behind the eye is NaN."""
        right_m, up_m, ahead_m = np.moveaxis((world - self.eye) @ self.axes.T, -1, 0)
        scale = self.focal / np.where(ahead_m > self.near_m, ahead_m, np.nan)
        return self.frame.centre + 1j * self.drop + scale * (right_m - 1j * up_m), ahead_m

    def sees(self, world: Floats, radius_m: ArrayLike = 0.0) -> NDArray[np.bool_]:
        """Tell which balls round places reach into the frame."""
        return np.asarray(((world - self.eye) @ self.sides.T).min(axis=-1) + radius_m > 0)

    def along_the_ground(self, by: complex) -> complex:
        """Turn a move on the screen, near the target, into one on level ground."""
        ahead_m = -by.imag / max(math.sin(self.pitch_rad), 0.3)
        return complex(ahead_m, -by.real) * cmath.rect(1, self.heading_rad) / self.zoom
