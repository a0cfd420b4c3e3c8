"""The kernel between whole examples, from the kernels between their trees and their vectors.

A pairing gives each tree (or vector) of an example a channel and a weight. Two examples' kernel is
the weighted sum over all pairs of their items that are on the same channel.
"""

from collections.abc import Callable
from functools import reduce

import numpy as np

from srltk.kernels.algebra import Mapped, Product, Sum
from srltk.kernels.base import Kernel
from srltk.kernels.examples import Examples
from srltk.kernels.forest import EMPTY
from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.runtime.compiled import Floats, Ints, starts_of

# From each item's position `at` and its example's count `n`: its channel and its weight.
_PAIRINGS: dict[str, Callable[[Ints, Ints], tuple[Ints, Floats]]] = {
    "sequence": lambda at, n: (at, np.ones(len(at))),
    "all": lambda at, n: (0 * at, np.ones(len(at))),
    "mean": lambda at, n: (0 * at, 1 / np.sqrt(n)),
    "preference": lambda at, n: (0 * at, 1.0 * (at == 0) - (at == 1)),
    "middle": lambda at, n: (0 * at, 1.0 * (at == 0) - (at == n // 2)),
    "halves": lambda at, n: (at % np.maximum(n // 2, 1), 2.0 * (at < n // 2) - (at < n // 2 * 2)),
    "single": lambda at, n: (0 * at, 1.0 * (at == 0)),
}


def build_kernel(settings: KernelSettings, examples: Examples) -> Kernel:
    terms = [
        _tree_parts(term, examples)
        if isinstance(term, TreeSettings)
        else _vector_parts(term, examples)
        for term in settings.terms
    ]
    if settings.product:
        factors: list[Kernel] = [Sum(len(examples), parts) for parts in terms]
        return reduce(Product, factors)
    return Sum(len(examples), [part for parts in terms for part in parts])


def _tree_parts(settings: TreeSettings, examples: Examples) -> list[tuple[float, Kernel]]:
    from srltk.kernels.trees import TreeKernel

    roots = examples.roots
    kernel = TreeKernel(examples.forest, settings, roots[roots != EMPTY])
    first = settings.position if settings.pairing == "single" else 0
    channels = _channels(kernel, examples.tree_starts, roots, settings, first)
    return [(settings.weight, channel) for channel in channels]


def _vector_parts(settings: VectorSettings, examples: Examples) -> list[tuple[float, Kernel]]:
    from srltk.kernels.vectors import vector_kernel

    starts, vectors = examples.vector_starts, examples.vectors
    items = np.arange(vectors.height)
    if settings.pairing == "single":
        items = np.where(
            np.diff(starts) > settings.position, starts[:-1] + settings.position, vectors.height
        )
        vectors = vectors._replace(starts=np.append(vectors.starts, vectors.starts[-1]))
        starts = starts_of(np.ones(len(items), np.int64))
    kernel = vector_kernel(vectors, settings)
    return [(settings.weight, channel) for channel in _channels(kernel, starts, items, settings, 0)]


def _channels(
    kernel: Kernel, starts: Ints, items: Ints, settings: TreeSettings | VectorSettings, first: int
) -> list[Kernel]:
    counts = np.diff(starts)
    examples = np.repeat(np.arange(len(counts)), counts)
    positions = np.arange(len(items)) - starts[examples] - first
    channels, weights = _PAIRINGS[settings.pairing](positions, counts[examples])
    kept = np.flatnonzero((weights != 0) & (items != EMPTY))
    if settings.normalise:
        own = np.abs(kernel.pairs(items[kept], items[kept]))
        weights[kept] /= np.sqrt(np.where(own > 0, own, 1))
    kept = kept[np.argsort(channels[kept], kind="stable")]
    return [
        Mapped(kernel, Sparse.from_entries(len(counts), examples[on], items[on], weights[on]))
        for on in np.split(kept, np.flatnonzero(np.diff(channels[kept])) + 1)
        if len(on)
    ]
