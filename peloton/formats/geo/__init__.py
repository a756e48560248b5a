"""Maps and what lies on them: OpenStreetMap, height rasters, obstacle grids, edits and places."""
