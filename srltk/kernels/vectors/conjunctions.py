"""Polynomial kernels on binary vectors, as weighted counts of shared conjunctions.

If x and y share k features, any polynomial of degree d in k is Σ c[j]·C(k, j) for j ≤ d: each
conjunction of j features that both have adds c[j] (Kudo and Matsumoto 2003). Both routines walk the
conjunctions depth first. A group is the vectors that have one, each with the features that it has
left to extend it by. Rare features come first in a vector, so most groups are small and soon end.
"""

from math import comb
from typing import NamedTuple

import numpy as np

from srltk.kernels.design import Design
from srltk.kernels.sparse import Sparse, sorted_sets
from srltk.runtime.arrays import Features, Floats, Ints
from srltk.runtime.compiled import add_row, compiled, helper
from srltk.runtime.threads import core_count, in_threads, slices

_MOST_TARGETS = 100_000


class _Walk(NamedTuple):
    features: Features
    members: Ints  # (n, 2): a vector's place in the call, and where its remaining features start
    ends: Ints  # by place in the call: where its features end
    groups: Ints  # the stack, (n, 4): first member, end, size of the conjunction, a number to keep
    slots: Features  # by feature: its number, from 1, among the extensions of the group; else 0
    extensions: Features  # by slot: the feature
    counts: Ints  # by slot: how many members have it
    cursors: Ints  # by slot: where its subgroup's next member goes, or -1 if it has no subgroup


class Conjunctions:
    def __init__(self, vectors: Sparse, feature_count: int, weights: Floats) -> None:
        """`weights[j]` is what a conjunction of j features adds to the kernel."""
        ranks = np.empty(feature_count, np.uint32)
        frequencies = np.bincount(vectors.columns, minlength=feature_count)
        ranks[np.argsort(frequencies, kind="stable")] = np.arange(feature_count)
        self.starts, self.features = sorted_sets(vectors.starts, ranks[vectors.columns])
        self.feature_count, self.weights = feature_count, weights

    def _walk(self, items: Ints) -> _Walk:
        degree, slots = len(self.weights) - 1, self.feature_count + 1
        starts, ends = self.starts[items], self.starts[items + 1]
        members = np.empty((len(items) + (degree - 1) * int(np.sum(ends - starts)), 2), np.int64)
        members[: len(items), 0], members[: len(items), 1] = np.arange(len(items)), starts
        return _Walk(
            self.features,
            members,
            ends,
            np.empty((degree * slots, 4), np.int64),
            np.zeros(slots, np.uint32),
            np.empty(slots, np.uint32),
            np.empty(slots, np.int64),
            np.empty(slots, np.int64),
        )

    def design(self, items: Ints) -> Design:
        """A vector's run starts with its private feature and the empty conjunction."""
        lengths = self.starts[items + 1] - self.starts[items]
        counts = conjunction_counts(int(lengths.max(initial=0)), len(self.weights) - 1)[lengths]
        room = counts.sum(axis=1).astype(np.int64) + 1
        spans = np.column_stack([np.cumsum(room) - room] * 2)
        entries = np.empty(room.sum(), np.uint32)
        entries[spans[:, 0]], entries[spans[:, 0] + 1] = np.arange(len(items)), len(items)
        spans[:, 1] += 2
        weights = np.empty(len(items) + 1 + len(entries) // 2)
        weights[: len(items)], weights[len(items)] = (
            counts[:, 1:] @ self.weights[1:],
            self.weights[0],
        )
        numbers = np.empty(self.feature_count + 1, np.int64)
        count = _mine(self._walk(items), self.weights, numbers, spans, entries, weights)
        rows = Sparse.selecting(np.arange(len(items)))
        return Design.plain(rows, spans, entries, weights[:count].clip(0))

    def scores(self, sources: Ints, coefficients: Floats, targets: Ints) -> Floats:
        """A target's sum is taken in an order that the other targets have no part in."""
        used = np.flatnonzero(coefficients.any(axis=1))
        sources, coefficients = sources[used], coefficients[used]
        scores = np.empty((len(targets), coefficients.shape[1]))
        scores[:] = self.weights[0] * coefficients.sum(axis=0)
        nonzero = Sparse.from_dense(coefficients)  # in one-vs-all, a few of a vector's dozens

        def score(part: slice) -> None:
            walk = self._walk(np.concatenate([sources, targets[part]]))
            table = np.empty((self.feature_count + 1, coefficients.shape[1]))
            _score(walk, self.weights, nonzero, table, scores[part])

        share = max(len(targets) // core_count() + 1, len(sources) // 4)
        in_threads(score, slices(len(targets), min(share, max(_MOST_TARGETS, len(sources)))))
        return scores


def conjunction_counts(longest: int, degree: int) -> Floats:
    """C(n, j) for each length n and size j."""
    return np.array([[comb(n, j) for j in range(degree + 1)] for n in range(longest + 1)], float)


@compiled
def _mine(
    w: _Walk, by_size: Floats, numbers: Ints, spans: Ints, entries: Features, weights: Floats
) -> int:
    """Number the shared conjunctions. One that its whole group has is merged into the group's."""
    count, top = len(spans) + 1, 1
    _set_group(w.groups[0], 0, len(spans), 0, len(spans))
    while top:
        top -= 1
        first, end, size, own = w.groups[top]
        weight, found = by_size[size + 1], _find_extensions(w, first, end)
        numbers[0] = -1
        for slot in range(1, found + 1):
            if w.counts[slot] < 2:
                numbers[slot] = -1
            elif w.counts[slot] == end - first:
                numbers[slot] = own
                weights[own] += weight
            else:
                numbers[slot], weights[count] = count, weight
                count += 1
        for member in range(first, end):
            place = w.members[member, 0]
            at, shared = spans[place, 1], 0
            for feature in w.features[_remaining(w, member)]:
                number = numbers[w.slots[feature]]
                entries[at] = number  # harmless if it is not kept, and cheaper than a branch
                at += (number >= 0) & (number != own)
                shared += number >= 0
            spans[place, 1] = at
            weights[place] -= weight * shared
        if size + 2 < len(by_size):
            free = end
            for slot in range(1, found + 1):
                w.cursors[slot] = free if numbers[slot] >= 0 else -1
                if numbers[slot] >= 0:
                    _set_group(w.groups[top], free, free + w.counts[slot], size + 1, numbers[slot])
                    free += w.counts[slot]
                    top += 1
            _fill_subgroups(w, first, end)
        _forget_extensions(w, found)
    return count


@compiled
def _score(w: _Walk, by_size: Floats, coefficients: Sparse, table: Floats, scores: Floats) -> None:
    """A group lists its sources first, and keeps where its targets start."""
    sources, top = len(coefficients.starts) - 1, 1
    _set_group(w.groups[0], 0, len(w.ends), 0, sources)
    while top:
        top -= 1
        first, end, size, middle = w.groups[top]
        has_subgroups = size + 2 < len(by_size)
        # Subgroups are visited in the order of their slots, which only the sources may decide.
        by_sources = has_subgroups or middle - first <= end - middle
        found = _find_extensions(w, first if by_sources else middle, middle if by_sources else end)
        table[: found + 1] = 0.0
        for member in range(first, middle):
            _scatter(w, member, coefficients, table)
        for member in range(middle, end):
            _gather(w, member, table, by_size[size + 1], scores, w.members[member, 0] - sources)
        if has_subgroups:
            w.cursors[: found + 1] = 0
            for member in range(middle, end):
                for feature in w.features[_remaining(w, member)]:
                    w.cursors[w.slots[feature]] += 1
            free = end
            for slot in range(1, found + 1):
                targets = w.cursors[slot]
                w.cursors[slot] = free if targets else -1
                if targets:
                    split = free + w.counts[slot]
                    _set_group(w.groups[top], free, split + targets, size + 1, split)
                    free = split + targets
                    top += 1
            _fill_subgroups(w, first, end)
        _forget_extensions(w, found)


@helper
def _scatter(w: _Walk, member: int, coefficients: Sparse, table: Floats) -> None:
    """Row 0 takes the features that have no slot. If there are any, no target reads it."""
    source, features = w.members[member, 0], w.features[_remaining(w, member)]
    for at in range(coefficients.starts[source], coefficients.starts[source + 1]):
        column, value = np.uint64(coefficients.columns[at]), coefficients.values[at]
        for feature in features:
            table[w.slots[feature], column] += value


@helper
def _gather(w: _Walk, member: int, table: Floats, weight: float, scores: Floats, to: int) -> None:
    if table.shape[1] == 1:
        total = 0.0
        for feature in w.features[_remaining(w, member)]:
            total += table[w.slots[feature], 0]
        scores[to, 0] += weight * total
    else:
        for feature in w.features[_remaining(w, member)]:
            if w.slots[feature]:
                add_row(scores, to, table, w.slots[feature], weight)


@helper
def _remaining(w: _Walk, member: int) -> slice:
    return slice(w.members[member, 1], w.ends[w.members[member, 0]])


@helper
def _set_group(group: Ints, first: int, end: int, size: int, kept: int) -> None:
    group[0], group[1], group[2], group[3] = first, end, size, kept


@helper
def _find_extensions(w: _Walk, first: int, end: int) -> int:
    found = 0
    for member in range(first, end):
        for feature in w.features[_remaining(w, member)]:
            if not w.slots[feature]:
                found += 1
                w.slots[feature], w.extensions[found], w.counts[found] = found, feature, 0
            w.counts[w.slots[feature]] += 1
    return found


@helper
def _forget_extensions(w: _Walk, found: int) -> None:
    for feature in w.extensions[1 : found + 1]:
        w.slots[feature] = 0


@helper
def _fill_subgroups(w: _Walk, first: int, end: int) -> None:
    """Subgroups go after their group, which is the last one in `members` that is still needed."""
    w.cursors[0] = -1
    for member in range(first, end):
        place, at = w.members[member]
        for feature in w.features[_remaining(w, member)]:
            at += 1
            free = w.cursors[w.slots[feature]]
            if free >= 0:
                w.members[free, 0], w.members[free, 1] = place, at
                w.cursors[w.slots[feature]] = free + 1
