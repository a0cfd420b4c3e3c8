"""The subsequence kernels of `matching.py`, for many trees against many. Nothing is approximated.

Comparing two nodes child by child spends its time on branches and on children that differ. Here a
left node meets all the nodes of a tile of right trees at once, through lists of what can match:

- the *nodes* with its key;
- for each child, the *slots*: places where such a node has a child with that child's key;
- for each two children, the *links*: pairs of those slots that are in one node and in that order.

The subsequences that end in a slot sum to the children's Δ times 1 plus what its links bring from
earlier slots, decayed by the gaps. So every loop is a pass over one list, without a branch.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srltk.kernels.base import NoExplicitForm, Rows, weighted_rows
from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.nodes import Nodes, list_tree
from srltk.kernels.numbering import distinct
from srltk.kernels.trees.matching import LEAST_SIMILARITY, STRINGS, Rule
from srltk.runtime.arrays import Flags, Floats, Ids, Ints, runs_of, starts_of
from srltk.runtime.compiled import compiled, helper, span
from srltk.runtime.threads import in_threads, slices

Places = NDArray[np.uint32]  # unsigned, so that Numba does not check for negative indices
_TILE_NODES, _BATCH_NODES = 2**15, 2**8  # so that their Δs stay in the processor's cache
_BATCHES_PER_JOB = 32
_MOST_LINKS = 2**22
_LINKS_PER_CELL = 8  # that cost as much as comparing two children in `matching.py`


class Grove(NamedTuple):
    """Some consecutive trees as a DAG of their own, numbered with children first."""

    roots: Ints
    keys: Ints
    is_leaf: Flags
    words: Ints  # the row of the node's vector, or -1
    child_starts: Ints
    children: Ints


class _Lists(NamedTuple):
    """List k has the code `codes[k]`, which rise, and the entries `span(starts, k)`."""

    codes: Ints
    starts: Ints


class _Index(NamedTuple):
    """Nodes, slots and links are each stored list after list, and named by rank within a list."""

    nodes: _Lists
    singles: Floats  # by node: Δ of the fragment that is the node alone
    words: Places  # by node: its column among the similarities
    slots: _Lists
    parents: Places
    children: Places
    links: _Lists
    earlier: Places
    later: Places
    decays: Floats
    edges: Places  # (parent, child) as places among all nodes, lowest first
    roots: Places


class _Work(NamedTuple):
    lists: Ints  # by left node: its list of right nodes, or -1
    offsets: Ints  # by left node: where its Δs with those are
    deltas: Floats
    slots: Ints  # by child of the left node at hand: its list of slots, or -1
    places: Ints  # by child: where its sums are in `endings`
    endings: Floats
    totals: Floats  # by right node


class Tiling:
    """Right trees in tiles. Those that suit no tile are left to `plain`."""

    def __init__(
        self, forest: Forest, rule: Rule, roots: Ints, plain: Callable[[Ints], Rows]
    ) -> None:
        self.forest, self.rule, self.size = forest, rule, len(roots)
        self.tiles: list[tuple[slice, _Tile]] = []
        self.others: list[tuple[slice, Rows]] = []
        for part, grove in _groves(forest, rule, roots, _TILE_NODES):
            try:
                self.tiles.append((part, _Tile(rule, grove)))
            except NoExplicitForm:
                self.others.append((part, plain(roots[part])))

    def rows(self, items: Ints) -> Floats:
        out = np.empty((len(items), self.size))
        for some, left in _groves(self.forest, self.rule, items, _BATCH_NODES):
            weights = _node_weights(self.rule, left, np.eye(len(left.roots)))
            for part, tile in self.tiles:
                out[some, part] = tile.sums([(left, weights)], len(left.roots))
        for part, rows in self.others:
            out[:, part] = rows(items)
        return out

    def sums(self, sources: Ints, coefficients: Floats) -> Floats:
        """(right trees, functions): Σ coefficient·K over the sources."""
        used, width = np.flatnonzero(coefficients.any(axis=1)), coefficients.shape[1]
        sources, coefficients, out = sources[used], coefficients[used], np.zeros((self.size, width))
        batches = [
            (left, _node_weights(self.rule, left, coefficients[some]))
            for some, left in _groves(self.forest, self.rule, sources, _BATCH_NODES)
        ]
        count = max(1, min(len(batches) // 4, _BATCHES_PER_JOB))
        jobs = [(*tile, some) for tile in self.tiles for some in slices(len(batches), count)]
        for turn in slices(len(jobs), 256):
            for part, sums in in_threads(
                lambda job: (job[0], job[1].sums(batches[job[2]], width)), jobs[turn]
            ):
                out[part] += sums.T
        for part, rows in self.others:
            out[part] += weighted_rows(rows, sources, coefficients, part.stop - part.start)
        return out


def _groves(forest: Forest, rule: Rule, roots: Ints, size: int) -> Iterator[tuple[slice, Grove]]:
    """Cut the trees into groves of about `size` distinct nodes."""
    if rule.family == STRINGS:
        yield from _strings(forest, roots, size)
        return
    numbers, start = np.zeros(len(forest), np.int32), 0
    queue, found = np.empty(forest.longest, np.int32), np.empty(size + forest.longest, np.int64)
    while start < len(roots):
        trees, count = _gather(forest.nodes, roots[start:], size, queue, numbers, found)
        part, nodes = slice(start, start + trees), found[:count]
        starts, slots = runs_of(forest.nodes.child_starts, nodes)
        tops, children = (
            numbers[some] - np.int64(1) for some in (roots[part], forest.nodes.children[slots])
        )
        keys, words = (each[nodes].astype(np.int64) for each in (rule.keys, rule.words))
        yield (
            part,
            Grove(
                tops.astype(np.int64),
                keys,
                forest.is_leaf[nodes],
                words,
                starts,
                children.astype(np.int64),
            ),
        )
        numbers[nodes], start = 0, part.stop


def _strings(forest: Forest, roots: Ints, size: int) -> Iterator[tuple[slice, Grove]]:
    """A string becomes a node with a key that all share, over leaves with its children's names."""
    lengths = forest.nodes.child_starts[roots + 1] - forest.nodes.child_starts[roots]
    cuts = np.flatnonzero(np.diff(starts_of(lengths + 1)[:-1] // (4 * size), prepend=-1, append=-1))
    for part in map(slice, cuts[:-1], cuts[1:]):
        strings, tops = distinct(roots[part])
        starts, slots = runs_of(forest.nodes.child_starts, strings)
        names, children = distinct(
            forest.nodes.labels[forest.nodes.children[slots]].astype(np.int64)
        )
        keys = np.append(names, np.full(len(strings), -1))
        starts = np.append(np.zeros(len(names), np.int64), starts)
        yield (
            part,
            Grove(tops + len(names), keys, keys >= 0, np.full(len(keys), -1), starts, children),
        )


class _Tile:
    """Right trees, indexed. Refused if their nodes are so wide that plain matching is quicker."""

    def __init__(self, rule: Rule, grove: Grove) -> None:
        self.rule, widths = rule, np.diff(grove.child_starts)
        if widths @ widths > 2 * _MOST_LINKS:
            raise NoExplicitForm
        owners = np.repeat(np.arange(len(widths)), widths)
        nodes, by_key, node_lists, node_ranks = _listed(grove.keys)
        slots, by_keys, slot_lists, slot_ranks = _listed(
            node_lists[owners] * len(nodes.codes) + node_lists[grove.children]
        )
        firsts = grove.child_starts[owners]
        before = np.arange(len(owners)) - firsts
        later = np.repeat(np.arange(len(owners)), before)
        earlier = np.arange(len(later)) + (firsts - starts_of(before)[:-1])[later]
        links, by_slots, _, _ = _listed(slot_lists[earlier] * len(slots.codes) + slot_lists[later])
        cells = np.bincount(node_lists, widths) ** 2
        if (np.diff(links.starts) ** 2.0).sum() > _LINKS_PER_CELL * cells.sum():
            raise NoExplicitForm
        earlier, later = earlier[by_slots], later[by_slots]
        places = (nodes.starts[node_lists] + node_ranks).astype(np.uint32)
        heights = np.zeros(len(widths), np.int64)
        _measure_heights(grove, heights)
        # Siblings are kept apart, so that one addition need not wait for the one before.
        rising = np.argsort(heights[owners] << 32 | before, kind="stable")
        edges = np.column_stack([places[owners], places[grove.children]])[rising]
        self.words, self.kinds, columns = _words_of(grove)
        self.index = _Index(
            nodes,
            np.where(grove.is_leaf[by_key], rule.leaf, rule.single),
            columns[by_key].astype(np.uint32),
            slots,
            node_ranks[owners[by_keys]],
            node_ranks[grove.children[by_keys]],
            links,
            slot_ranks[earlier],
            slot_ranks[later],
            (rule.decay ** np.arange(widths.max()))[later - earlier - 1],
            edges[:0] if rule.family == STRINGS else edges,
            places[grove.roots],
        )

    def sums(self, batches: Iterable[tuple[Grove, Floats]], width: int) -> Floats:
        """(width, right trees): Σ weight·K over left trees, which have `width` weights each."""
        out = np.zeros((width, len(self.index.roots)))
        deltas, endings = np.empty(0), np.empty(2**16)
        totals, nodes = np.empty(len(self.index.singles)), self.index.nodes
        sizes = np.append(np.diff(nodes.starts), 0)
        for left, weights in batches:
            lists = np.searchsorted(nodes.codes[:-1], left.keys)
            lists[nodes.codes[lists] != left.keys] = -1
            offsets = starts_of(sizes[lists])
            if offsets[-1] > len(deltas):
                deltas = np.empty(offsets[-1] * 5 // 4)
            slots, places = np.empty((2, len(left.children)), np.int64)
            work = _Work(lists, offsets, deltas, slots, places, endings, totals)
            similarities, rows = self._similarities(left)
            while not _deltas(self.rule, left, self.index, similarities, rows, work):
                work = work._replace(endings=(endings := np.empty(4 * len(endings))))
            _add_sums(self.rule, left, weights, self.index, work, out)
        return out

    def _similarities(self, left: Grove) -> tuple[Floats, Ints]:
        """Between the words on each side, for those of one kind; and each left node's row."""
        if not len(self.words):
            return np.empty((0, 0)), left.words
        (words, kinds, rows), vectors = _words_of(left), self.rule.vectors
        out = np.empty((len(words), len(self.words)))
        for kind in np.unique(kinds):
            own, other = (slice(*k.searchsorted([kind, kind + 1])) for k in (kinds, self.kinds))
            out[own, other] = vectors[words[own]] @ vectors[self.words[other]].T
        out[np.intersect1d(words, self.words, True, True)[1:]] = 1
        return out, rows


def _node_weights(rule: Rule, grove: Grove, of_trees: Floats) -> Floats:
    """(nodes, width): the weights of the trees that a node is in, once for each occurrence."""
    weights = np.zeros((len(grove.keys), of_trees.shape[1]))
    _push_down(grove, np.ascontiguousarray(of_trees), weights, rule.family != STRINGS)
    return weights


def _listed(codes: Ints) -> tuple[_Lists, Ints, Ints, Places]:
    """Group by code. Also give the new order, and each entry's list and rank there."""
    order = np.argsort(codes, kind="stable")
    starts = np.append(np.flatnonzero(np.diff(codes[order], prepend=-2)), len(codes))
    lists, ranks = np.empty(len(codes), np.int64), np.empty(len(codes), np.uint32)
    lists[order] = in_order = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    ranks[order] = np.arange(len(codes)) - starts[in_order]
    return _Lists(codes[order[starts[:-1]]], starts), order, lists, ranks


def _words_of(grove: Grove) -> tuple[Ints, Ints, Ints]:
    """The distinct words, their keys, which rise with them, and each node's place among them."""
    at = np.flatnonzero(grove.words >= 0)
    words, firsts, inverse = np.unique(grove.words[at], return_index=True, return_inverse=True)
    places = grove.words.copy()
    places[at] = inverse
    return words, grove.keys[at[firsts]], places


@compiled
def _gather(
    nodes: Nodes, roots: Ints, size: int, queue: Ids, numbers: Ids, found: Ints
) -> tuple[int, int]:
    """Number nodes from 1, tree after tree. Give how many trees and nodes were taken."""
    trees = count = 0
    while trees < min(len(roots), size) and count < size:
        for node in queue[: list_tree(nodes, roots[trees], queue)][::-1]:
            if not numbers[node]:
                found[count] = node
                count += 1
                numbers[node] = count
        trees += 1
    return trees, count


@compiled
def _measure_heights(grove: Grove, heights: Ints) -> None:
    for node in range(len(heights)):
        for child in grove.children[span(grove.child_starts, node)]:
            heights[node] = max(heights[node], heights[child] + 1)


@compiled
def _push_down(grove: Grove, of_trees: Floats, weights: Floats, to_children: bool) -> None:
    for tree in range(len(of_trees)):
        _add_scaled(weights[grove.roots[tree]], of_trees[tree], 1.0)
    for node in range(len(weights) - 1 if to_children else -1, -1, -1):
        for child in grove.children[span(grove.child_starts, node)]:
            _add_scaled(weights[child], weights[node], 1.0)


@compiled
def _deltas(
    rule: Rule, left: Grove, right: _Index, similarities: Floats, rows: Ints, work: _Work
) -> bool:
    """Δ of each left node with its list of right nodes. False if `endings` is too small."""
    for m in range(len(left.keys)):
        if work.lists[m] < 0:
            continue
        nodes = span(right.nodes.starts, work.lists[m])
        singles, deltas = right.singles[nodes], work.deltas[span(work.offsets, m)]
        if left.is_leaf[m]:
            deltas[:] = rule.leaf
        else:
            for n in range(len(singles)):
                deltas[n] = singles[n]
            if not _add_subsequences(rule, left, m, right, work, deltas):
                return False
        if rows[m] >= 0:
            row, words = similarities[rows[m]], right.words[nodes]
            for n in range(len(words)):
                deltas[n] *= row[words[n]] * (row[words[n]] >= LEAST_SIMILARITY)
    return True


@helper
def _add_subsequences(
    rule: Rule, left: Grove, m: int, right: _Index, work: _Work, deltas: Floats
) -> bool:
    """If lengths are limited, a child's sums are kept by length, in planes one after another."""
    children = left.children[span(left.child_starts, m)]
    is_limited = 0 < rule.longest < len(children)
    used, mu = 0, rule.mu
    for i in range(len(children)):
        work.slots[i], work.places[i] = -1, used
        if work.lists[children[i]] >= 0:
            code = work.lists[m] * len(right.nodes.codes) + work.lists[children[i]]
            work.slots[i] = _find(right.slots, code)
        if work.slots[i] < 0:
            continue
        slots = span(right.slots.starts, work.slots[i])
        parents, below = right.parents[slots], right.children[slots]
        size, planes = len(parents), min(i + 1, rule.longest) if is_limited else 1
        if used + planes * size > len(work.endings):
            return False
        endings = work.endings[used : used + planes * size]
        used += planes * size
        endings[:size] = mu
        endings[size:] = 0.0
        for before in range(i):
            if work.slots[before] >= 0:
                _follow_links(rule, right, work, before, i, is_limited, endings)
        of_child = work.deltas[work.offsets[children[i]] :]
        for plane in range(planes):
            ending = endings[plane * size :]
            for slot in range(size):
                value = ending[slot] * of_child[below[slot]]
                ending[slot] = value
                deltas[parents[slot]] += value
    return True


@helper
def _follow_links(
    rule: Rule, right: _Index, work: _Work, before: int, i: int, is_limited: bool, endings: Floats
) -> None:
    found = _find(right.links, work.slots[before] * len(right.slots.codes) + work.slots[i])
    if found < 0:
        return
    links, sizes = span(right.links.starts, found), right.slots.starts
    earlier, later, decays = right.earlier[links], right.later[links], right.decays[links]
    old_size = sizes[work.slots[before] + 1] - sizes[work.slots[before]]
    size = sizes[work.slots[i] + 1] - sizes[work.slots[i]]
    decay = rule.decay ** (i - before - 1)
    for plane in range(min(before + 1, rule.longest - 1) if is_limited else 1):
        source = work.endings[work.places[before] + plane * old_size :]
        target = endings[(plane + is_limited) * size :]
        for link in range(len(decays)):
            target[later[link]] += decay * decays[link] * source[earlier[link]]


@compiled
def _add_sums(
    rule: Rule, left: Grove, weights: Floats, right: _Index, work: _Work, out: Floats
) -> None:
    totals, edges = work.totals, right.edges
    for column in range(len(out)):
        totals[:] = 0.0
        for m in range(len(weights)):
            weight = weights[m, column]
            if weight and work.lists[m] >= 0:
                nodes = span(right.nodes.starts, work.lists[m])
                some, deltas = totals[nodes], work.deltas[work.offsets[m] :]
                if rule.single_nodes:
                    _add_scaled(some, deltas, weight)
                elif not left.is_leaf[m]:
                    singles = right.singles[nodes]
                    for n in range(len(some)):
                        some[n] += weight * (deltas[n] - singles[n])
        for edge in range(len(edges)):
            totals[edges[edge, 0]] += totals[edges[edge, 1]]
        row = out[column]
        for tree in range(len(row)):
            row[tree] += totals[right.roots[tree]]


@helper
def _add_scaled(target: Floats, source: Floats, scale: float) -> None:
    for at in range(len(target)):
        target[at] += scale * source[at]


@helper
def _find(lists: _Lists, code: int) -> int:
    low, count = 0, len(lists.codes)
    while count > 1:
        half = count >> 1
        low += half * (lists.codes[low + half] <= code)
        count -= half
    return low if count and lists.codes[low] == code else -1
