"""Composes each frame: the scene drawn afresh, and over it the panels, which take turns to be redrawn."""

from collections.abc import Callable
from typing import NamedTuple

from peloton.viewer import theme
from peloton.viewer.graphics.drawing import Box, Button, Drawing, Picture, fit_frame, top_button
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.graphics.opengl import new_painter
from peloton.viewer.profile import FOOT_HEIGHT
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.bar import draw_bar, draw_notice
from peloton.viewer.race.panels.clock import draw_clock
from peloton.viewer.race.panels.commentary import draw_commentary
from peloton.viewer.race.panels.dialogs import draw_dialog
from peloton.viewer.race.panels.inset import Inset
from peloton.viewer.race.panels.odds import draw_odds
from peloton.viewer.race.panels.profile import draw_foot, draw_profile, draw_progress
from peloton.viewer.race.panels.rider_card import draw_rider_card
from peloton.viewer.race.panels.situation import draw_situation
from peloton.viewer.race.panels.small_map import draw_map, draw_map_marks
from peloton.viewer.race.panels.standings import draw_standings
from peloton.viewer.race.panels.tags import Tags
from peloton.viewer.race.panels.team import draw_team
from peloton.viewer.race.render.meshes import Take
from peloton.viewer.race.scene.sky import draw_weather
from peloton.viewer.race.shooting import Crew, Placed

Panel = Callable[[Drawing, Broadcast, Box], None]

_FIXED: tuple[Panel, ...] = (draw_foot, draw_profile, draw_map)
_FOOT: tuple[Panel, ...] = (draw_profile, draw_progress, draw_bar)
_OVER: tuple[Panel, ...] = (
    *(draw_map, draw_map_marks, draw_clock, draw_situation),
    *(draw_commentary, draw_rider_card, draw_team, draw_odds, draw_standings),
)
_ON_TOP: tuple[Panel, ...] = (draw_dialog, draw_notice)
# What is redrawn in each frame, round and round: about as often as it can be read
_TURNS: tuple[tuple[Panel, ...], ...] = (
    *((draw_clock,), (), (draw_progress, draw_bar), ()),
    *((draw_rider_card,), (draw_commentary,), (draw_standings,), ()),
    *((draw_clock,), (), (draw_situation,), (), (draw_map_marks,), (draw_team, draw_odds), _ON_TOP, ()),
)
_CHANGING = tuple(dict.fromkeys(panel for turn in _TURNS for panel in turn))


class Composition(NamedTuple):
    """One whole frame: for each camera, its take and what lies over it."""

    passes: list[tuple[Take, Picture]]
    scale: float


class ScreenPainter:
    """Paints compositions. A window must be open."""

    def __init__(self, lettering: Lettering) -> None:
        from peloton.viewer.race.render.renderer import Renderer  # it loads OpenGL

        self._renderer, self._painter = Renderer(), new_painter(lettering)

    def paint(self, composition: Composition) -> None:
        """Paint one on the surface that is bound."""
        for take, overlay in composition.passes:
            self._renderer.render(take, composition.scale, overlay.size_px[1])
            self._painter.paint(overlay)


class Screen:
    """Composes pictures of a broadcast, and finds what is under the pointer.

    `picture` is the last that was composed, and `pointer` is where the mouse is, in points.

    Unless the broadcast is detailed, the foot of the window is left out while it is unchanged, since
    software OpenGL keeps what it last drew.
    """

    def __init__(self, broadcast: Broadcast, width_px: int, height_px: int) -> None:
        self.broadcast, self.lettering = broadcast, Lettering()
        self.pointer: complex | None = None
        self._turn, self._crew, self._inset = 0, Crew(broadcast), Inset(broadcast)
        self._captions: list[Drawing] = []
        self.resize(width_px, height_px)
        self.compose()
        self._shown: tuple[object, ...] = ()  # so that the next picture is whole too

    def resize(self, width_px: int, height_px: int) -> None:
        """Fit a window of this size. Everything grows with it, so a dense display is simply sharper."""
        self.size_px = width_px, height_px
        self.scale, self.frame = fit_frame(width_px, height_px)
        self.broadcast.follow_camera.frame = self.frame._replace(height=self.frame.height - FOOT_HEIGHT)
        self.broadcast.play(0)
        self._panels: dict[Panel, Drawing] = {}
        self._shown = ()

    def new_painter(self) -> ScreenPainter:
        """Make the painter for this screen's pictures. A window must be open."""
        return ScreenPainter(self.lettering)

    def rider_at(self, point: complex | None) -> int | None:
        """Find the rider under a point, unless a panel covers him."""
        return None if point is None or self.button_at(point) else self.placed.nearest(point)

    def button_at(self, point: complex) -> Button | None:
        """Find the topmost button under a point."""
        return top_button(self._captions, point)

    @property
    def words(self) -> list[str]:
        """All the text on the screen."""
        return [text for drawing in self._captions for text in drawing.words]

    def compose(self, *, patient: bool = False) -> Composition:
        """Compose the picture of the broadcast as it stands. Unless `patient`, fine land may come later."""
        broadcast, crew, inset = self.broadcast, self._crew, self._inset
        redrawn = self._refresh_panels()
        hovered, view = self.rider_at(self.pointer), broadcast.follow_camera.view
        crew.prepare()
        take, placed = crew.shoot(broadcast.follow_camera, hovered, patient=patient)
        self.placed: Placed = placed
        under, labels = (Drawing(self.lettering, self.scale, clip=view.frame) for _ in range(2))
        draw_weather(under, view, broadcast.wind_mps, bool(take.air.wet), broadcast.watched_s)
        tags = Tags(under, labels, broadcast, list(self._covered))
        tags.draw_route(crew.convoy)
        tags.draw_names(placed, hovered)
        tags.draw_ghost()
        tags.draw_groups()
        tags.draw_notices(crew.convoy)
        tags.draw_lines()
        tags.draw_towns()
        passes, framed = [(take, [[under, labels]])], Drawing(self.lettering, self.scale)
        if inset.group:
            inset.aim(inset.group)
            take, placed = crew.shoot(inset.camera, None, patient=patient)
            inset.draw(framed, inset.group, placed)
            passes.append((take, []))
        foot, over, on_top = ([self._panels[panel] for panel in layer] for layer in (_FOOT, _OVER, _ON_TOP))
        self._captions = [labels, framed, *over, self._panels[draw_foot], *foot, *on_top]
        passes[-1][1].extend([[framed, *over], on_top])
        if broadcast.detailed or draw_bar in redrawn:
            passes[-1][1].extend([[self._panels[draw_foot]], foot])
        pictures = [(take, Picture(self.size_px, theme.INK, None, layers)) for take, layers in passes]
        self.picture: Composition = Composition(pictures, self.scale)
        return self.picture

    def _refresh_panels(self) -> tuple[Panel, ...]:
        """Redraw those whose turn it is, or all when something is changed."""
        broadcast = self.broadcast
        if self._shown[:1] != (self.lettering.edition,):
            self._panels.clear()
        shown = (self.lettering.edition, broadcast.revision, broadcast.featured, broadcast.follow_camera.cuts)
        self._turn = (self._turn + 1) % len(_TURNS)
        due = _CHANGING if shown != self._shown else _TURNS[self._turn]
        for panel in (*(panel for panel in _FIXED if panel not in self._panels), *due):
            self._panels[panel] = Drawing(self.lettering, self.scale, opaque=panel is draw_foot)
            panel(self._panels[panel], broadcast, self.frame)
        if draw_situation in due:
            self._covered = [box for panel in (draw_foot, *_OVER) for box in self._panels[panel].plates]
            self._inset.choose(self.frame, self._covered)
            self._covered += [self._inset.box] if self._inset.group else []
        self._shown = shown
        return due
