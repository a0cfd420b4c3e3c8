"""Semantic roles: candidates, structures, features, decoding, re-ranking and the labeller."""
