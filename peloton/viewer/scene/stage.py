"""A course and the country round it, with no race on it yet."""

from dataclasses import dataclass

from peloton.course.course import Course
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.drawing import Drawing, joined
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.scene.centreline import Centreline
from peloton.viewer.scene.countryside import FIELDS_WHOLE_M, Countryside
from peloton.viewer.scene.land import Land
from peloton.viewer.scene.props import PROP, draw_props
from peloton.viewer.scene.road import draw_road, runs_in_view
from peloton.viewer.scene.roadside import Roadside


@dataclass(frozen=True)
class Scenery:
    """Whatever moves on the road is added to `road`."""

    backdrop: Drawing | None
    fields: Drawing
    road: Drawing


class Stage:
    def __init__(self, course: Course, *, wet: bool = False) -> None:
        self.line = Centreline(course)
        self.land = Land(self.line)
        self.roadside = Roadside(course, self.line)
        self._countryside, self._wet = Countryside(self.line, self.land), wet

    def scenery(self, lettering: Lettering, scale: float, camera: Camera, near_m: float) -> Scenery:
        """Where the course passes a spot more than once, it is drawn as it is at `near_m`."""
        farmed = camera.width_m <= FIELDS_WHOLE_M
        backdrop = None if farmed else Drawing(lettering, scale)
        if backdrop:
            self.land.draw(backdrop, camera)
        fields, road = Drawing(lettering, scale, opaque=farmed), Drawing(lettering, scale)
        growing = self._countryside.draw_fields(fields, camera)
        runs = runs_in_view(self.line, camera, near_m)
        draw_road(road, camera, self.line, runs, self._wet)
        parked = self.roadside.draw_crowds(road, camera, runs)
        draw_props(road, camera, joined([growing, parked], PROP))
        return Scenery(backdrop, fields, road)
