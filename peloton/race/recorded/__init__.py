"""A race kept step by step, to watch or to save."""
