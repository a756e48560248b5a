"""Fields, scenarios, the engine and its results."""
