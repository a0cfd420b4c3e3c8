"""Learners. They know nothing of semantic roles."""
