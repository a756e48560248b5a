"""Figures. They draw, and decide nothing."""
