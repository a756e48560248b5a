"""Changing a map's roads, and laying a course on them."""
