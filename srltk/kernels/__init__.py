"""Tree and vector kernels, compiled with Numba. They know nothing of semantic roles."""
