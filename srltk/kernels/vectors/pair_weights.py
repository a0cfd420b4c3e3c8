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
from srltk.runtime.arrays import Bytes, Features, Floats, Ids, Ints
from srltk.runtime.compiled import compiled, helper, span

_CELLS = 2**21  # in each of the first two tiers
_FEWEST_HOLDERS = 5  # of a feature in those tiers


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
        sums = np.empty((vectors.height, len(self.constant)))
        is_held = np.zeros(len(self.ranks.numbers) + 1, np.uint8)
        _sum(self, starts, features, is_held, np.empty(len(self.constant)), sums)
        return sums


@compiled
def _fill(w: PairWeights, scratch: Floats, is_met: Bytes) -> None:
    end = 0
    for f in range(w.listed_end):
        first = f * (f + 1) // 2
        row = w.dense[first:] if f < w.dense_end else scratch
        for holder in w.holders[span(w.holder_starts, f)]:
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
def _count_below(features: Features, f: int) -> int:
    count = 0
    for at in range(len(features)):
        count += features[at] < np.uint32(f)
    return count


@compiled
def _sum(
    w: PairWeights, starts: Ints, features: Features, is_held: Bytes, total: Floats, sums: Floats
) -> None:
    for vector in range(len(sums)):
        row = features[span(starts, vector)]
        for function in range(len(total)):
            total[function] = w.constant[function]
        for at in range(len(row)):
            f = int(np.int64(row[at]))  # signed, or sums with it would be floats
            if f < w.dense_end:
                _add_dense(w.dense[f * (f + 1) // 2 :], row[: at + 1], total)
            elif f < w.listed_end:
                _add_listed(w, w.listed_starts[f * (f + 1) // 2 :], row[: at + 1], total)
            elif f < len(w.ranks.numbers):
                _add_holders(w, f, is_held, total)
            is_held[f] = 1
        for g in row:
            is_held[g] = 0
        for function in range(len(total)):
            sums[vector, function] = total[function]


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
def _add_holders(w: PairWeights, f: int, is_held: Bytes, total: Floats) -> None:
    """`is_held` marks the input's features that are commoner than f."""
    for holder in w.holders[span(w.holder_starts, f)]:
        shared = 0
        for g in w.features[span(w.starts, holder)]:
            shared += is_held[g]
        weight = w.by_size[1] + w.by_size[2] * shared
        starts, functions, values = w.coefficients
        for at in range(np.uint64(starts[holder]), np.uint64(starts[holder + 1])):
            total[np.uint64(functions[at])] += weight * values[at]
