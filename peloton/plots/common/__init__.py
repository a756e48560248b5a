"""What figures share: their style, and the base map."""
