"""A scenario, one race of it, and what comes of that race."""
