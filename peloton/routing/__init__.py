"""Graphs and searches."""
