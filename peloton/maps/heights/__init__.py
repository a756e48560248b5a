"""Heights along roads: read from rasters, and cleaned."""
