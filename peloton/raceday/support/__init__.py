"""Support cars that must reach their stops before the race does."""
