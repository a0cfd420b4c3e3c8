"""How far examples are from the origin of the kernel's space, and the cost C that follows."""

import numpy as np

from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Floats


def lengths_of(settings: KernelSettings, examples: Examples, diagonal: Floats) -> Floats:
    """The origin is the empty example, which only the pairing "single" maps to other than 0."""
    squares = diagonal
    if settings.vectors and settings.vectors.pairing == "single":
        zero = Sparse(np.zeros(2, np.int64), np.empty(0, np.int64), np.empty(0))
        kernel, items = (
            build_kernel(settings, examples.plus(vectors=zero)),
            np.arange(len(examples) + 1),
        )
        with_origin = kernel.pairs(items, np.full_like(items, len(examples)))
        squares = diagonal - 2 * with_origin[:-1] + with_origin[-1]
    return np.sqrt(np.abs(squares))


def default_cost(lengths: Floats) -> float:
    """SVM-light's choice, which makes the solution independent of the kernel's scale."""
    return float(1 / lengths.mean() ** 2)
