"""Labels that ride along in the picture: names from close by; groups, landmarks and the route from afar."""

import cmath
from collections.abc import Callable
from functools import partial

import numpy as np

from peloton.base.arrays import Floats, runs
from peloton.race.recorded.groups import sprinters
from peloton.viewer import theme
from peloton.viewer.graphics.colours import WHITE, Colour, faded, ramp
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.cyclists.figures import SPECKS_GONE
from peloton.viewer.race.cyclists.riders import CENTRE_M, HEAD_M
from peloton.viewer.race.overlays import is_pulling
from peloton.viewer.race.panels.parts import draw_jersey
from peloton.viewer.race.panels.situation import chief_groups
from peloton.viewer.race.scene.convoy import DETOUR, Convoy
from peloton.viewer.race.shooting import Placed
from peloton.viewer.widgets import free_box

_NAMES_FROM, _GROUPS_BELOW = 9.0, 3.5  # zooms
_ALL_NAMED, _SPRINTERS_NAMED = 4, 4  # riders in a group this small; and in a sprint
_RISES = (-20j, -43j, -66j, -89j)  # where a label may stand, from what it labels
_LONGEST_STALK = 320.0
_LANDMARKS_FROM_M, _TOWNS_FROM_M, _ROUTE_FROM_M = 250.0, 700.0, (1800.0, 3600.0)  # widths of view
_NOTICES_M = 60.0
_MOST_TOWNS, _ROUTE_POINTS = 10, 900
_IN_SIGHT = 3.0  # times the camera's distance: nothing further off is labelled


class Tags:
    """Draws the labels of one frame. They keep clear of each other, and of the boxes that are `taken`.

    Their stalks and the route go on the drawing `under` them.
    """

    def __init__(self, under: Drawing, drawing: Drawing, broadcast: Broadcast, taken: list[Box]) -> None:
        self._under, self._drawing, self._broadcast, self._taken = under, drawing, broadcast, taken
        self._view, self._line = broadcast.follow_camera.view, broadcast.stage.line

    def draw_names(self, placed: Placed, hovered: int | None) -> None:
        """Name the featured rider, the one under the pointer, and those whom a commentator would."""
        broadcast, drawing, recording = self._broadcast, self._drawing, self._broadcast.recording
        marked = self._view.zoom < _GROUPS_BELOW and len(broadcast.company) == 1  # his marker has his name
        riders = dict.fromkeys([None if marked else broadcast.featured, hovered], "")
        for rider, note in (riders | (self._protagonists() if self._view.zoom > _NAMES_FROM else {})).items():
            if (
                rider is None
                or (at := placed.find(rider)) is None
                or not self._view.frame.holds(placed.points[at])
            ):
                continue
            name, chosen = theme.short_name(recording.riders[rider]), rider == broadcast.featured
            width = (
                min(drawing.width(name, 12, bold=True), 160) + 30 + (drawing.width(note, 11) + 6) * bool(note)
            )
            head = placed.heads[at] - 1j * min(0.1 * placed.zooms[at], 8)
            ink = theme.YELLOW if chosen else faded(WHITE, 0.8)
            if box := self._stand(head, width, ink, self._off_the_road(rider, head, width)):
                drawing.box(box, theme.PANEL)
                draw_jersey(drawing, broadcast, rider, box.x + 6, box.centre.imag, 10)
                drawing.text(
                    box.x + 22,
                    box.centre.imag,
                    name,
                    12,
                    theme.YELLOW if chosen else WHITE,
                    bold=True,
                    room=160,
                )
                drawing.text(box.right - 7, box.centre.imag, note, 11, theme.SOFT, align=RIGHT)
                drawing.button(box, partial(broadcast.select, rider))

    def draw_ghost(self) -> None:
        """Label the ghost, if there is one."""
        if ghost := self._broadcast.sighting:
            along_m = ghost.distance_m - CENTRE_M
            place = self._line.place([along_m], self._line.gutter_m(along_m), HEAD_M)
            for _, point in self._seen(place):
                self._flag(point, "Ghost", theme.GHOST, self._broadcast.follow_ghost)

    def draw_groups(self) -> None:
        """Mark and label the groups in a view from afar, where their first riders are now."""
        broadcast, drawing, zoom = self._broadcast, self._drawing, self._view.zoom
        if zoom > _GROUPS_BELOW:
            return
        own, chief = broadcast.group, chief_groups(broadcast, broadcast.groups, 5)
        groups = sorted(broadcast.groups, key=lambda group: (group is not own, -len(group.riders)))
        heads_m = broadcast.moment.distance_m[[group.riders[0] for group in groups]]
        seen = [(groups[at], point) for at, point in self._seen(self._line.place(heads_m, 0, HEAD_M))]
        solid = ramp(zoom, 4 * SPECKS_GONE, 2 * SPECKS_GONE)
        for group, point in reversed(seen if solid else []):
            radius = 1.5 * theme.dot_radius(len(group.riders))
            drawing.disc(point, radius + 1.5, faded(theme.INK, solid))
            drawing.disc(point, radius, faded(theme.YELLOW if group is own else WHITE, solid))
        for group, point in (pair for pair in seen if pair[0] in chief):
            size, riders = len(group.riders), broadcast.recording.riders
            text = theme.short_name(riders[group.riders[0]]) if size == 1 else f"{group.title} ({size})"
            text += f"  {theme.gap(group.gap_s)}" * bool(group.gap_s)
            self._flag(
                point - 8j,
                text,
                theme.YELLOW if group is own else theme.INK,
                partial(broadcast.follow, group),
            )

    def draw_route(self, convoy: Convoy) -> None:
        """Draw what a detour gives up; and the course itself, in a view too wide to show its road."""
        view, line = self._view, self._line
        if opacity := ramp(view.width_m, *_ROUTE_FROM_M):
            reach_m, here_m = _IN_SIGHT * view.width_m, self._broadcast.follow_camera.along_m
            step_m = 2.0 ** np.ceil(np.log2(min(2 * reach_m, line.length_m) / _ROUTE_POINTS))
            along_m = np.arange((here_m - reach_m) // step_m, (here_m + reach_m) / step_m) * step_m
            self._path(
                line.place(np.unique(along_m.clip(0, line.length_m))), 2.5, faded(WHITE, 0.9 * opacity)
            )
        for one in convoy.detours(self._broadcast.moment) if view.width_m > _LANDMARKS_FROM_M / 2 else ():
            self._path(one.given_up, 2.5, faded(theme.RED, 0.75))
            self._path(one.new, 2, DETOUR)

    def draw_notices(self, convoy: Convoy) -> None:
        """Label closed roads and detours. One that is just out of the picture is labelled at its edge."""
        view, room = self._view, self._view.frame.inset(70, 170)
        for place, text, colour in convoy.notices(self._broadcast.moment):
            point = complex(view.project(place)[0])
            if np.linalg.norm(place - view.target) < max(view.width_m, _NOTICES_M) and np.isfinite(point):
                x, y = min(max(point.real, room.x), room.right), min(max(point.imag, room.y), room.bottom)
                self._flag(complex(x, y), text, colour)

    def draw_lines(self) -> None:
        """Label the start, the finish, summits and sprints from afar, but not those of other laps."""
        view, signs = self._view, self._broadcast.stage.signs
        for at, point in self._seen(signs.tops) if view.width_m > _LANDMARKS_FROM_M else ():
            sign = signs.signs[at]
            this_lap = abs(sign.distance_m - self._broadcast.follow_camera.along_m) < _IN_SIGHT * view.width_m
            if sign.reach_m > view.width_m and (this_lap or sign.text in ("START", "FINISH")):
                self._flag(point, sign.text, sign.colour)

    def draw_towns(self) -> None:
        """Name the largest towns in view from afar, and credit the map, if there is one."""
        view, stage, drawing = self._view, self._broadcast.stage, self._drawing
        if stage.streets is None:
            return
        drawing.text(view.frame.right - 14, view.frame.bottom - 5, theme.MAP_CREDIT, 9, align=RIGHT)
        for at, point in self._seen(stage.towns)[: _MOST_TOWNS * (view.width_m > _TOWNS_FROM_M)]:
            name = stage.streets.town_names[at]
            if free_box([point], min(drawing.width(name, 12, bold=True), 200) + 8, 18, self._taken):
                for shift, ink in ((1 + 1j, faded(theme.INK, 0.8)), (0, WHITE)):
                    drawing.label(point + shift, name, 12, ink, room=200)

    def _protagonists(self) -> dict[int | None, str]:
        """The sprinters in a sprint, all of a small group, and the man who pulls, with what he is doing."""
        broadcast, recording, moment = self._broadcast, self._broadcast.recording, self._broadcast.moment
        company = broadcast.company[np.argsort(-moment.distance_m[broadcast.company])]
        named = (
            company.tolist()
            if len(company) <= _ALL_NAMED
            else sprinters(recording, moment, company)[:_SPRINTERS_NAMED]
        )
        notes: dict[int | None, str] = dict.fromkeys(named, "")
        task = recording.tasks[recording.channels["task"][moment.frame, company[0]]]
        if len(company) > 1 and is_pulling(task):
            notes[int(company[0])] = "leads out" if task == "lead_out" else "pulls"
        return notes

    def _seen(self, world: Floats) -> list[tuple[int, complex]]:
        """The places that are in the picture and not far beyond its subject, by number, with their points."""
        view = self._view
        points, ahead_m = view.project(world)
        shown = np.flatnonzero(
            view.sees(world) & (ahead_m > view.near_m) & (ahead_m < _IN_SIGHT * view.distance_m)
        )
        return [*zip(shown.tolist(), points[shown].tolist(), strict=True)]

    def _path(self, world: Floats, width: float, colour: Colour) -> None:
        points, ahead_m = self._view.project(world)
        near = (
            self._view.sees(world, 0.1 * ahead_m)
            & np.isfinite(points)
            & (ahead_m < _IN_SIGHT * self._view.distance_m)
        )
        for first, end in runs(near):
            if end - first > 1:
                self._under.line(points[first:end], width, colour)

    def _off_the_road(self, rider: int, head: complex, width: float) -> complex:
        """Seen from the air, a name stands beyond the far edge of the road, where it hides no rider."""
        if not self._broadcast.follow_camera.angle.airborne:
            return head
        line, along_m = self._line, float(self._broadcast.moment.distance_m[rider]) - CENTRE_M
        at = line.index(along_m)
        left_is_far = (1j * line.ahead[at] / cmath.rect(1, self._view.heading_rad)).real
        side = 1 if left_is_far + 0.1 * self._broadcast.moment.offset_m[rider] > -0.1 else -1
        edge, beyond = self._view.project(
            line.place([along_m] * 2, side * (line.half_width_m[at] + np.array([0, 1])), HEAD_M)
        )[0]
        spot = complex(edge + width / 2 * np.cos(np.angle(beyond - edge)))
        return spot if abs(spot - head) < _LONGEST_STALK else head

    def _stand(self, point: complex, width: float, ink: Colour, above: complex | None = None) -> Box | None:
        """Take room for a label above a point, or above another, and draw its stalk to the first."""
        if box := free_box([(above or point) + rise for rise in _RISES], width, 20, self._taken):
            foot = complex(min(max(point.real, box.x), box.right), min(max(point.imag, box.y), box.bottom))
            self._under.stroke(point, foot, 1.3, ink)
        return box

    def _flag(
        self, point: complex, text: str, colour: Colour, press: Callable[[], object] | None = None
    ) -> None:
        if box := self._stand(point, min(self._drawing.width(text, 12, bold=True), 220) + 14, colour):
            self._drawing.box(box, colour)
            self._drawing.label(box.centre, text, 12, theme.ink_on(colour), room=220)
            if press:
                self._drawing.button(box, press)
