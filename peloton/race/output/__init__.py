"""What a race comes to: its result, its story and its telemetry."""
