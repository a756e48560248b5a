"""The window on a race, shown as television would show it."""
