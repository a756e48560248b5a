"""Getting people, mail and goods to the roadside by public transport."""
