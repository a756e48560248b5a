"""The road that is raced. `Course` is the way in."""
