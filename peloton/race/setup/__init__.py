"""From a scenario and a seed to the engine's model and its state on the start line."""
