"""A device's log, mended: its times, its positions and its distance."""
