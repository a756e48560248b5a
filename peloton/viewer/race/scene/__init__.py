"""What the camera sees: the land, the road and the riders."""
