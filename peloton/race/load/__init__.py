"""From scenario files and forecasts to a `Scenario`."""
