"""Puts what a camera sees on the current OpenGL surface."""

import weakref

import numpy as np
from pyglet import gl
from pyglet.graphics.shader import Shader, ShaderProgram

from peloton.viewer.race.render.meshes import Finish, Mesh, Take
from peloton.viewer.race.render.shaders import SHADERS

_HEAVY = (Finish.SOLID, Finish.GROUND)
_ON_THE_SURFACE = (Finish.SKY, Finish.DECAL, Finish.SHADOW)  # these hide nothing that is painted later


class _Buffers:
    """A mesh in OpenGL's memory. Each field of its vertices is one attribute: floats, or a colour."""

    def __init__(self) -> None:
        self._array, self._buffers = gl.GLuint(), (gl.GLuint * 2)()
        gl.glGenVertexArrays(1, self._array)
        gl.glGenBuffers(2, self._buffers)

    def fill(self, mesh: Mesh, usage: int) -> None:
        vertices = mesh.vertices
        gl.glBindVertexArray(self._array)
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._buffers[0])
        gl.glBufferData(gl.GL_ARRAY_BUFFER, vertices.nbytes, vertices.ctypes.data, usage)
        for location, (kind, offset, *_) in enumerate((vertices.dtype.fields or {}).values()):
            colour = kind.base == np.uint8
            layout = (4, gl.GL_UNSIGNED_BYTE) if colour else (kind.itemsize // 4, gl.GL_FLOAT)
            gl.glEnableVertexAttribArray(location)
            gl.glVertexAttribPointer(location, *layout, colour, vertices.itemsize, offset)
        if mesh.corners is not None:
            gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._buffers[1])
            gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, mesh.corners.nbytes, mesh.corners.ctypes.data, usage)

    def draw(self, mesh: Mesh) -> None:
        gl.glBindVertexArray(self._array)
        if mesh.corners is None:
            gl.glDrawArrays(gl.GL_TRIANGLES, 0, mesh.vertices.size)
        else:
            gl.glDrawElements(gl.GL_TRIANGLES, mesh.corners.size, gl.GL_UNSIGNED_INT, 0)

    def delete(self) -> None:
        gl.glDeleteVertexArrays(1, self._array)
        gl.glDeleteBuffers(2, self._buffers)


class Renderer:
    """Paints takes with OpenGL. It keeps a lasting mesh for as long as anything else does."""

    def __init__(self) -> None:
        self._programs = {
            finish: ShaderProgram(Shader(vertex, "vertex"), Shader(fragment, "fragment"))
            for finish, (vertex, fragment) in SHADERS.items()
        }
        self._uniforms = {
            finish: [
                gl.glGetUniformLocation(program.id, name) for name in (b"projection", b"mesh", b"air", b"now")
            ]
            for finish, program in self._programs.items()
        }
        self._passing = {finish: _Buffers() for finish in Finish}
        self._kept: weakref.WeakKeyDictionary[Mesh, _Buffers] = weakref.WeakKeyDictionary()
        self._dropped: list[_Buffers] = []

    def render(self, take: Take, scale: float, height_px: int) -> None:
        """Paint a take in its frame, on a surface of this height that has `scale` pixels to a point."""
        while self._dropped:
            self._dropped.pop().delete()
        frame = take.view.frame
        left, top, right, bottom = (round(side * scale) for side in (*frame[:2], frame.right, frame.bottom))
        for bound in (gl.glViewport, gl.glScissor):
            bound(left, height_px - bottom, right - left, bottom - top)
        gl.glDisable(gl.GL_SCISSOR_TEST)
        gl.glClear(gl.GL_DEPTH_BUFFER_BIT)
        gl.glEnable(gl.GL_DEPTH_TEST)
        gl.glEnable(gl.GL_CULL_FACE)
        gl.glDepthFunc(gl.GL_LEQUAL)
        gl.glBlendFunc(gl.GL_ONE, gl.GL_ONE_MINUS_SRC_ALPHA)
        for finish in Finish:
            self._paint(take, finish)
            if finish in _HEAVY:
                gl.glFlush()  # in software, these are then being filled while the rest is sent
        gl.glDisable(gl.GL_DEPTH_TEST)
        gl.glDisable(gl.GL_CULL_FACE)

    def _paint(self, take: Take, finish: Finish) -> None:
        projection, placing, air, now = self._uniforms[finish]
        east_m, north_m, up_m = take.view.eye.tolist()
        self._programs[finish].use()
        gl.glDepthMask(finish not in _ON_THE_SURFACE)
        (gl.glEnable if finish is Finish.DECAL else gl.glDisable)(gl.GL_BLEND)
        gl.glUniformMatrix4fv(projection, 1, True, (gl.GLfloat * 16)(*take.view.matrix.ravel().tolist()))
        gl.glUniform4f(air, *take.air.haze, 1 / take.air.visibility_m)
        gl.glUniform4f(now, east_m, north_m, take.clock_s % 1000, take.air.wet)
        for meshes in (take.lasting, take.passing):
            for mesh in (mesh for mesh in meshes if mesh.finish is finish):
                x, y, z = mesh.origin
                gl.glUniform4f(placing, x - east_m, y - north_m, z - up_m, mesh.reach_m * take.keenness)
                (self._keep(mesh) if meshes is take.lasting else self._send(mesh)).draw(mesh)

    def _keep(self, mesh: Mesh) -> _Buffers:
        if (buffers := self._kept.get(mesh)) is None:
            buffers = self._kept[mesh] = _Buffers()
            buffers.fill(mesh, gl.GL_STATIC_DRAW)
            weakref.finalize(mesh, self._dropped.append, buffers)
        return buffers

    def _send(self, mesh: Mesh) -> _Buffers:
        self._passing[mesh.finish].fill(mesh, gl.GL_STREAM_DRAW)
        return self._passing[mesh.finish]
