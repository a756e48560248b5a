"""The window in which a map's roads and a course are edited."""
