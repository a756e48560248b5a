"""Where each camera is and what it points at, and the director who cuts between them."""
