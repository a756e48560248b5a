"""Puts drawings on the current OpenGL surface."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from peloton.viewer.graphics.drawing import SPRITE, VERTEX, Drawing, Picture
from peloton.viewer.graphics.lettering import SHEET_PX, Lettering

_PLACE = """#version 330 core
uniform vec2 size;
vec4 place(vec2 pixel) { return vec4((2.0 * pixel / size - 1.0) * vec2(1.0, -1.0), 0.0, 1.0); }
"""
_SHADED = (
    """layout(location = 0) in vec2 point;
layout(location = 1) in vec4 colour;
out vec4 paint;
void main() { gl_Position = place(point); paint = vec4(colour.rgb * colour.a, colour.a); }""",
    """in vec4 paint;
out vec4 pixel;
void main() { pixel = paint; }""",
)
_FLAT = (_SHADED[0].replace("out vec4 paint", "flat out vec4 paint"), "flat " + _SHADED[1])
_SPRITE = (
    """layout(location = 0) in vec2 corner;
layout(location = 1) in vec2 along;
layout(location = 2) in vec2 down;
layout(location = 3) in vec4 cut;
layout(location = 4) in vec4 red;
layout(location = 5) in vec4 green;
layout(location = 6) in vec4 blue;
out vec2 spot;
flat out mat3 tints;
flat out float opacity;
void main() {
    int turn = gl_VertexID % 6;
    vec2 share = vec2((22 >> turn) & 1, (52 >> turn) & 1);  // the corners of two triangles, as bits
    gl_Position = place(corner + share.x * along + share.y * down);
    spot = cut.xy + share * cut.zw;
    tints = mat3(red.rgb, green.rgb, blue.rgb) * red.a;
    opacity = red.a;
}""",
    """uniform sampler2D sheet;
in vec2 spot;
flat in mat3 tints;
flat in float opacity;
out vec4 pixel;
void main() {
    vec4 weights = texture(sheet, spot);
    pixel = vec4(tints * weights.rgb, opacity * weights.a);
}""",
)


class _Pipeline:
    """A program, and a buffer for its vertices. An attribute is a count of floats, or 0 for a colour."""

    def __init__(self, sources: tuple[str, str], attributes: Sequence[int], stride: int) -> None:
        self.program = ShaderProgram(
            Shader(_PLACE + sources[0], "vertex"), Shader("#version 330 core\n" + sources[1], "fragment")
        )
        self._array, self._buffer, self._stride = gl.GLuint(), gl.GLuint(), stride
        gl.glGenVertexArrays(1, self._array)
        gl.glGenBuffers(1, self._buffer)
        self._bind()
        offset = 0
        for location, floats in enumerate(attributes):
            kind = gl.GL_FLOAT if floats else gl.GL_UNSIGNED_BYTE
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, floats or 4, kind, not floats, stride, offset)
            offset += 4 * (floats or 1)

    def draw(self, vertices: bytes) -> None:
        if vertices:
            self.program.use()
            self._bind()
            gl.glBufferData(gl.GL_ARRAY_BUFFER, len(vertices), vertices, gl.GL_STREAM_DRAW)
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, len(vertices) // self._stride)

    def _bind(self) -> None:
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffer)


def _texture(pixels: NDArray[np.uint8], filtering: int) -> Any:
    """A grey image becomes a sheet that takes its first tint."""
    name, grey = gl.GLuint(), pixels.ndim == 2
    gl.glGenTextures(1, name)
    gl.glBindTexture(gl.GL_TEXTURE_2D, name)
    inner, layout = (gl.GL_R8, gl.GL_RED) if grey else (gl.GL_RGBA8, gl.GL_RGBA)
    height, width = pixels.shape[:2]
    pixels = np.ascontiguousarray(pixels)
    gl.glTexImage2D(
        gl.GL_TEXTURE_2D, 0, inner, width, height, 0, layout, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data
    )
    for setting, value in {
        gl.GL_TEXTURE_MIN_FILTER: filtering,
        gl.GL_TEXTURE_MAG_FILTER: filtering,
        gl.GL_TEXTURE_WRAP_S: gl.GL_CLAMP_TO_EDGE,
        gl.GL_TEXTURE_WRAP_T: gl.GL_CLAMP_TO_EDGE,
        gl.GL_TEXTURE_SWIZZLE_A: gl.GL_RED if grey else gl.GL_ALPHA,
    }.items():
        gl.glTexParameteri(gl.GL_TEXTURE_2D, setting, value)
    return name


def _set_up(drawing: Drawing, height_px: int) -> None:
    (gl.glDisable if drawing.opaque else gl.glEnable)(gl.GL_BLEND)
    (gl.glEnable if drawing.clip else gl.glDisable)(gl.GL_SCISSOR_TEST)
    if clip := drawing.clip:
        left, top, right, bottom = (
            round(side * drawing.scale) for side in (*clip[:2], clip.right, clip.bottom)
        )
        gl.glScissor(left, height_px - bottom, right - left, bottom - top)


class Painter:
    """Paints pictures with OpenGL.

    `backdrop` is the image behind all else, if pictures have one.
    """

    def __init__(self, lettering: Lettering, backdrop: NDArray[np.uint8] | None) -> None:
        self._lettering, self._size_px = lettering, (0, 0)
        self._flat, self._shaded = (_Pipeline(kind, (2, 0), VERTEX.itemsize) for kind in (_FLAT, _SHADED))
        self._sprite = _Pipeline(_SPRITE, (2, 2, 2, 4, 0, 0, 0), SPRITE.itemsize)
        self._letters = _texture(lettering.sheet, gl.GL_NEAREST)
        self._backdrop = None if backdrop is None else _texture(backdrop, gl.GL_LINEAR)

    def paint(self, picture: Picture) -> None:
        """Paint a picture on the surface that is bound."""
        width_px, height_px = picture.size_px
        self._begin(width_px, height_px)
        if picture.backdrop is not None:
            gl.glClearColor(*(part / 255 for part in picture.background))
            _set_up(picture.backdrop, height_px)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
            self._draw_sprites(picture.backdrop.packed[1], self._backdrop)
        for layer in filter(None, picture.layers):
            _set_up(layer[0], height_px)
            vertices, _, text = map(b"".join, zip(*(drawing.packed for drawing in layer), strict=True))
            (self._flat if layer[0].opaque else self._shaded).draw(vertices)
            self._draw_sprites(text, self._letters)
            if layer is picture.layers[0]:
                gl.glFlush()  # so that the ground is being filled while the rest is sent
        gl.glDisable(gl.GL_SCISSOR_TEST)

    def _begin(self, width_px: int, height_px: int) -> None:
        if rows := self._lettering.fresh_rows():
            gl.glBindTexture(gl.GL_TEXTURE_2D, self._letters)
            area = (0, rows.start, SHEET_PX, len(rows))
            pixels = self._lettering.sheet[rows.start :].ctypes.data
            gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, *area, gl.GL_RED, gl.GL_UNSIGNED_BYTE, pixels)
        gl.glViewport(0, 0, width_px, height_px)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        if self._size_px != (width_px, height_px):
            self._size_px = width_px, height_px
            for pipeline in (self._flat, self._shaded, self._sprite):
                pipeline.program["size"] = self._size_px

    def _draw_sprites(self, sprites: bytes, texture: Any) -> None:
        if sprites:
            gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
            self._sprite.draw(np.frombuffer(sprites, f"V{SPRITE.itemsize}").repeat(6).tobytes())
