"""How the public travels: GTFS timetables, shuttles and car trips."""
