"""The Python API. Its public names are imported from `srltk` itself."""
