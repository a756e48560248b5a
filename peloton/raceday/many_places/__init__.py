"""Questions about many places at once: the times between them, and the least road that links them."""
