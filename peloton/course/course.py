"""The road that a race is run on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.base.geometry import Plane
from peloton.base.text import Routine
from peloton.course.climbs import Climb, measure_climb
from peloton.course.diversion import Diversion, KeptClosure, after_cut
from peloton.course.grid import RoadGrid, grid_of_road
from peloton.course.road import SHORTEST_M, Road
from peloton.course.route import Route
from peloton.course.surroundings import NOTHING, Surroundings
from peloton.maps.heights.ground import Rasters
from peloton.physics.surface import Surface

if TYPE_CHECKING:
    import pandas as pd

    from peloton.maps.roadmap import RoadMap


@dataclass(frozen=True)
class Mark:
    """A sprint or a feed zone: its `name`, and its `distance_m` from the start of the course."""

    name: str
    distance_m: float


@dataclass(frozen=True, eq=False)
class Course:
    """The road of a race, with its climbs, sprints and feed zones. Get one from `Course.load`.

    Attributes
    ----------
    name
        From the file, or else the file's own name.
    climbs, sprints, feeds
        Each in riding order, and once for every lap.
    time_trial
        Whether riders start alone and race the clock.
    one_day
        Whether it is raced as a classic, and not as a stage of a tour.
    notes
        What was mended, dropped or assumed when it was read.
    neutral
        The road from the start line to kilometre zero, which is ridden behind the director's car; or None.
    """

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
    neutral: Road | None = field(default=None, repr=False)

    @classmethod
    def load(
        cls,
        source: FilePath,
        *,
        last_km: float | None = None,
        dem: Rasters = None,
        roadmap: "FilePath | RoadMap | None" = None,
    ) -> "Course":
        """Open a course, and clean its positions and heights.

        Parameters
        ----------
        source
            The name of a bundled course; a track, a profile, a course file or a saved course; or, with
            `roadmap` and `dem`, towns to ride through, as `"Ordino > Pal"`.
        last_km
            Keep at most this many kilometres before the finish.
        dem
            One or more height rasters (GeoTIFF or SRTM), for a track that has no heights of its own.
        roadmap
            An OpenStreetMap extract or a `RoadMap`, which gives real bends, widths and surfaces.

        Raises
        ------
        InputError
            If a file cannot be read, or does not describe a road.
        """
        from peloton.course.load import load_course

        course = load_course(source, Surroundings.of(dem, roadmap))
        return course if last_km is None else course.last_part(last_km * 1000)

    def save(self, path: FilePath) -> None:
        """Write the course to a file.

        Parameters
        ----------
        path
            Its ending picks the format: `.course` opens again as exactly this course, while `.gpx`,
            `.geojson` and `.csv` are for other programs. Add `.gz` to compress it.
        """
        from peloton.course.export import write_course

        write_course(Path(path), self)

    @property
    def distance_m(self) -> float:
        """The length from start to finish, with every lap [m]."""
        return self.route.road.length_m

    @property
    def ascent_m(self) -> float:
        """The sum of all the rises [m]."""
        return float(np.maximum(np.diff(self.route.road.height_m), 0).sum())

    @property
    def warnings(self) -> list[str]:
        """The notes that every command repeats: what was assumed or left out, and not the usual cleaning."""
        return [note for note in self.notes if not isinstance(note, Routine)]

    @property
    def neutral_m(self) -> float:
        """The length of the neutral section, which is no part of `distance_m` [m]."""
        return self.neutral.length_m if self.neutral else 0.0

    @cached_property
    def whole_road(self) -> Road:
        """All the road that is shut for the race. The neutral section lies at negative distances."""
        if not self.neutral:
            return self.route.road
        road = Route((self.neutral, self.route.road)).road
        return replace(road, distance_m=road.distance_m - self.neutral_m, under=None)

    def samples(self) -> "pd.DataFrame":
        """Tabulate the road, with a row about every 10 m from start to finish.

        Returns
        -------
        DataFrame
            - `distance_m`: from the start.
            - `lat`, `lon`: in degrees; NaN for a profile, which has no positions.
            - `height_m`: above the sea.
            - `grade_frac`: the gradient, positive uphill; 0.07 is 7%.
            - `heading_rad`: by the compass, from 0 (north) to 2 pi.
            - `curvature_pm`: 1 over the radius of the racing line [1/m], positive in a right-hand bend.
            - `width_m`: of the road.
            - `surface`: "asphalt", "cobbles" or "gravel".
        """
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
        """The road as tables along the distance, for the engine and the viewer."""
        return grid_of_road(self.route.road)

    @property
    def plane(self) -> Plane:
        """The flat map on which `grid` has its east and north."""
        road = self.route.road
        return Plane(float(road.lat_deg[0]), float(road.lon_deg[0]))

    def last_part(self, length_m: float) -> "Course":
        """Cut a copy of the course to its last `length_m` metres, with the climbs and marks that lie there.

        A course that is no longer than that is returned as it is.
        """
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
        return replace(
            self,
            route=route,
            climbs=climbs,
            sprints=sprints,
            feeds=feeds,
            diversions=diversions,
            neutral=None,
        )

    def with_neutral(self, length_m: float) -> "Course":
        """Make a copy whose first `length_m` metres are a neutral section, before kilometre zero."""
        raced = self.last_part(self.distance_m - length_m)
        return replace(raced, neutral=self.route.road.section(0, length_m))
