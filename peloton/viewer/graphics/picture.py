"""One whole frame, ready to be painted."""

from dataclasses import dataclass

from peloton.viewer.graphics.colours import Colour
from peloton.viewer.graphics.drawing import Drawing


@dataclass(frozen=True)
class Picture:
    """Layers run from the back. The drawings of a layer are painted as one, with the settings of its first.

    The sprites of `backdrop` are cut from the painter's backdrop, and not from its sheet. They lie on
    `background`. Nothing else is cleared: what the layers leave uncovered stays as it was.
    """

    size_px: tuple[int, int]
    background: Colour
    backdrop: Drawing | None
    layers: list[list[Drawing]]
