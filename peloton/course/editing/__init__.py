"""A course that is being drawn on a map, with the map's edits and their history."""
