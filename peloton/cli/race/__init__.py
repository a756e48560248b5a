"""The commands for one race: race, watch and field."""
