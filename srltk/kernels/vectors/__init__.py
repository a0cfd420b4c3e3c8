"""The vector kernels, and the explicit forms of the polynomial ones."""
