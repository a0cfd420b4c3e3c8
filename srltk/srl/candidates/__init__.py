"""The nodes that might be arguments of a predicate."""
