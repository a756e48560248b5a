"""A course and the country round it, with no race on it yet."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.course.course import Course
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.drawing import Drawing, joined
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.countryside import FIELDS_WHOLE_M, Countryside
from peloton.viewer.race.scene.land import Land
from peloton.viewer.race.scene.props import PROP, Kind, draw_props
from peloton.viewer.race.scene.road import draw_road, draw_verges, runs_in_view
from peloton.viewer.race.scene.roadside import Roadside
from peloton.viewer.race.scene.side_roads import SideRoads
from peloton.viewer.race.scene.signs import Signs


@dataclass(frozen=True)
class Look:
    """How the scenery is drawn.

    A `hurried` picture leaves out the grain of the ground, and one that is not `detailed` some trees.
    """

    wet: bool = False
    detailed: bool = True
    hurried: bool = False


@dataclass(frozen=True)
class Scenery:
    """The drawings of one view of a stage.

    Whatever moves on the road is added to `road`, which lies over `ground`.
    """

    backdrop: Drawing | None
    ground: Drawing
    road: Drawing


class Stage:
    """A course and the country round it."""

    def __init__(self, course: Course) -> None:
        self.line = Centreline(course)
        self.land = Land(course, self.line)
        self.streets = (
            SideRoads(course, self.land.bounds)
            if course.surroundings.roadmap and course.route.road.located
            else None
        )
        self.signs = Signs(course, self.line)
        self._roadside = Roadside(course, self.line, self._clearance_m)
        self._countryside = Countryside(self.land, self.streets, self._clearance_m)

    def scenery(
        self, lettering: Lettering, scale: float, camera: Camera, near_m: float, look: Look
    ) -> Scenery:
        """Draw what a camera sees.

        Where the course passes a spot more than once, it is drawn as it is at `near_m`.
        """
        farmed = camera.width_m <= FIELDS_WHOLE_M
        backdrop = None if farmed else Drawing(lettering, scale, opaque=True, clip=camera.frame)
        if backdrop:
            self.land.draw(backdrop, camera)
        ground = Drawing(lettering, scale, opaque=farmed, clip=camera.frame)
        road = Drawing(lettering, scale, clip=camera.frame)
        growing = self._countryside.draw_fields(ground, camera, not look.hurried)
        runs = runs_in_view(self.line, camera, near_m)
        draw_verges(ground, camera, self.line, runs)
        if self.streets:
            self.streets.draw(ground, camera)
        draw_road(ground, road, camera, self.line, runs, look.wet)
        beside = self._roadside.draw_crowds(road, camera, runs)
        standing = joined([growing, beside], PROP)
        if look.hurried:
            standing = standing.compress(standing["kind"] > Kind.TUFT)
        draw_props(ground, road, camera, standing, look.detailed)
        return Scenery(backdrop, ground, road)

    def _clearance_m(self, points: Points) -> Floats:
        clearance_m = self.line.clearance_m(points)
        return np.minimum(clearance_m, self.streets.clearance_m(points)) if self.streets else clearance_m
