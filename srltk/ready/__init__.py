"""The ready model that `srltk setup` makes from open data."""
