"""The race engine: kernels over record arrays. Its one entry is `step.advance`."""
