"""What happens to a race: crashes and punctures, the cars that follow it, and closed roads."""
