"""Flat features. To add one, write a function in `constituent`, `predicate` or `relation`."""
