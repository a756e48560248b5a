"""A map's roads as a network, and routes on it. `RoadMap` is the way in."""
