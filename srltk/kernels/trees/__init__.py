"""The tree kernels, and computing them by matching nodes."""
