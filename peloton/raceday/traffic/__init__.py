"""Cars that queue on the roads of a map, with and without a race."""
