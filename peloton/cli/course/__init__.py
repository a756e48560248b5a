"""The commands for courses and maps: course, route, from-to and edit."""
