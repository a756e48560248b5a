"""What a rider does by himself: from a task to a wish, a lane, a wheel, a power and a speed."""
