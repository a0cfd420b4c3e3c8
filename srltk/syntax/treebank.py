"""Many trees in one set of arrays, so that a question is asked of all their nodes at once."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

import numpy as np

from srltk.runtime.arrays import Flags, Ints, Owned, starts_of
from srltk.syntax.column import Column
from srltk.syntax.heads import head_positions
from srltk.syntax.tree import Tree, straightened

NULL = "NULL"


class Treebank:
    """The arrays of `Tree`, with nodes and tokens numbered on from one tree to the next.

    Node -1 and token -1 stand for none, and lead to `NULL`. So does the token after each sentence.
    """

    def __init__(self, trees: Sequence[Tree]) -> None:
        def stacked(rows: Iterable[list[int]], *last: int) -> Ints:
            return np.fromiter(chain(*rows, last), np.int64)

        sizes = stacked([[len(tree.labels) for tree in trees]])
        lengths = stacked([[len(tree.words) + 1 for tree in trees]])
        self.roots, self.first_tokens = starts_of(sizes), starts_of(lengths)
        self.labels = Column.of(chain(*[tree.labels for tree in trees], [NULL]))
        self.words = Column.of(chain(*[[*tree.words, NULL] for tree in trees])).map(straightened)
        self.parents = stacked([tree.parents for tree in trees], -1)
        self.starts = stacked([tree.starts for tree in trees], -1)
        self.ends = stacked([tree.ends for tree in trees], 0)
        self.tag_nodes = stacked([[*tree.tag_nodes, -1] for tree in trees])
        self.parents[:-1] += self.roots[:-1].repeat(sizes)
        self.parents[self.roots[:-1]] = -1
        self.starts[:-1] += (shifts := self.first_tokens[:-1].repeat(sizes))
        self.ends[:-1] += shifts
        self.tag_nodes += self.roots[:-1].repeat(lengths)
        self.tag_nodes[self.first_tokens[1:] - 1] = -1
        self.nodes = np.arange(len(self.parents))
        self.nodes[-1] = -1

        self.tags = self.labels[self.tag_nodes]
        self.lowered = self.words.map(str.lower).where(self.tag_nodes >= 0, NULL)
        self.afters = self.tag_nodes[self.ends - 1] + 1  # the node that follows each subtree
        # Node n's children are `child_nodes[child_starts[n]:child_stops[n]]`.
        self.child_nodes = self.parents.argsort(kind="stable")[len(trees) + 1 :]
        self.child_counts = np.bincount(self.parents[self.child_nodes], minlength=len(self.nodes))
        self.child_stops = self.child_counts.cumsum()
        self.child_starts = self.child_stops - self.child_counts
        self.child_labels = self.labels[self.child_nodes]

    def children(self, nodes: Owned) -> Owned:
        """Left to right, each with its parent's owner."""
        rows, places = Owned.ranges(self.child_starts[nodes.items], self.child_counts[nodes.items])
        return Owned(nodes.owners[rows], self.child_nodes[places])

    def labelled(self, nodes: Owned, *labels: str) -> Owned:
        return nodes.where(self.labels[nodes.items].among(*labels))

    def has_child(self, flags: Flags) -> Flags:
        """For each node, whether any of its children is flagged."""
        found = np.zeros(len(self.nodes), bool)
        found[self.parents[flags]] = True
        return found

    @cached_property
    def places(self) -> Ints:
        """Where each node is in `child_nodes`; past its end for a root."""
        places = np.full(len(self.nodes), len(self.child_nodes))
        places[self.child_nodes] = np.arange(len(self.child_nodes))
        return places

    @cached_property
    def right_sisters(self) -> Ints:
        is_sister = (self.parents[self.afters] == self.parents) & (self.parents >= 0)
        return np.where(is_sister, self.afters, -1)

    @cached_property
    def left_sisters(self) -> Ints:
        sisters = np.full(len(self.nodes), -1)
        sisters[self.right_sisters] = self.nodes
        sisters[-1] = -1
        return sisters

    @cached_property
    def depths(self) -> Ints:
        """In pre-order, every earlier node is an ancestor unless its subtree has ended."""
        return self.nodes - np.bincount(self.afters[:-1], minlength=len(self.nodes)).cumsum()

    @cached_property
    def _by_depth(self) -> Ints:
        return np.sort(self.depths[:-1] * len(self.nodes) + self.nodes[:-1])

    def ancestor(self, nodes: Ints, depths: Ints) -> Ints:
        """The ancestor at a depth is the last node so far of that depth."""
        row_starts = depths * len(self.nodes)
        found = self._by_depth.searchsorted(row_starts + nodes, "right") - 1
        return self._by_depth[found] - row_starts

    def paths_up(self, nodes: Ints, lengths: Ints) -> Owned:
        """For each node: itself, its parent and so on, this many in all."""
        rows, negated_depths = Owned.ranges(-self.depths[nodes], lengths)
        return Owned(rows, self.ancestor(nodes[rows], -negated_depths))

    @staticmethod
    def follow(links: Ints) -> Ints:
        """Where each node's chain of links ends, which is at a node that links to itself."""
        while ((further := links[links]) != links).any():
            links = further
        return links

    def nearest(self, flags: Flags, links: Ints) -> Ints:
        """The first flagged node on each node's chain of links, such as `parents`, or -1."""
        return self.follow(np.where(flags, self.nodes, links))

    @cached_property
    def productions(self) -> Column[tuple[str, ...]]:
        """Each node's label, and then its children's."""
        phrases = self.child_counts.nonzero()[0]
        children = self.children(Owned.each(phrases))
        rows, nodes = Owned.union(Owned.each(phrases), children)  # a parent precedes its children
        listed = self.labels[nodes].runs(Owned(rows, nodes).starts(len(phrases)))
        places = (self.child_counts > 0).cumsum() - 1
        alone: Column[tuple[str, ...]] = self.labels.map(lambda label: (label,))
        return listed[places].where(self.child_counts > 0, alone) if len(phrases) else alone

    @cached_property
    def _heads_and_contents(self) -> list[Ints]:
        positions = np.array(list(map(head_positions, self.productions.values)))
        children, is_phrase = np.append(self.child_nodes, -1), self.child_counts > 0
        chosen = children[self.child_starts + positions[self.productions.codes].T]
        return [self.starts[self.follow(np.where(is_phrase, each, self.nodes))] for each in chosen]

    @property
    def heads(self) -> Ints:
        """Each node's head token."""
        return self._heads_and_contents[0]

    @property
    def contents(self) -> Ints:
        """Each node's content token: "talk" in "at a talk" and in "will talk"."""
        return self._heads_and_contents[1]
