"""The field test of drag: runs in two or more set-ups, and whether they differ."""
