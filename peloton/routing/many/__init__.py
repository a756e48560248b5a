"""Many routes at once: one search a thread, on the processor's cores or on a GPU, from one source."""
