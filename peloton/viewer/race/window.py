"""The window on a race."""

from typing import Any

from peloton.viewer.graphics.opengl import Surface, is_software
from peloton.viewer.graphics.window import Shell
from peloton.viewer.race.broadcast import Broadcast
from peloton.viewer.race.controls import Controls
from peloton.viewer.race.scene.figures import figure_sheet
from peloton.viewer.race.screen import Screen


class Viewer(Shell):
    """Shows a broadcast in a window from `open_window`."""

    def __init__(self, window: Any, broadcast: Broadcast) -> None:
        from peloton.viewer.graphics.painter import Painter

        self.broadcast = broadcast
        self.screen = Screen(broadcast, *window.get_framebuffer_size(), lavish=not is_software())
        self._painter = Painter(self.screen.lettering, figure_sheet(), broadcast.stage.land.image)
        self._smooth = None if is_software() else Surface(*window.get_framebuffer_size(), smooth=True)
        super().__init__(window, broadcast.recording.course.name, self.screen, Controls(self.screen))

    def show_frame(self, elapsed_s: float) -> None:
        """The next frame is composed while OpenGL is still at work on this one."""
        from pyglet import gl

        if self._smooth:
            self._smooth.bind()
        self._painter.paint(self.screen.picture)
        if self._smooth:
            self._smooth.copy_to(None)
        gl.glFlush()
        self.window.dispatch_events()
        if (size_px := self.window.get_framebuffer_size()) != self.screen.picture.size_px and min(
            size_px
        ) > 0:
            self.screen.resize(*size_px)
            if self._smooth:
                self._smooth.delete()
                self._smooth = Surface(*size_px, smooth=True)
        self.broadcast.play(elapsed_s)
        self.screen.compose()
        self.window.flip()

    def on_text(self, text: str) -> None:
        if text.lower() == "q" and self.broadcast.dialog != "search":
            self.open = False
        super().on_text(text)
