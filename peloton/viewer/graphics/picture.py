"""One whole frame, ready to be painted."""

from dataclasses import dataclass

from peloton.viewer.graphics.colours import Colour
from peloton.viewer.graphics.drawing import Button, Drawing


@dataclass(frozen=True)
class Picture:
    """Layers run from the back. The drawings of a layer are painted as one, with the settings of its first.

    The sprites of `backdrop` are cut from the painter's backdrop, and not from its sheet. They lie on
    `background`. With no backdrop nothing is cleared, so the layers must cover the frame.
    """

    size_px: tuple[int, int]
    background: Colour
    backdrop: Drawing | None
    layers: list[list[Drawing]]

    @property
    def words(self) -> list[str]:
        return [text for layer in self.layers for drawing in layer for text in drawing.words]

    def button_at(self, point: complex) -> Button | None:
        """The topmost."""
        buttons = [button for layer in self.layers for drawing in layer for button in drawing.buttons]
        return next((button for button in reversed(buttons) if button.box.holds(point)), None)
