"""From the ground to the screen. A point on the ground is east − i north in metres, so both have y down."""

import cmath
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Points
from peloton.viewer.graphics.drawing import Box

Place = TypeVar("Place", complex, Points)


@dataclass(frozen=True)
class Camera:
    """A view of the ground from straight above.

    `focus` appears at `anchor`, and `width_m` fills the frame. At an angle of 0, north is up.
    """

    frame: Box
    anchor: complex
    focus: complex
    width_m: float
    angle_rad: float = 0.0

    @cached_property
    def zoom(self) -> float:
        """Points on the screen for each metre."""
        return self.frame.width / self.width_m

    @cached_property
    def turn(self) -> complex:
        """The factor that turns a direction on the ground into that direction on the screen."""
        return cmath.rect(1, -self.angle_rad)

    def to_screen(self, ground: Place) -> Place:
        """Find where points of the ground appear on the screen."""
        return (ground - self.focus) * (self.turn * self.zoom) + self.anchor

    def to_ground(self, screen: Place) -> Place:
        """Find the ground under points of the screen."""
        return (screen - self.anchor) / (self.turn * self.zoom) + self.focus

    def sees(self, screen: Points, margin: ArrayLike) -> NDArray[np.bool_]:
        """Tell which points of the screen lie within a margin of the frame."""
        off = screen - self.frame.centre
        beyond = np.maximum(np.abs(off.real) - self.frame.width / 2, np.abs(off.imag) - self.frame.height / 2)
        return np.asarray(np.less(beyond, margin))
