"""Edits applied to a map's roads."""
