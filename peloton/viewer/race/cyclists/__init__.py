"""The riders on their bicycles: how they are posed, dressed and turned into triangles."""
