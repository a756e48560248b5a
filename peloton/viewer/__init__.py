"""The window, screenshots and films. They draw a recording, and decide nothing about the race."""
