"""What figures and pages share: style, base map, strips along the road, and HTML templates."""
