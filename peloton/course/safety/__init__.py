"""What makes a course unsafe: where it meets itself, what it takes at speed, and how it ends."""
