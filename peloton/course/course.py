"""The road that a race is run on."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geometry import Plane
from peloton.course.climbs import Climb, measure_climb
from peloton.course.diversion import Diversion, KeptClosure, after_cut
from peloton.course.grid import RoadGrid, grid_of_road
from peloton.course.road import SHORTEST_M
from peloton.course.route import Route
from peloton.course.surroundings import NOTHING, Surroundings
from peloton.maps.heights.ground import File, Rasters
from peloton.physics.surface import Surface

if TYPE_CHECKING:
    import pandas as pd

    from peloton.maps.roadmap import RoadMap


@dataclass(frozen=True)
class Mark:
    """A sprint or a feed zone."""

    name: str
    distance_m: float


@dataclass(frozen=True, eq=False)
class Course:
    """A path along roads, with its climbs, sprints and feed zones. Get one from `Course.load`."""

    name: str
    route: Route = field(repr=False)
    climbs: tuple[Climb, ...] = ()
    sprints: tuple[Mark, ...] = ()
    feeds: tuple[Mark, ...] = ()
    time_trial: bool = False
    notes: tuple[str, ...] = ()
    one_day: bool = False
    surroundings: Surroundings = field(default=NOTHING, repr=False)
    diversions: tuple[Diversion, ...] = field(default=(), repr=False)
    closures: tuple[KeptClosure, ...] = field(default=(), repr=False)

    @classmethod
    def load(
        cls,
        source: File,
        *,
        last_km: float | None = None,
        dem: Rasters = None,
        roadmap: "File | RoadMap | None" = None,
    ) -> "Course":
        """Open a bundled course by its name, or a track, profile, course file or saved course.

        `last_km` keeps at most that many kilometres before the finish. Rasters in `dem` give heights to a
        track that has none. `roadmap` puts it on real roads, and lets `source` be towns: `"Ordino > Pal"`.
        """
        from peloton.course.load import load_course

        course = load_course(source, Surroundings.of(dem, roadmap))
        return course if last_km is None else course.last_part(last_km * 1000)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a saved course (`.course`), or export it as `.gpx`, `.geojson` or `.csv`, gzipped or not."""
        from peloton.course.export import write_course

        write_course(Path(path), self)

    @property
    def distance_m(self) -> float:
        return self.route.road.length_m

    @property
    def ascent_m(self) -> float:
        return float(np.maximum(np.diff(self.route.road.height_m), 0).sum())

    def samples(self) -> "pd.DataFrame":
        """A row every few metres from start to finish. A profile has NaN for its positions."""
        import pandas as pd

        road, grid = self.route.road, self.grid
        names = ("height_m", "grade_frac", "heading_rad", "curvature_pm", "width_m")
        return pd.DataFrame(
            {"distance_m": road.distance_m, "lat": road.lat_deg, "lon": road.lon_deg}
            | {name: getattr(grid, name) for name in names}
            | {"surface": [Surface(code).word for code in road.surface]}
        )

    @cached_property
    def grid(self) -> RoadGrid:
        return grid_of_road(self.route.road)

    @property
    def plane(self) -> Plane:
        """The one on which `grid` has its east and north."""
        road = self.route.road
        return Plane(float(road.lat_deg[0]), float(road.lon_deg[0]))

    def last_part(self, length_m: float) -> "Course":
        if not length_m >= SHORTEST_M:
            raise InputError(
                f"the last km to keep must be {SHORTEST_M / 1000:g} or more, not {length_m / 1000:g}"
            )
        cut_m = self.distance_m - length_m
        if cut_m <= 0:
            return self
        route = replace(self.route, start_m=self.route.start_m + cut_m)
        climbs = tuple(
            replace(climb, start_m=climb.start_m - cut_m, end_m=climb.end_m - cut_m)
            if climb.start_m >= cut_m
            else measure_climb(route.road, 0, climb.end_m - cut_m, climb.name)
            for climb in self.climbs
            if climb.start_m >= cut_m or climb.end_m > cut_m + SHORTEST_M
        )
        sprints, feeds = (
            tuple(Mark(mark.name, mark.distance_m - cut_m) for mark in marks if mark.distance_m > cut_m)
            for marks in (self.sprints, self.feeds)
        )
        diversions = after_cut(self.diversions, cut_m)
        return replace(self, route=route, climbs=climbs, sprints=sprints, feeds=feeds, diversions=diversions)
