"""A recorded ride, the rider fitted to it, its replay, and pacing."""
