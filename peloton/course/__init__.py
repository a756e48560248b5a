"""The road that is raced."""
