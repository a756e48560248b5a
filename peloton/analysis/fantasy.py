"""A fantasy game's table of points."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from dataclasses import field as default
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.formats.racing.points_tables import BREAK, read_scale

Points = str | os.PathLike[str] | Mapping[Any, float]

_MOST_POINTS, _LAST_PLACE = 1e9, 9999


@dataclass(frozen=True)
class Scale:
    """Points by place on a `stage`, where one key may be `break`, and by place `overall`."""

    stage: Mapping[int | str, float]
    overall: Mapping[int, float] = default(default_factory=dict)
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for place, points in (*self.stage.items(), *self.overall.items()):
            if place != BREAK and place not in range(1, _LAST_PLACE + 1):
                raise InputError(f"points are for a place from 1, or for the `break`, not for {place!r:.30}")
            require_range(f"the points for rank {place}", points, -_MOST_POINTS, _MOST_POINTS)

    @classmethod
    def of(cls, points: Points) -> "Scale":
        """Take a scale from a CSV file, or from points by place."""
        if isinstance(points, Mapping):
            return cls(points)
        stage, overall, notes = read_scale(Path(points))
        return cls(stage, overall, tuple(notes))

    def for_stage(self, rank: Floats, in_break: NDArray[np.bool_] | bool) -> Floats:
        """Give the points for these places, which are NaN for riders with none, and for making the break."""
        return np.asarray(_by_place(self.stage, rank) + self.stage.get(BREAK, 0.0) * in_break)

    def for_overall(self, rank: Floats) -> Floats:
        """Give the points for these places overall."""
        return _by_place(self.overall, rank)


def _by_place(scale: Mapping[Any, float], rank: Floats) -> Floats:
    places = np.nan_to_num(rank).astype(int)
    return np.asarray(np.array([scale.get(place, 0.0) for place in range(places.max() + 1)], float)[places])
