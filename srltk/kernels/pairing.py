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
from srltk.kernels.forests.nodes import EMPTY
from srltk.kernels.settings import KernelSettings, TermSettings, TreeSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Floats, Ints

# From each item's position `at` and its example's count `n`: its channel and its weight.
_PAIRINGS: dict[str, Callable[[Ints, Ints], tuple[Ints, Floats]]] = {
    "sequence": lambda at, n: (at, np.ones(len(at))),
    "all": lambda at, n: (np.zeros_like(at), np.ones(len(at))),
    "mean": lambda at, n: (np.zeros_like(at), 1 / np.sqrt(n)),
    "preference": lambda at, n: (np.zeros_like(at), 1.0 * (at == 0) - (at == 1)),
    "middle": lambda at, n: (np.zeros_like(at), 1.0 * (at == 0) - (at == n // 2)),
    "halves": lambda at, n: (at % np.maximum(n // 2, 1), 2.0 * (at < n // 2) - (at < n // 2 * 2)),
    "single": lambda at, n: (np.zeros_like(at), 1.0 * (at == 0)),
}


def build_kernel(settings: KernelSettings, examples: Examples) -> Kernel:
    terms = [_parts(term, examples) for term in settings.terms]
    if settings.product:
        factors: list[Kernel] = [Sum(len(examples), parts) for parts in terms]
        return reduce(Product, factors)
    return Sum(len(examples), [part for parts in terms for part in parts])


def channels(term: TermSettings, examples: Examples) -> dict[int, Sparse]:
    """For each channel, the examples as weighted sums of their roots, or of `vectors_for` them."""
    is_trees = isinstance(term, TreeSettings)
    starts = examples.tree_starts if is_trees else examples.vector_starts
    if not is_trees and term.pairing == "single":
        return {0: Sparse.selecting(np.arange(len(examples)))}
    items, counts = examples.roots if is_trees else np.arange(starts[-1]), starts[1:] - starts[:-1]
    if term.pairing == "sequence" and (counts == 1).all() and EMPTY not in items:  # the usual case
        return {0: Sparse.selecting(items)}
    owners = np.repeat(np.arange(len(counts)), counts)
    first = term.position if term.pairing == "single" else 0
    positions = np.arange(len(items)) - starts[owners] - first
    numbers, weights = _PAIRINGS[term.pairing](positions, counts[owners])
    kept = np.flatnonzero((weights != 0) & (items != EMPTY))
    kept = kept[np.argsort(numbers[kept], kind="stable")]
    return {
        int(numbers[on[0]]): Sparse.from_entries(len(counts), owners[on], items[on], weights[on])
        for on in np.split(kept, np.flatnonzero(np.diff(numbers[kept])) + 1)
        if len(on)
    }


def vectors_for(term: VectorSettings, examples: Examples) -> Sparse:
    starts, vectors = examples.vector_starts, examples.vectors
    if term.pairing != "single":
        return vectors
    with_zero = vectors._replace(starts=np.append(vectors.starts, vectors.starts[-1]))
    has_one = np.diff(starts) > term.position
    return with_zero.take(np.where(has_one, starts[:-1] + term.position, vectors.height))


def lengths_from(own_values: Floats) -> Floats:
    """What to divide by, to normalise items that have these kernel values with themselves."""
    return np.where(own_values, np.sqrt(np.abs(own_values)), 1)


def _parts(term: TermSettings, examples: Examples) -> list[tuple[float, Kernel]]:
    kernel, parts = _item_kernel(term, examples), []
    for starts, items, weights in channels(term, examples).values():
        if term.normalise:
            weights = weights / lengths_from(kernel.pairs(items, items))
        parts.append(Mapped(kernel, Sparse(starts, items, weights)))
    return [(term.weight, part) for part in parts]


def _item_kernel(term: TermSettings, examples: Examples) -> Kernel:
    if isinstance(term, TreeSettings):
        from srltk.kernels.trees.kernel import TreeKernel

        return TreeKernel(examples.forest, term, examples.real_roots)
    from srltk.kernels.vectors.kernel import vector_kernel

    return vector_kernel(vectors_for(term, examples), term)
