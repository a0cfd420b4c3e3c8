"""Parse trees, heads and lemmas."""
