"""Opens a window, or a surface that needs no display, and says what is missing when it cannot."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
import pyglet
from numpy.typing import NDArray
from PIL import Image

from peloton.base.errors import InputError
from peloton.base.files import whole_file
from peloton.viewer.graphics.lettering import Lettering

if TYPE_CHECKING:
    from peloton.viewer.graphics.painter import Painter

_SAMPLES = 4
_DEBIAN = "on Debian or Ubuntu, run `apt install libgl1 libgl1-mesa-dri {}`"
_WITHOUT_DISPLAY = (
    "use --screenshot FILE.png or --video FILE.mp4, which need none, "
    "or `peloton race` for the story and the result"
)

Shown = TypeVar("Shown", contravariant=True)


class Paints(Protocol[Shown]):
    """What puts pictures of one kind on the surface that is bound."""

    def paint(self, picture: Shown, /) -> None:
        """Paint one."""


def open_window(width: int, height: int, *, visible: bool, instead: str = _WITHOUT_DISPLAY) -> Any:
    """Open a pyglet window with OpenGL 3.3.

    `instead` is the advice given when there is no display. One process cannot have both visible windows and
    others.
    """
    pyglet.options.debug_gl = pyglet.options.shadow_window = False
    pyglet.options.dpi_scaling = "scaled"
    pyglet.options.headless = not visible and sys.platform == "linux"
    try:
        from pyglet import display, gl, window

        display.get_display()
        config = gl.Config(double_buffer=True, depth_size=24, major_version=3, minor_version=3)
        return window.Window(width, height, "Peloton", resizable=True, visible=visible, config=config)
    except Exception as error:  # pyglet's errors for these share no base, and some are those of ctypes
        if type(error).__name__ == "NoSuchDisplayException" and visible:
            raise InputError(f"there is no display to open a window on; {instead}") from error
        advice = _DEBIAN.format("libglx-mesa0" if visible else "libegl1 libegl-mesa0")
        raise InputError(
            f"OpenGL 3.3 could not be started ({error or type(error).__name__}); {advice}, or elsewhere "
            "update the graphics driver. `peloton race` tells the race without it"
        ) from error


def new_painter(lettering: Lettering, backdrop: NDArray[np.uint8] | None = None) -> "Painter":
    """Make a `Painter`. Its module loads OpenGL, so it is imported only once a window is open."""
    from peloton.viewer.graphics.painter import Painter

    return Painter(lettering, backdrop)


def is_software() -> bool:
    """Tell whether the processor does the drawing, for want of a graphics card."""
    from pyglet import gl

    return any(name in gl.gl_info.get_renderer().lower() for name in ("llvmpipe", "softpipe", "software"))


class Surface:
    """Something to paint on that is not a window. A `smooth` one takes several samples in each pixel."""

    def __init__(self, width_px: int, height_px: int, *, smooth: bool) -> None:
        from pyglet import gl

        self._gl, self.size_px = gl, (width_px, height_px)
        self._frame, self._buffers = gl.GLuint(), (gl.GLuint * 2)()
        gl.glGenFramebuffers(1, self._frame)
        gl.glGenRenderbuffers(2, self._buffers)
        self.bind()
        kinds = (gl.GL_RGBA8, gl.GL_COLOR_ATTACHMENT0), (gl.GL_DEPTH_COMPONENT24, gl.GL_DEPTH_ATTACHMENT)
        for buffer, (layout, attachment) in zip(self._buffers, kinds, strict=True):
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, buffer)
            gl.glRenderbufferStorageMultisample(gl.GL_RENDERBUFFER, _SAMPLES * smooth, layout, *self.size_px)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, buffer)

    def bind(self) -> None:
        """Make this the surface that is painted on."""
        self._gl.glBindFramebuffer(self._gl.GL_FRAMEBUFFER, self._frame)

    def copy_to(self, other: "Surface | None", right_px: int = 0, up_px: int = 0) -> None:
        """Copy the picture, moved by so many pixels, to another surface or, with None, to the window."""
        gl, area = self._gl, (0, 0, *self.size_px)
        self.bind()
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, other._frame if other else 0)  # noqa: SLF001
        moved = (right_px, up_px, area[2] + right_px, area[3] + up_px)
        gl.glBlitFramebuffer(*area, *moved, gl.GL_COLOR_BUFFER_BIT, gl.GL_NEAREST)

    def pixels(self) -> NDArray[np.uint8]:
        """Read the picture as rows from the top, of red, green and blue. The surface must not be smooth."""
        gl, (width_px, height_px) = self._gl, self.size_px
        pixels = np.empty((height_px, width_px, 4), np.uint8)
        self.bind()
        gl.glReadPixels(0, 0, width_px, height_px, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
        return np.ascontiguousarray(pixels[::-1, :, :3])

    def delete(self) -> None:
        """Free the surface's memory."""
        self._gl.glDeleteFramebuffers(1, self._frame)
        self._gl.glDeleteRenderbuffers(2, self._buffers)


class Offscreen:
    """Paints pictures into memory, with no display."""

    def __init__(self, width_px: int, height_px: int) -> None:
        self._window, self.size_px = open_window(64, 64, visible=False), (width_px, height_px)
        self._smooth, self._plain = (Surface(*self.size_px, smooth=smooth) for smooth in (True, False))

    def render(
        self, painter: Paints[Shown], pictures: Iterable[Shown], *, smooth: bool = True
    ) -> NDArray[np.uint8]:
        """Paint the pictures one over another, and return the pixels."""
        (self._smooth if smooth else self._plain).bind()
        for picture in pictures:
            painter.paint(picture)
        if smooth:
            self._smooth.copy_to(self._plain)
        return self._plain.pixels()

    def save(self, painter: Paints[Shown], pictures: Iterable[Shown], path: Path) -> None:
        """Paint the pictures one over another, and write them as an image file."""
        with whole_file(path) as draft:
            Image.fromarray(self.render(painter, pictures)).save(draft, quality=92)
