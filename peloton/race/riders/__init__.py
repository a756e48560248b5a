"""Who starts: riders, fields, invented teams and guests."""
