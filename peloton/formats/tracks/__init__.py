"""Tracks, profiles and devices' logs: GPX, FIT, TCX, KML, GeoJSON, NMEA and CSV."""
