"""Choosing among the n best labellings."""
