"""The window on a map of roads: the plain map, its traffic, and a car's navigation."""
