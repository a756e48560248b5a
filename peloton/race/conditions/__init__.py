"""What a race is given besides riders and orders: weather, terrain, stoppages and a mid-race start."""
