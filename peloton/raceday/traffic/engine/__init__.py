"""The compiled part of the traffic model."""
