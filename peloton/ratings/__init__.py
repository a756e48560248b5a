"""From past results to a start list: each rider's skills, and the body that has them."""
