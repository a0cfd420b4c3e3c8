"""A sketch of the partial tree kernels, from which the solver starts. No result rests on it.

Each end of a fragment costs a factor of μλ², so at the usual decays nearly all that two different
subtrees share is in fragments with one end: downward paths. Short paths are few, and a private
feature for each subtree stands for the rest.
"""

import numpy as np

from srltk.kernels.base import Kernel, NoExplicitForm, Rows, Scorer
from srltk.kernels.design import Design
from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.nodes import Nodes, child_span
from srltk.kernels.fragments.features import FragmentFeatures
from srltk.kernels.fragments.mining import Fragments
from srltk.kernels.numbering import distinct
from srltk.kernels.trees.matching import Rule
from srltk.runtime.arrays import Floats, Ints, runs_of, starts_of
from srltk.runtime.compiled import compiled

_LONGEST = 4
_ENTRIES_PER_TREE = 60


class Paths(Kernel):
    width = _ENTRIES_PER_TREE

    def __init__(self, exact: Kernel, forest: Forest, rule: Rule) -> None:
        if min(rule.mu, rule.decay) <= 0:
            raise NoExplicitForm
        self.size, self.exact = exact.size, exact
        singles = np.where(forest.is_leaf, rule.leaf, rule.single)
        of_all = singles.copy()
        _weigh_fragments(forest.nodes, rule.decay, rule.mu, of_all)
        if not rule.single_nodes:
            of_all -= singles
        shared = _shared_paths(forest, rule, singles)
        self.features = FragmentFeatures(forest, shared, of_all, np.ones(len(forest), bool))

    def pairs(self, left: Ints, right: Ints) -> Floats:
        return self.exact.pairs(left, right)

    def against(self, columns: Ints) -> Rows:
        return self.exact.against(columns)

    def design(self, items: Ints) -> Design:
        return self.features.design(items)

    def scorer(self, sources: Ints, targets: Ints) -> Scorer:
        return lambda coefficients: self.features.scores(sources, coefficients, targets)


def _shared_paths(forest: Forest, rule: Rule, singles: Floats) -> Fragments:
    """Length by length. Occurrence k is of the path `paths[k]`, from the node `tops[k]`."""
    nodes, labels = forest.nodes, forest.nodes.labels.astype(np.int64)
    parents = np.repeat(np.arange(len(forest)), np.diff(nodes.child_starts))
    tops, weights = np.arange(len(forest)), singles
    codes = 2 * labels + (singles != rule.single)
    sizes, members, shared_weights = [], [], []
    for length in range(1, _LONGEST + 1):
        paths = distinct(codes)[1]
        if length > 1 or rule.single_nodes:
            counts = np.bincount(paths)
            shared = np.flatnonzero(counts[paths] > 1)
            shared = np.sort(paths[shared] << 32 | shared) & 0xFFFFFFFF
            sizes.append(counts[counts > 1])
            members.append(tops[shared].astype(np.int32))
            shared_weights.append(weights[shared[starts_of(sizes[-1])[:-1]]])
        if length < _LONGEST:
            by_top = starts_of(np.bincount(tops, minlength=len(forest)))
            starts, below = runs_of(by_top, nodes.children.astype(np.int64))
            tops, weights = np.repeat(parents, np.diff(starts)), rule.mu * weights[below]
            codes = paths[below] << 32 | labels[tops]
    starts = starts_of(np.concatenate(sizes))
    joined = np.concatenate(members), np.concatenate(shared_weights)
    return Fragments(starts, *joined, np.zeros_like(starts), np.empty(0))


@compiled
def _weigh_fragments(nodes: Nodes, decay: float, mu: float, of_all: Floats) -> None:
    """Add to each node's own weight that of the larger fragments that start there."""
    for node in range(len(of_all)):
        earlier = 0.0
        for child in nodes.children[child_span(nodes, node)]:
            ending = of_all[child] * (1 + earlier)
            earlier = decay * decay * earlier + ending
            of_all[node] += mu * ending
