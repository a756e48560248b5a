"""Composes each frame: the scene drawn afresh, and over it the panels, which take turns to be redrawn."""

from collections.abc import Callable

import numpy as np

from peloton.race.engine.sight import SIGHT_M
from peloton.race.groups import Group
from peloton.viewer import theme
from peloton.viewer.broadcast import FRAME, Broadcast
from peloton.viewer.graphics.colours import WHITE
from peloton.viewer.graphics.drawing import Box, Drawing
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.graphics.picture import Picture
from peloton.viewer.overlays import overlay_tints
from peloton.viewer.panels.bar import draw_bar, draw_notice
from peloton.viewer.panels.clock import draw_clock
from peloton.viewer.panels.commentary import draw_commentary
from peloton.viewer.panels.dialogs import draw_dialog
from peloton.viewer.panels.inset import draw_inset, inset_box, inset_group
from peloton.viewer.panels.parts import FOOT_HEIGHT
from peloton.viewer.panels.profile import draw_profile, draw_progress
from peloton.viewer.panels.rider_card import draw_rider_card
from peloton.viewer.panels.situation import draw_situation
from peloton.viewer.panels.small_map import draw_map, draw_map_marks
from peloton.viewer.panels.tags import draw_markers, draw_names
from peloton.viewer.panels.team import draw_team
from peloton.viewer.scene import riders
from peloton.viewer.scene.road import widening
from peloton.viewer.scene.sky import draw_sky

Panel = Callable[[Drawing, Broadcast, Box], None]

_FIXED: tuple[Panel, ...] = (draw_profile, draw_map)
_CHANGING: tuple[Panel, ...] = (
    *(draw_clock, draw_commentary, draw_rider_card, draw_bar),
    *(draw_situation, draw_progress, draw_map_marks, draw_team),
)
_ON_TOP: tuple[Panel, ...] = (draw_dialog, draw_notice)


class Screen:
    """`picture` is the last that was composed, and `pointer` is where the mouse is, in points.

    Unless it is `lavish`, riders cast no shadows, which software OpenGL is slow to draw.
    """

    def __init__(self, broadcast: Broadcast, width_px: int, height_px: int, *, lavish: bool = True) -> None:
        self.broadcast, self.lettering, self._lavish = broadcast, Lettering(), lavish
        self.pointer: complex | None = None
        self._turn = 0
        self.resize(width_px, height_px)
        self.compose()

    def resize(self, width_px: int, height_px: int) -> None:
        """Everything grows with the window, as on a television, so a dense display is simply sharper."""
        self._size_px = width_px, height_px
        self.scale = min(width_px / FRAME.width, height_px / FRAME.height)
        self.frame = Box(0, 0, width_px / self.scale, height_px / self.scale)
        self.broadcast.cameraman.frame = self.frame._replace(height=self.frame.height - FOOT_HEIGHT)
        self.broadcast.play(0)
        self._panels: dict[Panel, Drawing] = {}
        self._shown: tuple[object, ...] = ()

    def rider_at(self, point: complex | None) -> int | None:
        reach = max(self.broadcast.cameraman.camera.zoom, 10)
        return None if point is None or self.picture.button_at(point) else self._placed.nearest(point, reach)

    def compose(self) -> Picture:
        broadcast, camera = self.broadcast, self.broadcast.cameraman.camera
        recording, moment, stage = broadcast.recording, broadcast.moment, broadcast.stage
        self._refresh_panels()
        hovered, rain = self.rider_at(self.pointer), bool(broadcast.weather["rain"])
        scenery = stage.scenery(self.lettering, self.scale, camera, broadcast.cameraman.along_m, wet=rain)
        spots = stage.line.at(moment.distance_m - riders.CENTRE_M, moment.offset_m * widening(camera))
        self._placed = placed = riders.place(camera, moment, *spots)
        tints = overlay_tints(broadcast.overlay, recording, moment.frame, broadcast.kits)
        labels, taken = self._drawing(camera.frame), list[Box]()
        draw_sky(labels, camera, broadcast.wind_mps, rain, broadcast.watched_s)
        draw_names(scenery.road, labels, broadcast, camera, placed, hovered, taken)
        draw_markers(scenery.road, labels, broadcast, camera, self._groups, taken)
        stage.roadside.draw_signs(scenery.road, labels, camera, broadcast.cameraman.along_m, taken)
        riders.draw_ring(scenery.road, camera.zoom, placed, hovered, WHITE)
        riders.draw_ring(scenery.road, camera.zoom, placed, broadcast.featured, theme.YELLOW)
        if broadcast.overlay == "sight" and widening(camera) == 1:
            self._draw_sight(scenery.road)
            riders.draw_ellipses(scenery.road, camera.zoom, placed, tints)
        else:
            riders.draw_riders(
                scenery.road, camera.zoom, placed, tints, recording, moment, shadows=self._lavish
            )
        inset = []
        if self._inset:
            inset = [self._drawing(inset_box(broadcast, self.frame))]
            draw_inset(inset[0], broadcast, inset_box(broadcast, self.frame), self._inset, tints)
        panels = [[self._panels[panel] for panel in layer] for layer in (_FIXED, _CHANGING, _ON_TOP)]
        layers = [[scenery.ground], [scenery.road], [labels], inset, *panels]
        self.picture: Picture = Picture(self._size_px, stage.land.colour, scenery.backdrop, layers)
        return self.picture

    def _drawing(self, clip: Box | None = None) -> Drawing:
        return Drawing(self.lettering, self.scale, clip=clip)

    def _refresh_panels(self) -> None:
        """One panel a frame, which is as fast as figures can be read; or all, when something is changed."""
        broadcast = self.broadcast
        if self._shown[:1] != (self.lettering.edition,):
            self._panels.clear()
        shown = (self.lettering.edition, broadcast.revision, broadcast.featured)
        turns = _CHANGING + (draw_dialog,) * bool(broadcast.dialog)
        self._turn += 1
        due = _CHANGING + _ON_TOP if shown != self._shown else (turns[self._turn % len(turns)],)
        for panel in (*(panel for panel in _FIXED if panel not in self._panels), *due):
            self._panels[panel] = self._drawing()
            panel(self._panels[panel], broadcast, self.frame)
        if draw_situation in due:
            self._groups: list[Group] = broadcast.groups
            self._inset = None if broadcast.dialog == "result" else inset_group(broadcast)
        self._shown = shown

    def _draw_sight(self, drawing: Drawing) -> None:
        broadcast, line = self.broadcast, self.broadcast.stage.line
        moment, rider = (
            broadcast.moment,
            broadcast.rider if broadcast.featured is None else broadcast.featured,
        )
        ahead_m, left_m = np.linspace(0, 1, 24)[:, None] ** 2 * SIGHT_M, moment.offset_m[rider]
        half_m = line.half_width_m[line.index(moment.distance_m[rider])]
        across_m = np.clip(left_m + 2 * ahead_m * [-1, 1], -half_m, half_m)
        rails, _ = line.at(moment.distance_m[rider] - riders.CENTRE_M + ahead_m, across_m)
        wheels = riders.wheels_in_sight(moment, rider)
        riders.draw_sight(drawing, broadcast.cameraman.camera.to_screen(rails), self._placed, rider, wheels)
