"""From a raw track or a picture to a course."""
