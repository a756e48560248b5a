"""Race day: the rolling closure, and all who must work round it."""
