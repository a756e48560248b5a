"""The commands for riders: ride, pace and speed."""
