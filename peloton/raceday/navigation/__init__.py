"""The team car's navigator: fixes in, and out a place on the road, a route and what to do next."""
