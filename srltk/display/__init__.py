"""Sentences, roles and trees for people to read: in a terminal, or as a page."""
