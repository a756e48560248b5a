"""The route graph of a map, and journeys on it."""
