"""The card that says how a recorded ride is doing among the racers."""

from peloton.base.text import KMH_PER_MPS
from peloton.viewer import theme
from peloton.viewer.graphics.drawing import RIGHT, Box, Drawing
from peloton.viewer.race.broadcast import Broadcast, Sighting
from peloton.viewer.race.panels.parts import CARD_HEAD


def draw_ghost_card(drawing: Drawing, broadcast: Broadcast, ghost: Sighting, box: Box) -> None:
    """Draw the ghost's gap, speed and distance to go in a box."""
    left_km = (broadcast.recording.course.distance_m - ghost.distance_m) / 1000
    drawing.plate(box, theme.PANEL)
    drawing.button(box, broadcast.follow_ghost)
    drawing.box(box._replace(height=CARD_HEAD), theme.GHOST)
    if broadcast.subject == "ghost":
        drawing.box(Box(box.x, box.bottom - 2, box.width, 2), theme.YELLOW)
    y = box.y + CARD_HEAD / 2
    drawing.text(box.x + 7, y, "GHOST", 12, theme.INK, bold=True)
    drawing.text(box.right - 7, y, theme.gap(ghost.gap_s), 15, theme.INK, bold=True, align=RIGHT)
    for row, text in enumerate(
        (ghost.name, f"{ghost.speed_mps * KMH_PER_MPS:.0f} km/h, {left_km:.1f} km to go")
    ):
        drawing.text(box.x + 7, box.y + CARD_HEAD + 10 + 17 * row, text, 11, theme.SOFT, room=box.width - 14)
