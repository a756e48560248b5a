"""Ways round closed roads, each as a new course."""
