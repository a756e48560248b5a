"""The fastest way to ride a course alone."""
