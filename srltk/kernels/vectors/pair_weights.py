"""A quadratic kernel on binary vectors, as a weight for each pair of features.

Features are ranked, commonest first, and a pair belongs to its rarer feature f. Most pairs that an
input has are common ones, but most that the support vectors have are rare. So there are three
tiers (the last as in Goldberg and Elhadad 2008):

- the commonest f have a weight for every pair and function, in a triangle;
- the next keep only the weights that are not 0, since in one-vs-all few functions use a pair;
- the rest keep no weights, but the few support vectors that have them.
"""

from math import isqrt
from typing import NamedTuple

import numpy as np

from srltk.kernels.numbering import Numbering
from srltk.kernels.sparse import Sparse, sorted_sets
from srltk.runtime.arrays import Bytes, Features, Floats, Ids, Ints, Owned
from srltk.runtime.compiled import compiled, helper, prefetch, span

_CELLS = 2**21  # in each of the first two tiers
_FEWEST_HOLDERS = 5  # of a feature in those tiers
_LANES, _LANE_BITS = 6, 10
LONGEST_VECTOR = 2**_LANE_BITS - 1  # past this, rows of the kernel are cheaper than pairs too


class PairWeights(NamedTuple):
    """The pair of ranks g ≤ f is number f(f + 1)/2 + g. That of f with itself is f alone."""

    ranks: Numbering
    by_size: Floats  # what sharing no feature, one more feature and one more pair add to the kernel
    constant: Floats
    dense_end: int
    dense: Floats  # (pairs, functions)
    listed_end: int
    listed_starts: Ids  # by pair
    listed_functions: Features
    listed_weights: Floats
    starts: Ints  # the support vectors, as rising ranks
    features: Features
    coefficients: Sparse
    holder_starts: Ints  # by rank: the support vectors that have it
    holders: Ints

    @staticmethod
    def of(vectors: Sparse, coefficients: Floats, by_size: Floats) -> "PairWeights":
        (_, columns, _), used = vectors.compacted()
        frequencies = np.bincount(columns, minlength=len(used))
        order = np.argsort(-frequencies, kind="stable")
        ranks, columns = Numbering.of(used[order])[0], np.argsort(order)[columns]
        holders = vectors._replace(columns=columns).transposed(len(used))
        functions, nonzero = coefficients.shape[1], Sparse.from_dense(coefficients)
        listed_end = min(int(np.count_nonzero(frequencies >= _FEWEST_HOLDERS)), isqrt(2 * _CELLS))
        dense_end = min(listed_end, isqrt(2 * _CELLS // functions))
        room = (vectors.lengths() * nonzero.lengths())[
            holders.columns[holders.starts[dense_end] : holders.starts[listed_end]]
        ].sum()
        weights = PairWeights(
            ranks,
            by_size,
            by_size[0] * coefficients.sum(axis=0),
            dense_end,
            np.zeros((dense_end * (dense_end + 1) // 2, functions)),
            listed_end,
            np.zeros(listed_end * (listed_end + 1) // 2 + 1, np.int32),
            np.empty(min(room, _CELLS * functions) + 1, np.uint32),
            np.empty(min(room, _CELLS * functions) + 1),
            *sorted_sets(vectors.starts, columns.astype(np.uint32)),
            nonzero,
            holders.starts,
            holders.columns,
        )
        _fill(weights, np.zeros((listed_end, functions)), np.zeros(listed_end, np.uint8))
        return weights

    def sums(self, vectors: Sparse) -> Floats:
        starts, features = sorted_sets(vectors.starts, self.ranks.places(vectors.columns))
        uses = _Uses.of(starts, features, len(self.ranks.numbers))
        sums = self.constant[None].repeat(vectors.height, axis=0)
        _sum(self, uses, np.zeros(len(self.ranks.numbers), np.int64), sums)
        return sums


class _Uses(NamedTuple):
    """The inputs' known features, commonest first, so that each one's weights are fetched once."""

    features: Features
    vectors: Ints
    starts: Ints  # of the vector, in `features`
    places: Ints  # of the feature itself

    @staticmethod
    def of(starts: Ints, features: Features, known: int) -> "_Uses":
        places = (features < known).nonzero()[0]
        places = Owned.union(Owned(features[places].astype(np.int64), places)).items
        vectors = np.arange(len(starts) - 1).repeat(starts[1:] - starts[:-1])[places]
        return _Uses(features, vectors, starts[vectors], places)


@compiled
def _fill(w: PairWeights, scratch: Floats, is_met: Bytes) -> None:
    end = 0
    for f in range(w.listed_end):
        first = f * (f + 1) // 2
        row = w.dense[first:] if f < w.dense_end else scratch
        for entry in range(w.holder_starts[f], w.holder_starts[f + 1]):
            _prefetch_holder(w, w.holders[min(entry + 6, len(w.holders) - 1)])
            holder = w.holders[entry]
            commoner = w.features[span(w.starts, holder)]
            commoner = commoner[: _count_below(commoner, f)]
            for at in range(w.coefficients.starts[holder], w.coefficients.starts[holder + 1]):
                column, value = np.uint64(w.coefficients.columns[at]), w.coefficients.values[at]
                row[f, column] += w.by_size[1] * value
                value *= w.by_size[2]
                for g in commoner:
                    row[g, column] += value
            if f >= w.dense_end:
                for g in commoner:
                    is_met[g] = 1
        if f >= w.dense_end:
            for g in range(f + 1):
                if is_met[g] or g == f:
                    is_met[g], cell = 0, scratch[g]
                    for function in range(len(cell)):
                        w.listed_functions[end], w.listed_weights[end] = function, cell[function]
                        end += cell[function] != 0
                        cell[function] = 0.0
                w.listed_starts[first + g + 1] = end


@helper
def _prefetch_holder(w: PairWeights, holder: int) -> None:
    prefetch(w.features, w.starts[holder])
    prefetch(w.features, w.starts[holder] + 16)
    prefetch(w.coefficients.columns, w.coefficients.starts[holder])
    prefetch(w.coefficients.values, w.coefficients.starts[holder])


@helper
def _count_below(features: Features, f: int) -> int:
    count = 0
    for at in range(len(features)):
        count += features[at] < np.uint32(f)
    return count


@compiled
def _sum(w: PairWeights, uses: _Uses, held: Ints, sums: Floats) -> None:
    use = 0
    while use < len(uses.places):
        f = int(np.int64(uses.features[uses.places[use]]))  # signed, or sums would be floats
        if f >= w.listed_end:
            use = _add_holders(w, uses, use, held, sums)
            continue
        prefetch(uses.features, uses.starts[min(use + 4, len(uses.places) - 1)])
        partners = uses.features[uses.starts[use] : uses.places[use] + 1]
        first, total = f * (f + 1) // 2, sums[uses.vectors[use]]
        if f < w.dense_end:
            _add_dense(w.dense[first:], partners, total)
        else:
            _add_listed(w, w.listed_starts[first:], partners, total)
        use += 1


@helper
def _add_dense(cells: Floats, partners: Features, total: Floats) -> None:
    if len(total) == 1:
        part = 0.0
        for g in partners:
            part += cells[g, 0]
        total[0] += part
        return
    at = 0
    while at + 4 <= len(partners):  # four at once keep the memory busy
        a, b = cells[partners[at]], cells[partners[at + 1]]
        c, d = cells[partners[at + 2]], cells[partners[at + 3]]
        for function in range(len(total)):
            total[function] += (a[function] + b[function]) + (c[function] + d[function])
        at += 4
    for g in partners[at:]:
        for function in range(len(total)):
            total[function] += cells[g, function]


@helper
def _add_listed(w: PairWeights, starts: Ids, partners: Features, total: Floats) -> None:
    for g in partners:
        for at in range(np.uint64(starts[g]), np.uint64(starts[g + 1])):
            total[w.listed_functions[at]] += w.listed_weights[at]


@helper
def _add_holders(w: PairWeights, uses: _Uses, first: int, held: Ints, sums: Floats) -> int:
    """Serve several uses of one feature, and give the next use.

    Each has a lane of bits in `held`, which is 1 at its vector's commoner features. One sum then
    counts what a holder shares with each of them.
    """
    features, vectors, starts, places = uses
    f, end = int(np.int64(features[places[first]])), first
    while end < min(first + _LANES, len(places)) and features[places[end]] == f:
        for g in features[starts[end] : places[end]]:
            held[g] += 1 << (end - first) * _LANE_BITS
        end += 1
    holders = w.holders[span(w.holder_starts, f)]
    for holder in holders:
        _prefetch_holder(w, holder)
    for holder in holders:
        _add_holder(w, holder, f, held, vectors[first:end], sums)
    for use in range(first, end):
        for g in features[starts[use] : places[use]]:
            held[g] = 0
    return end


@helper
def _add_holder(
    w: PairWeights, holder: int, f: int, held: Ints, inputs: Ints, sums: Floats
) -> None:
    starts, functions, values = w.coefficients
    shared = 0
    for g in w.features[w.starts[holder] :]:
        if g == f:
            break
        shared += held[g]
    for vector in inputs:
        weight = w.by_size[1] + w.by_size[2] * (shared & LONGEST_VECTOR)
        shared >>= _LANE_BITS
        for at in range(np.uint64(starts[holder]), np.uint64(starts[holder + 1])):
            sums[np.uint64(vector), np.uint64(functions[at])] += weight * values[at]
