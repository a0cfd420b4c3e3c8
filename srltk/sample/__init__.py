"""The small model-labelled corpus behind `srltk demo`."""
