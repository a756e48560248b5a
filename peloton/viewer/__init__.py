"""The windows, screenshots and films. They draw, and decide nothing."""
