"""Many races, turned into answers."""
