"""The world that a race is run in: the land, the road, what lines it, and the sky."""
