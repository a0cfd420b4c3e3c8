"""The trees that the local kernels compare (Moschitti, Pighin and Basili 2006, Figure 1).

A candidate's tree is rooted at its lowest common ancestor with the predicate, and keeps only those
two, their ancestors and their descendants.
"""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from srltk.runtime.arrays import Ints, Owned, starts_of
from srltk.srl.batch import Candidates
from srltk.syntax.column import Column

# Whether the candidate is marked, and whether all that is below it is.
CANDIDATE_STRUCTURES = {"AST1": (False, False), "AST1m": (True, False), "AST1cm": (True, True)}


@dataclass(frozen=True)
class SpanningTrees:
    """Trees that share their subtrees. A node comes after its children."""

    labels: Column[str]
    child_starts: Ints
    children: Ints
    roots: Ints
    shared: int  # each node from this one on is in just one place

    def __getitem__(self, rows: Ints) -> "SpanningTrees":
        return replace(self, roots=self.roots[rows])

    def tolist(self) -> list[str]:
        """Each tree in brackets."""
        texts, children = self.labels.tolist(), self.children.tolist()
        starts, shared = self.child_starts.tolist(), self.shared
        for node, (start, stop) in enumerate(pairwise(starts)):
            if stop - start == 1:
                child = children[start]
                texts[node] = f"({texts[node]} {texts[child]})"
                if child >= shared:
                    texts[child] = ""  # or a deep tree would hold every step of each long path
            elif stop > start:
                inside = " ".join([texts[child] for child in children[start:stop]])
                texts[node] = f"({texts[node]} {inside})"
        return [texts[root] for root in self.roots.tolist()]


class _Builder:
    def __init__(self) -> None:
        self.parts: list[tuple[Column[str], Ints, Ints]] = []
        self.size = 0

    def add(self, labels: Column[str], counts: Ints, children: Ints) -> Ints:
        """The numbers of some new nodes, which have this many children each."""
        self.parts.append((labels, counts, children))
        self.size += len(labels)
        return np.arange(self.size - len(labels), self.size)

    def add_chains(self, labels: Column[str], starts: Ints, bottoms: Ints) -> Ints:
        """Runs of nodes that each have the one before as their child, or else one of `bottoms`."""
        children = np.arange(self.size - 1, self.size - 1 + len(labels))
        children[starts[:-1]] = bottoms
        return self.add(labels, np.ones(len(labels), np.int64), children)

    def finished(self, roots: Ints, shared: int) -> SpanningTrees:
        labels, counts, children = zip(*self.parts, strict=True)
        starts = starts_of(np.concatenate(counts))
        return SpanningTrees(
            Column.stacked(*labels), starts, np.concatenate(children), roots, shared
        )


def spanning_trees(c: Candidates, structure: str) -> SpanningTrees:
    p, t, dag = c.predicates, c.predicates.treebank, _Builder()
    is_marked, is_marked_below = CANDIDATE_STRUCTURES[structure]
    marked = t.labels.map("{}-B".format) if is_marked else t.labels
    vocabulary = Column(np.arange(len(t.words.values)), t.words.values)
    dag.add(vocabulary, np.zeros(len(vocabulary), np.int64), np.empty(0, np.int64))
    last = dag.size + len(t.nodes) - 2  # the treebank's nodes go in backwards, ending here

    def add_over_own_children(labels: Column[str], nodes: Ints) -> Ints:
        counts = np.maximum(t.child_counts[nodes], 1)
        rows, places = Owned.ranges(t.child_starts[nodes], counts)
        phrases = last - np.append(t.child_nodes, 0)[places]
        words = t.words.codes[t.starts[nodes]][rows]
        return dag.add(labels[nodes], counts, np.where(t.child_counts[nodes][rows], phrases, words))

    add_over_own_children(marked if is_marked_below else t.labels, t.nodes[-2::-1])
    branches = dag.add_chains(t.labels[p.spine.items], p.spine_starts, t.words.codes[p.token])
    shared = dag.size
    roots = add_over_own_children(marked, c.node)

    far = (c.steps > 1).nonzero()[0]
    above = t.paths_up(t.parents[c.node[far]], c.steps[far] - 1)
    starts = above.starts(len(far))
    roots[far] = dag.add_chains(t.labels[above.items], starts, roots[far])[starts[1:] - 1]

    apart = c.steps.nonzero()[0]
    meeting, is_left = c.meeting[apart], (c.node < p.node[c.predicate])[apart]
    pairs = np.array([roots[apart], branches[meeting - 1]])
    children = np.where(is_left, pairs, pairs[::-1]).T.ravel()
    roots[apart] = dag.add(t.labels[p.spine.items[meeting]], np.full(len(apart), 2), children)
    return dag.finished(roots, shared)
