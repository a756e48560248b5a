"""The commands for organisers: roadbook, detour, support, navigate, marshals, traffic, spectators."""
