"""Raw text to trees: sentences, tokens, spaCy's dependencies, then constituents."""
