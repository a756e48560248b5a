"""Triangles in the world, and the OpenGL that paints them. It knows nothing of races."""
