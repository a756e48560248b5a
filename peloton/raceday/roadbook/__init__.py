"""The road book: junctions, passing times, closures and marshals."""
