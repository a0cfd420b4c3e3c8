"""The fragments that weigh most in a weighted sum of trees, by best-first branch and bound.

A fragment of s productions weighs λ^s times the summed weights of the nodes where it occurs. It
grows by one production at a time, in pre-order, so each is reached once. Growing only loses
occurrences and multiplies by λ ≤ 1, which bounds all that a fragment can grow into (as in Kudo and
Matsumoto 2004). Given an input as well, a fragment's weight is multiplied by its count there.
"""

import heapq
from collections.abc import Iterator
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np

from srltk.kernels.forests.listing import fragment_text
from srltk.kernels.forests.nodes import Nodes, child_span
from srltk.kernels.fragments.mining import own_deltas
from srltk.kernels.trees.kernel import TreeKernel
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.compiled import compiled
from srltk.runtime.messages import note

_MOST_STEPS = 20_000
_ROUNDING = 1e-12  # of the weights in a sum: what is left when they cancel


class Heavy(NamedTuple):
    text: str
    weight: float
    occurrences: int  # in the weighted trees


class _Fragment(NamedTuple):
    size: int
    choices: tuple[bool, ...]  # in pre-order, whether each node passed so far has its children
    roots: Ints  # the nodes where it occurs
    frontier: Ints  # (nodes not yet passed, roots)


def is_searchable(kernel: TreeKernel) -> bool:
    return bool(np.isfinite(kernel.width)) and (kernel.rule.decay <= 1 or not kernel.rule.sigma)


class FragmentSearch:
    """`weights` and `counts` are those of whole trees, by node; so is `given`, for one input."""

    def __init__(
        self, kernel: TreeKernel, weights: Floats, counts: Floats, given: Floats | None
    ) -> None:
        self.forest, self.rule = kernel.forest, kernel.rule
        self.weights, self.counts = self._spread(weights), self._spread(counts)
        self.given = None if given is None else self._spread(given)
        self.is_used = (self.counts > 0) | (False if self.given is None else self.given != 0)

    def _spread(self, of_roots: Floats) -> Floats:
        of_nodes = of_roots.astype(float)
        _spread_down(self.forest.nodes, of_nodes)
        return of_nodes

    def heaviest(self, sign: int, most: int) -> list[Heavy]:
        """The most positive fragments, or with the sign -1 the most negative."""
        roots = np.flatnonzero(self.is_used & self.rule.counted & (self.rule.keys >= 0))
        if not self.rule.sigma:
            return self._heaviest_subtrees(roots, sign, most)
        start, order = _Fragment(0, (), roots, roots[None]), count()
        best: list[tuple[float, int, _Fragment]] = []
        waiting = [(-np.inf, next(order), start)]

        def least() -> float:
            return best[0][0] if len(best) == most else 0.0

        for _ in range(_MOST_STEPS + 4 * most):
            if not waiting or -waiting[0][0] <= least():
                break
            fragment = heapq.heappop(waiting)[2]
            for at in range(len(fragment.frontier)):
                for value, bound, members in self._groups(fragment, at, sign):
                    if bound <= least():
                        break
                    grown = self._grown(fragment, at, members)
                    heapq.heappush(waiting, (-bound, next(order), grown))
                    if value > least():
                        add = heapq.heappushpop if len(best) == most else heapq.heappush
                        add(best, (value, -next(order), grown))
        else:
            note("the search for fragments was cut short, so some heavier ones may be missing")
        return [
            self._heavy(f.roots, chain(f.choices[1:], repeat(False)), sign * value)
            for value, _, f in sorted(best, reverse=True)
        ]

    def _groups(
        self, fragment: _Fragment, at: int, sign: int
    ) -> Iterator[tuple[float, float, Ints]]:
        """Split the occurrences by one frontier node's production; the highest bound is first."""
        nodes = fragment.frontier[at]
        keys = self.rule.keys[nodes]
        live = np.flatnonzero((keys >= 0) & (~self.forest.is_leaf[nodes] | (fragment.size == 0)))
        if not len(live):
            return
        live = live[np.argsort(keys[live], kind="stable")]
        starts = np.flatnonzero(np.diff(keys[live], prepend=-1))
        roots = fragment.roots[live]
        up, down = _signed_sums(sign * self.weights[roots], starts)
        more, less = (1.0, 0.0) if self.given is None else _signed_sums(self.given[roots], starts)
        scale = self.rule.decay ** (fragment.size + 1)
        values = scale * (up - down) * (more - less) * (abs(up - down) > _ROUNDING * up)
        bounds = scale * np.maximum(up * more, down * less)
        ends = np.append(starts[1:], len(live))
        for group in np.argsort(-bounds, kind="stable"):
            yield values[group], bounds[group], live[starts[group] : ends[group]]

    def _grown(self, fragment: _Fragment, at: int, members: Ints) -> _Fragment:
        nodes, expanded = self.forest.nodes, fragment.frontier[at, members]
        places = np.arange(len(self.forest.children(expanded[0])))[:, None]
        children = nodes.children[nodes.child_starts[expanded] + places]
        return _Fragment(
            fragment.size + 1,
            (*fragment.choices, *[False] * at, True),
            fragment.roots[members],
            np.vstack([children, fragment.frontier[at + 1 :, members]]),
        )

    def _heaviest_subtrees(self, roots: Ints, sign: int, most: int) -> list[Heavy]:
        values = self.weights * own_deltas(self.forest, self.rule.keys, self.rule.decay, 0.0)
        values *= 1 if self.given is None else self.given
        roots = roots[sign * values[roots] > 0]
        roots = roots[np.argsort(-sign * values[roots], kind="stable")[:most]]
        return [self._heavy(root[None], repeat(True), values[root]) for root in roots]

    def _heavy(self, roots: Ints, choices: Iterator[bool], weight: float) -> Heavy:
        text = fragment_text(self.forest, int(roots[0]), lambda _: next(choices))
        return Heavy(text, float(weight), int(self.counts[roots].sum()))


def _signed_sums(values: Floats, starts: Ints) -> tuple[Floats, Floats]:
    """For each run, the sum of its positive values, and the size of the sum of its negative."""
    up, down = np.add.reduceat(np.maximum([values, -values], 0), starts, axis=1)
    return up, down


@compiled
def _spread_down(nodes: Nodes, amounts: Floats) -> None:
    for node in range(len(amounts) - 1, -1, -1):
        for child in nodes.children[child_span(nodes, node)]:
            amounts[child] += amounts[node]
