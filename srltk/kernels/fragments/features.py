"""From the mined features of nodes to the rows and scores of whole trees."""

import numpy as np

from srltk.kernels.design import Design
from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.nodes import Nodes, child_span, list_tree
from srltk.kernels.fragments.mining import Fragments
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Features, Flags, Floats, Ids, Ints, starts_of
from srltk.runtime.compiled import add_row, compiled, span


class FragmentFeatures:
    """Shared features, and a private one for each node in `own` that makes up its Δ(n, n)."""

    def __init__(self, forest: Forest, shared: Fragments, deltas: Floats, own: Flags) -> None:
        self.forest, self.shared = forest, shared
        self.private = deltas.copy()
        _subtract_shared(shared, self.private)
        self.private = np.where(own, self.private.clip(0), 0)

    def scores(self, sources: Ints, coefficients: Floats, targets: Ints) -> Floats:
        """Push the coefficients down the DAG, across the features, and add the scores up it."""
        shape = (len(self.forest), coefficients.shape[1])
        pushed, scores, is_used = np.zeros(shape), np.zeros(shape), np.zeros(shape[0], bool)
        used = np.flatnonzero(coefficients.any(axis=1))
        is_used[sources[used]] = True
        pushed[sources[used]] = coefficients[used]
        wanted = self.forest.below(targets)
        total = np.empty((1, shape[1]))
        _transfer(
            self.forest.nodes, self.shared, self.private, is_used, pushed, wanted, scores, total
        )
        return scores[targets]

    def design(self, roots: Ints) -> Design:
        """The private features of nodes that occur just once are merged into one for each tree."""
        forest, shared = self.forest, self.shared
        uses = np.bincount(roots, minlength=len(forest))
        _count_uses(forest.nodes, uses)
        reused = np.flatnonzero((uses > 1) & (self.private > 0))
        sizes, in_block = np.diff(shared.starts), np.diff(shared.block_starts) > 0
        tree_weights = np.zeros(len(roots))
        plain_count = len(roots) + len(reused) + np.count_nonzero(~in_block)

        # A plain feature has one number; a block has one for each member.
        numbers = np.empty(len(sizes), np.int64)
        numbers[~in_block] = np.arange(len(roots) + len(reused), plain_count)
        numbers[in_block] = plain_count + starts_of(sizes[in_block])[:-1]
        block_rows = np.repeat(
            np.column_stack([numbers, sizes, shared.block_starts[:-1]])[in_block],
            sizes[in_block],
            0,
        )
        places = np.arange(len(block_rows)) + plain_count - block_rows[:, 0]
        block_rows[:, 2] += places * block_rows[:, 1]

        lengths = np.bincount(shared.members, minlength=len(forest))
        lengths[reused] += 1
        starts = starts_of(lengths)
        of_nodes, ends = np.empty(starts[-1], np.uint32), starts[:-1].copy()
        of_nodes[ends[reused]] = len(roots) + np.arange(len(reused))
        ends[reused] += 1
        _list_by_node(shared, numbers, ends, of_nodes)

        entries = np.empty(len(roots) + uses @ lengths, np.uint32)
        spans = np.empty((len(roots), 2), np.int64)
        once, queue = self.private * (uses == 1), np.empty(forest.longest, np.int32)
        _list_by_tree(
            forest.nodes, roots, starts, of_nodes, once, queue, spans, entries, tree_weights
        )
        weights = np.concatenate([tree_weights, self.private[reused], shared.weights[~in_block]])
        rows = Sparse.selecting(np.arange(len(roots)))
        return Design(rows, spans, entries, weights, block_rows, shared.blocks)


@compiled
def _subtract_shared(shared: Fragments, deltas: Floats) -> None:
    for feature in range(len(shared.weights)):
        members = shared.members[span(shared.starts, feature)]
        block = shared.blocks[span(shared.block_starts, feature)]
        for at in range(len(members)):
            share = block[at * len(members) + at] if len(block) else shared.weights[feature]
            deltas[members[at]] -= share


@compiled
def _transfer(
    nodes: Nodes,
    shared: Fragments,
    private: Floats,
    is_used: Flags,
    pushed: Floats,
    wanted: Flags,
    scores: Floats,
    total: Floats,
) -> None:
    for node in range(len(private) - 1, -1, -1):
        if is_used[node]:
            for child in nodes.children[child_span(nodes, node)]:
                is_used[child] = True
                add_row(pushed, child, pushed, node, 1.0)
            if wanted[node]:
                add_row(scores, node, pushed, node, private[node])
    for feature in range(len(shared.weights)):
        members = shared.members[span(shared.starts, feature)]
        block = shared.blocks[span(shared.block_starts, feature)]
        total[:] = 0.0
        is_live = False
        for i in range(len(members)):
            if not is_used[members[i]]:
                continue
            if len(block):
                for j in range(len(members)):
                    if wanted[members[j]]:
                        add_row(scores, members[j], pushed, members[i], block[i * len(members) + j])
            else:
                add_row(total, 0, pushed, members[i], 1.0)
                is_live = True
        if is_live:
            for node in members:
                if wanted[node]:
                    add_row(scores, node, total, 0, shared.weights[feature])
    for node in range(len(private)):
        if wanted[node]:
            for child in nodes.children[child_span(nodes, node)]:
                add_row(scores, node, scores, child, 1.0)


@compiled
def _count_uses(nodes: Nodes, uses: Ints) -> None:
    for node in range(len(uses) - 1, -1, -1):
        if uses[node]:
            for child in nodes.children[child_span(nodes, node)]:
                uses[child] += uses[node]


@compiled
def _list_by_node(shared: Fragments, numbers: Ints, ends: Ints, of_nodes: Features) -> None:
    for feature in range(len(numbers)):
        number = numbers[feature]
        is_block = shared.block_starts[feature + 1] > shared.block_starts[feature]
        for node in shared.members[span(shared.starts, feature)]:
            of_nodes[ends[node]] = number
            ends[node] += 1
            number += is_block


@compiled
def _list_by_tree(
    nodes: Nodes,
    roots: Ints,
    starts: Ints,
    of_nodes: Features,
    once: Floats,
    queue: Ids,
    spans: Ints,
    entries: Features,
    tree_weights: Floats,
) -> None:
    end = 0
    for tree in range(len(roots)):
        spans[tree, 0], entries[end] = end, tree
        end += 1
        for node in queue[: list_tree(nodes, roots[tree], queue)]:
            tree_weights[tree] += once[node]
            for feature in of_nodes[span(starts, node)]:
                entries[end] = feature
                end += 1
        spans[tree, 1] = end
