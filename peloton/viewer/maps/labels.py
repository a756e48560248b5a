"""Names on a map in a window, each written only where it covers no other."""

from peloton.viewer.graphics.colours import Colour
from peloton.viewer.graphics.drawing import MIDDLE, Box, Drawing

_HALO = (1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j)
_ROOM, _CLEAR = 190.0, 3.0  # points


class Labels:
    """Writes names within a frame, with a halo of the ground's colour. The first to ask gets the room."""

    def __init__(self, drawing: Drawing, frame: Box, ground: Colour) -> None:
        self.drawing, self.taken = drawing, list[Box]()
        self._frame, self._ground = frame, ground

    def reserve(self, centre: complex, width: float, height: float) -> bool:
        """Keep a box clear from now on. Returns whether it was free, and wholly within the frame."""
        box = Box(centre.real - width / 2, centre.imag - height / 2, width, height)
        inside = self._frame.holds(complex(box.x, box.y)) and self._frame.holds(
            complex(box.right, box.bottom)
        )
        if free := inside and not any(box.overlaps(other) for other in self.taken):
            self.taken.append(box)
        return free

    def write(self, at: complex, text: str, size: float, colour: Colour, *, aside: float) -> bool:
        """Write a name so far `aside` of a point, above it or below. Returns whether there was room."""
        width = min(self.drawing.width(text, size), _ROOM) + 2 * _CLEAR
        for centre in (at - 1j * aside, at + 1j * aside):
            if self.reserve(centre, width, size + 2 * _CLEAR):
                for off, ink in (*((off, self._ground) for off in _HALO), (0j, colour)):
                    x, y = (centre + off).real, (centre + off).imag
                    self.drawing.text(x, y, text, size, ink, align=MIDDLE, room=_ROOM)
                return True
        return False
