"""Named features for SST and ST, which new trees can be given too.

Fragments that occur at exactly the same nodes of the known trees cannot be told apart by any
product with those trees, so each such class is one feature. If its fragments weigh W in all, and
a node has w of that weight, the node's value is w / √W: products with known nodes, which have all
of W or none, are then exact. A node's classes follow from its children's, as its Δ does.

Unlike `mining.py`, this has no dense blocks, so near-duplicates can make too many classes.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from srltk.kernels.base import NoExplicitForm
from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.listing import fragment_text
from srltk.kernels.sparse import Sparse
from srltk.kernels.trees.kernel import TreeKernel
from srltk.runtime.arrays import Ints, runs_of

_MOST_STEPS, _MOST_STEPS_PER_NODE = 1_000_000, 500
Bits = int  # a set of the known nodes that have one production
Classes = dict[Bits, float]  # a node's fragments: where else they occur, and their weight


class FragmentClasses:
    def __init__(self, kernel: TreeKernel, roots: Ints) -> None:
        if not np.isfinite(kernel.width):
            raise NoExplicitForm
        self.forest, self.keys = kernel.forest, kernel.rule.keys
        self.known: dict[int, list[int]] = {}  # by production
        for node in np.flatnonzero(self.forest.below(roots) & (self.keys >= 0)).tolist():
            self.known.setdefault(int(self.keys[node]), []).append(node)
        self.columns: dict[tuple[int, Bits], int] = {}
        self.weights: list[float] = []

    def rows(self, kernel: TreeKernel, roots: Ints, learn: bool = False) -> Sparse:
        """Of trees in a forest grown from ours. The first call must `learn` the known trees."""
        forest, rule = kernel.forest, kernel.rule
        lengths, columns, values = np.zeros(len(forest), np.int64), [], []
        for node, classes in self._classes(kernel, roots, learn):
            key = int(rule.keys[node])
            for bits, weight in classes.items() if rule.counted[node] else ():
                if learn and weight and (key, bits) not in self.columns:
                    self.columns[key, bits] = len(self.weights)
                    self.weights.append(weight)
                if (column := self.columns.get((key, bits))) is not None:
                    lengths[node] += 1
                    columns.append(column)
                    values.append(weight / self.weights[column] ** 0.5)
        starts = np.append(0, lengths.cumsum())
        return _nodes_of(forest, roots).times(
            Sparse(starts, np.array(columns, int), np.array(values))
        )

    def _classes(
        self, kernel: TreeKernel, roots: Ints, learn: bool
    ) -> Iterator[tuple[int, Classes]]:
        forest, rule, keys = kernel.forest, kernel.rule, kernel.rule.keys.tolist()
        allowed = _MOST_STEPS + _MOST_STEPS_PER_NODE * len(forest) if learn else np.inf
        found: dict[int, Classes] = {}
        lifted: dict[tuple[int, int, int, Bits], Bits] = {}
        for node in np.flatnonzero(forest.below(roots)).tolist():
            if (key := keys[node]) not in self.known:
                continue
            everywhere = (1 << len(self.known[key])) - 1
            classes = {everywhere: rule.decay}
            for slot, child in enumerate(forest.children(node).tolist()):
                if forest.is_leaf[child]:
                    continue
                below: Classes = defaultdict(float, {everywhere: 1.0} if rule.sigma else {})
                for bits, weight in found.get(child, {}).items():
                    if (place := (key, slot, keys[child], bits)) not in lifted:
                        lifted[place] = self._parents(*place)
                    below[lifted[place]] += weight
                if (allowed := allowed - len(classes) * len(below)) < 0:
                    raise NoExplicitForm
                classes = _combined(classes, below)
            found[node] = classes
            yield node, classes

    def _parents(self, key: int, slot: int, child_key: int, children: Bits) -> Bits:
        """The nodes with one production that have any of some children in a slot."""
        parents, present = self._slots.get((key, slot, child_key), ({}, 0))
        return sum(parents[at] for at in _members(children & present))

    @cached_property
    def _slots(self) -> dict[tuple[int, int, int], tuple[dict[int, Bits], Bits]]:
        """By production, slot and production there: each child's parents, and all the children."""
        places = {node: at for nodes in self.known.values() for at, node in enumerate(nodes)}
        slots: dict[tuple[int, int, int], dict[int, Bits]] = {}
        for node, at in places.items():
            for slot, child in enumerate(self.forest.children(node).tolist()):
                if child in places:
                    where = (int(self.keys[node]), slot, int(self.keys[child]))
                    parents = slots.setdefault(where, defaultdict(int))
                    parents[places[child]] |= 1 << at
        return {where: (p, sum(1 << at for at in p)) for where, p in slots.items()}

    def names(self) -> list[str]:
        """Each class's largest fragment, which holds all the others."""
        children = [self.forest.children(node).tolist() for node in range(len(self.forest))]
        productions = self.forest.productions.tolist()

        def name(nodes: list[int]) -> str:
            def slots(alike: list[int]) -> list[list[int]]:
                return [list(slot) for slot in zip(*(children[n] for n in alike), strict=True)][
                    ::-1
                ]

            def expands(_: int) -> bool:
                alike = pending.pop()
                if agree := all(productions[n] == productions[alike[0]] for n in alike):
                    pending.extend(slots(alike))
                return agree

            pending = slots(nodes)
            return fragment_text(self.forest, nodes[0], expands)

        return [name([self.known[key][at] for at in _members(bits)]) for key, bits in self.columns]


def _combined(classes: Classes, below: Classes) -> Classes:
    combined: Classes = defaultdict(float)
    for bits, weight in classes.items():
        for other_bits, factor in below.items():
            if both := bits & other_bits:
                combined[both] += weight * factor
    return combined


def _members(bits: Bits) -> Iterator[int]:
    while bits:
        yield (at := bits.bit_length() - 1)
        bits ^= 1 << at


def _nodes_of(forest: Forest, roots: Ints) -> Sparse:
    """A row for each tree, with an entry for each place in it."""
    places, trees = [roots], [np.arange(len(roots))]
    while len(places[-1]):
        starts, entries = runs_of(forest.nodes.child_starts, places[-1])
        places.append(forest.nodes.children[entries].astype(np.int64))
        trees.append(np.repeat(trees[-1], np.diff(starts)))
    nodes = np.concatenate(places)
    return Sparse.from_entries(len(roots), np.concatenate(trees), nodes, np.ones(len(nodes)))
