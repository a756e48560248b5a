"""A rider learnt from rides, and the replay that puts that rider to the test."""
