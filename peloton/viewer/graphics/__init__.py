"""Drawing primitives, the camera and OpenGL. Nothing here knows of cycling."""
