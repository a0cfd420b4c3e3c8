"""Semantic role labelling with fast, exact tree kernels."""

__version__ = "0.1.0"
