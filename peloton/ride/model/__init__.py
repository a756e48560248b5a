"""One rider alone on a road: the physics under fitting, replay and pacing."""
