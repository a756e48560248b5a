"""The window on a map of roads: the plain map, its traffic, and its editor."""
