"""The window on a race."""

from typing import Any

from peloton.viewer.graphics.opengl import Surface
from peloton.viewer.graphics.window import Window
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.controls import Controls
from peloton.viewer.race.screen import Screen


class RaceWindow(Window):
    """Shows a broadcast in a window from `open_window`."""

    def __init__(self, window: Any, broadcast: Broadcast) -> None:
        self.broadcast = broadcast
        self.screen = Screen(broadcast, *window.get_framebuffer_size())
        self._painter = self.screen.new_painter()
        self._smooth = Surface(*window.get_framebuffer_size(), smooth=True) if broadcast.detailed else None
        self._race_controls = Controls(self.screen)
        super().__init__(window, broadcast.recording.course.name, self.screen, self._race_controls)

    def show_frame(self, elapsed_s: float) -> None:
        """Paint this frame, and compose the next while OpenGL is still at work on it."""
        if self._smooth:
            self._smooth.bind()
        self._painter.paint(self.screen.picture)
        if self._smooth:
            self._smooth.copy_to(None)
        if size_px := self.take_events(self.screen.size_px):
            self.screen.resize(*size_px)
            if self._smooth:
                self._smooth.delete()
                self._smooth = Surface(*size_px, smooth=True)
        self.broadcast.play(elapsed_s)
        self.screen.compose()
        self.window.flip()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        from pyglet.window import key, mouse

        self._race_controls.sliding = button != mouse.LEFT or bool(modifiers & key.MOD_SHIFT)
        super().on_mouse_press(x, y, button, modifiers)

    def on_text(self, text: str) -> None:
        if text.lower() == "q" and self.broadcast.dialog != "search":
            self.open = False
        super().on_text(text)
