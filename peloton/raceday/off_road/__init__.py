"""Ways on foot where there is no road, over a grid made from a raster, a picture or a `.map` file."""
