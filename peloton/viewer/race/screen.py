"""Composes each frame: the scene drawn afresh, and over it the panels, which take turns to be redrawn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from peloton.engine.params.catalogue import usual_params
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE
from peloton.viewer.graphics.drawing import Box, Button, Drawing, Picture, fit_frame, top_button
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.graphics.opengl import new_painter
from peloton.viewer.profile import FOOT_HEIGHT
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.overlays import overlay_tints
from peloton.viewer.race.panels.bar import draw_bar, draw_notice
from peloton.viewer.race.panels.clock import draw_clock
from peloton.viewer.race.panels.commentary import draw_commentary
from peloton.viewer.race.panels.dialogs import draw_dialog
from peloton.viewer.race.panels.ghost import draw_ghost
from peloton.viewer.race.panels.inset import draw_inset, inset_box, inset_group
from peloton.viewer.race.panels.odds import draw_odds
from peloton.viewer.race.panels.profile import draw_foot, draw_profile, draw_progress
from peloton.viewer.race.panels.rider_card import draw_rider_card
from peloton.viewer.race.panels.situation import draw_situation
from peloton.viewer.race.panels.small_map import draw_map, draw_map_marks
from peloton.viewer.race.panels.tags import draw_markers, draw_names
from peloton.viewer.race.panels.team import draw_team
from peloton.viewer.race.scene import riders
from peloton.viewer.race.scene.convoy import Convoy
from peloton.viewer.race.scene.figures import figure_sheet
from peloton.viewer.race.scene.road import widening
from peloton.viewer.race.scene.sky import draw_sky
from peloton.viewer.race.scene.stage import Look

Panel = Callable[[Drawing, Broadcast, Box], None]

_FIXED: tuple[Panel, ...] = (draw_foot, draw_profile, draw_map)
_FOOT: tuple[Panel, ...] = (draw_profile, draw_progress, draw_bar)
_OVER: tuple[Panel, ...] = (
    *(draw_map, draw_map_marks, draw_clock, draw_situation),
    *(draw_commentary, draw_rider_card, draw_team, draw_odds),
)
_ON_TOP: tuple[Panel, ...] = (draw_dialog, draw_notice)
# What is redrawn in each frame, round and round: about as often as it can be read
_TURNS: tuple[tuple[Panel, ...], ...] = (
    *((draw_clock,), (), (draw_progress, draw_bar), (), (draw_rider_card,), (draw_commentary,), (), ()),
    *((draw_clock,), (), (draw_situation,), (), (draw_map_marks,), (draw_team, draw_odds), _ON_TOP, ()),
)
_CHANGING = tuple(dict.fromkeys(panel for turn in _TURNS for panel in turn))
_HURRIED = 12.0  # the rate above which furrows and flowers would only flicker


class Screen:
    """Composes pictures of a broadcast, and finds what is under the pointer.

    `picture` is the last that was composed, and `pointer` is where the mouse is, in points.

    Software OpenGL is given pictures that are not `detailed`. They have fewer trees and no riders' shadows,
    and leave out the foot of the window while it is unchanged, since software keeps what it last drew.
    """

    def __init__(self, broadcast: Broadcast, width_px: int, height_px: int, *, detailed: bool = True) -> None:
        self.broadcast, self.lettering, self._detailed = broadcast, Lettering(), detailed
        self.pointer: complex | None = None
        self._turn = 0
        self._convoy = Convoy(broadcast.recording, broadcast.stage.line, broadcast.kits)
        self._captions: list[Drawing] = []
        self.resize(width_px, height_px)
        self.compose()

    def resize(self, width_px: int, height_px: int) -> None:
        """Fit a window of this size. Everything grows with it, so a dense display is simply sharper."""
        self._size_px = width_px, height_px
        self.scale, self.frame = fit_frame(width_px, height_px)
        self.broadcast.follow_camera.frame = self.frame._replace(height=self.frame.height - FOOT_HEIGHT)
        self.broadcast.play(0)
        self._panels: dict[Panel, Drawing] = {}
        self._shown: tuple[object, ...] = ()

    def new_painter(self) -> Any:
        """Make the `Painter` for this screen's pictures. A window must be open."""
        return new_painter(self.lettering, figure_sheet(), self.broadcast.stage.land.image)

    def rider_at(self, point: complex | None) -> int | None:
        """Find the rider under a point, unless a panel covers him."""
        reach = max(self.broadcast.follow_camera.camera.zoom, 10)
        return None if point is None or self.button_at(point) else self._placed.nearest(point, reach)

    def button_at(self, point: complex) -> Button | None:
        """Find the topmost button under a point."""
        return top_button(self._captions, point)

    @property
    def words(self) -> list[str]:
        """All the text on the screen."""
        return [text for drawing in self._captions for text in drawing.words]

    def compose(self) -> Picture:
        """Compose the picture of the broadcast as it stands."""
        broadcast, camera = self.broadcast, self.broadcast.follow_camera.camera
        recording, moment, stage = broadcast.recording, broadcast.moment, broadcast.stage
        redrawn = self._refresh_panels()
        hovered, rain = self.rider_at(self.pointer), bool(broadcast.weather["rain"])
        look = Look(
            wet=rain, detailed=self._detailed, hurried=not broadcast.paused and broadcast.pace > _HURRIED
        )
        scenery = stage.scenery(self.lettering, self.scale, camera, broadcast.follow_camera.along_m, look)
        spots = stage.line.at(moment.distance_m - riders.CENTRE_M, moment.offset_m * widening(camera))
        self._placed = placed = riders.place(camera, moment, *spots)
        tints = overlay_tints(broadcast.overlay, recording, moment.frame, broadcast.kits)
        labels, taken = Drawing(self.lettering, self.scale, clip=camera.frame), list(self._covered)
        draw_sky(scenery.road, camera, broadcast.wind_mps, rain, broadcast.watched_s)
        stage.signs.draw(scenery.road, labels, camera, broadcast.follow_camera.along_m, taken)
        draw_names(scenery.road, labels, broadcast, camera, placed, hovered, taken)
        draw_ghost(scenery.road, labels, broadcast, camera, taken)
        draw_markers(scenery.road, labels, broadcast, camera, broadcast.groups, taken)
        if self._convoy.recording is not recording:
            self._convoy = Convoy(recording, stage.line, broadcast.kits)
        self._convoy.draw(scenery.road, labels, camera, moment, taken)
        if stage.streets:
            stage.streets.draw_names(labels, camera, taken)
        riders.draw_ring(scenery.road, camera.zoom, placed, hovered, WHITE)
        riders.draw_ring(scenery.road, camera.zoom, placed, broadcast.featured, theme.YELLOW)
        if broadcast.overlay == "sight" and widening(camera) == 1:
            self._draw_sight(scenery.road)
            riders.draw_ellipses(scenery.road, camera.zoom, placed, tints)
        else:
            riders.draw_riders(
                scenery.road, camera.zoom, placed, tints, recording, moment, shadows=self._detailed
            )
        if self._inset:
            draw_inset(labels, broadcast, inset_box(broadcast, self.frame), self._inset, tints)
        foot, over, on_top = ([self._panels[panel] for panel in layer] for layer in (_FOOT, _OVER, _ON_TOP))
        layers = [[scenery.ground], [scenery.road], [labels, *over], on_top]
        self._captions = [labels, *over, self._panels[draw_foot], *foot, *on_top]
        if self._detailed or draw_bar in redrawn:
            layers += [[self._panels[draw_foot]], foot]
        self.picture: Picture = Picture(self._size_px, stage.land.colour, scenery.backdrop, layers)
        return self.picture

    def _refresh_panels(self) -> tuple[Panel, ...]:
        """Redraw those whose turn it is, or all when something is changed."""
        broadcast = self.broadcast
        if self._shown[:1] != (self.lettering.edition,):
            self._panels.clear()
        shown = (self.lettering.edition, broadcast.revision, broadcast.featured)
        self._turn = (self._turn + 1) % len(_TURNS)
        due = _CHANGING if shown != self._shown else _TURNS[self._turn]
        for panel in (*(panel for panel in _FIXED if panel not in self._panels), *due):
            self._panels[panel] = Drawing(self.lettering, self.scale, opaque=panel is draw_foot)
            panel(self._panels[panel], broadcast, self.frame)
        if draw_situation in due:
            self._inset = None if broadcast.dialog == "result" else inset_group(broadcast)
            self._covered = [box for panel in (draw_foot, *_OVER) for box in self._panels[panel].plates]
            self._covered += [inset_box(broadcast, self.frame)] if self._inset else []
        self._shown = shown
        return due

    def _draw_sight(self, drawing: Drawing) -> None:
        broadcast, line = self.broadcast, self.broadcast.stage.line
        rider = broadcast.rider if broadcast.featured is None else broadcast.featured
        moment, ahead_m = broadcast.moment, np.linspace(0, 1, 24)[:, None] ** 2 * usual_params().sight.ahead_m
        half_m = line.half_width_m[line.index(moment.distance_m[rider])]
        across_m = np.clip(moment.offset_m[rider] + 2 * ahead_m * [-1, 1], -half_m, half_m)
        rails, _ = line.at(moment.distance_m[rider] - riders.CENTRE_M + ahead_m, across_m)
        wheels = riders.wheels_in_sight(moment, rider)
        riders.draw_sight(
            drawing, broadcast.follow_camera.camera.to_screen(rails), self._placed, rider, wheels
        )
