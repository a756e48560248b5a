"""A bicycle-race simulator."""
