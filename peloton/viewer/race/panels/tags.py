"""Labels that ride along in the picture: names from close by, and groups from afar."""

from functools import partial

from peloton.race.recorded.groups import Group
from peloton.viewer import theme
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import WHITE, faded, ramp
from peloton.viewer.graphics.drawing import Box, Drawing
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.panels.parts import draw_jersey
from peloton.viewer.race.panels.situation import chief_groups
from peloton.viewer.race.scene.riders import DOTS_GONE, Placed
from peloton.viewer.widgets import free_box

_NAMES_FROM = 9.0  # the zoom
_GROUPS_BELOW = 3.5
_ALL_NAMED = 6  # in a group this small


def draw_names(
    under: Drawing,
    drawing: Drawing,
    broadcast: Broadcast,
    camera: Camera,
    placed: Placed,
    hovered: int | None,
    taken: list[Box],
) -> None:
    """Label the featured rider, the one under the pointer and those of a small group.

    Each name stands off the road, on the side where there is room.
    """
    marked = camera.zoom < _GROUPS_BELOW and len(broadcast.company) == 1  # his marker has his name
    riders = [None if marked else broadcast.featured, hovered]
    if camera.zoom > _NAMES_FROM and len(broadcast.company) <= _ALL_NAMED:
        riders += broadcast.company.tolist()
    line, moment = broadcast.stage.line, broadcast.moment
    for rider in dict.fromkeys(riders):
        if rider is None or (point := placed.point_of(rider)) is None:
            continue
        name, chosen = theme.short_name(broadcast.recording.riders[rider]), rider == broadcast.featured
        width = min(drawing.width(name, 12, bold=True), 160) + 30
        half_m, left_m = line.half_width_m[line.index(moment.distance_m[rider])], moment.offset_m[rider]
        above, below = (min((half_m - side * left_m) * camera.zoom, 130) + 20 for side in (1, -1))
        spots = [point + 1j * rise for rise in (-above, below, -above - 23, below + 23)]
        if box := free_box(spots, width, 20, taken):
            ink = theme.YELLOW if chosen else faded(WHITE, 0.75)
            start = point + (0.5j * camera.zoom + 2j) * (1 if box.y > point.imag else -1)
            under.stroke(start, box.centre, 1.3, ink)
            drawing.box(box, theme.INK)
            draw_jersey(drawing, broadcast, rider, box.x + 6, box.centre.imag, 10)
            drawing.text(
                box.x + 22, box.centre.imag, name, 12, theme.YELLOW if chosen else WHITE, bold=True, room=160
            )
            drawing.button(box, partial(broadcast.select, rider))


def draw_markers(
    under: Drawing,
    drawing: Drawing,
    broadcast: Broadcast,
    camera: Camera,
    groups: list[Group],
    taken: list[Box],
) -> None:
    """Mark and label the groups in a view from afar.

    `groups` may be a moment old; their markers are put where their riders are now.
    """
    if not (opacity := ramp(camera.zoom, _GROUPS_BELOW, 0.7 * _GROUPS_BELOW)):
        return
    chief = chief_groups(broadcast, groups, 5) if camera.zoom < 2 * DOTS_GONE else groups
    own = broadcast.group
    groups = sorted(groups, key=lambda group: (group is not own, -len(group.riders)))
    heads_m = broadcast.moment.distance_m[[group.riders[0] for group in groups]]
    points = camera.to_screen(broadcast.stage.line.at(heads_m)[0])
    seen = [
        (group, point)
        for group, point, shown in zip(groups, points.tolist(), camera.sees(points, 0), strict=True)
        if shown
    ]
    seen = seen if camera.zoom < 2 * DOTS_GONE else seen[:8]
    solid = ramp(camera.zoom, 2 * DOTS_GONE, DOTS_GONE)
    for group, point in reversed(seen if solid else []):
        taken.append(Box(point.real - 6, point.imag - 6, 12, 12))
        radius = 1.5 * theme.dot_radius(len(group.riders))
        drawing.disc(point, radius + 1.5, faded(theme.INK, solid))
        drawing.disc(point, radius, faded(theme.YELLOW if group is own else WHITE, solid))
    for group, point in (pair for pair in seen if pair[0] in chief):
        size, riders = len(group.riders), broadcast.recording.riders
        text = theme.short_name(riders[group.riders[0]]) if size == 1 else f"{group.title} ({size})"
        text += f"  {theme.gap(group.gap_s)}" * bool(group.gap_s)
        width = min(drawing.width(text, 12, bold=True), 220) + 14
        if box := free_box([point - 34j, point + 34j, point - 58j, point + 58j], width, 20, taken):
            watched = group is own
            ground = faded(theme.YELLOW if watched else theme.INK, opacity)
            under.stroke(point, box.centre, 1.6, ground)
            drawing.box(box, ground)
            ink = faded(theme.INK if watched else WHITE, opacity)
            drawing.label(box.centre, text, 12, ink, room=220)
            drawing.button(box, partial(broadcast.follow, group))
