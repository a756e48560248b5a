"""The files that describe a race: courses, riders, start lists, scenarios, forecasts and batches."""
