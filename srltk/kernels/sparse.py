"""The little that we need of sparse matrices, without the start-up time of SciPy's."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srltk.runtime.compiled import (
    Flags,
    Floats,
    Ints,
    add_row,
    compiled,
    mix,
    span,
    starts_of,
    top_bits,
)

Features = NDArray[np.uint32]


class Sparse(NamedTuple):
    """Row r holds the entries `starts[r]` to `starts[r + 1]`. A column may repeat in a row."""

    starts: Ints
    columns: Ints
    values: Floats

    @staticmethod
    def from_entries(height: int, rows: Ints, columns: Ints, values: Floats) -> "Sparse":
        order = np.argsort(rows, kind="stable")
        starts = starts_of(np.bincount(rows, minlength=height))
        return Sparse(starts, columns[order].astype(np.int64), values[order].astype(float))

    @staticmethod
    def from_dense(dense: Floats) -> "Sparse":
        rows, columns = np.nonzero(dense)
        return Sparse.from_entries(len(dense), rows, columns, dense[rows, columns])

    @staticmethod
    def selecting(columns: Ints) -> "Sparse":
        """Row r is 1 at `columns[r]`."""
        return Sparse(np.arange(len(columns) + 1), columns.astype(np.int64), np.ones(len(columns)))

    @staticmethod
    def differences(first: Ints, second: Ints) -> "Sparse":
        """Row r is 1 at `first[r]` and -1 at `second[r]`."""
        columns = np.column_stack([first, second]).ravel().astype(np.int64)
        return Sparse(2 * np.arange(len(first) + 1), columns, np.tile([1.0, -1.0], len(first)))

    @property
    def height(self) -> int:
        return len(self.starts) - 1

    def lengths(self) -> Ints:
        return np.diff(self.starts)

    def rows(self) -> Ints:
        """The row of each entry."""
        return np.repeat(np.arange(self.height), self.lengths())

    def take(self, rows: Ints) -> "Sparse":
        starts, entries = runs_of(self.starts, rows)
        return Sparse(starts, self.columns[entries], self.values[entries])

    def compacted(self) -> tuple["Sparse", Ints]:
        """The matrix without its empty columns, and which columns are left."""
        used, columns = distinct(self.columns)
        return self._replace(columns=columns), used

    def times(self, other: "Sparse") -> "Sparse":
        picked = other.take(self.columns)
        values = picked.values * np.repeat(self.values, picked.lengths())
        return Sparse(picked.starts[self.starts], picked.columns, values)

    def dot(self, dense: Floats) -> Floats:
        out = np.zeros((self.height, dense.shape[1]))
        _multiply(*self, np.ascontiguousarray(dense), out, False)
        return out

    def transposed_dot(self, dense: Floats, width: int) -> Floats:
        out = np.zeros((width, dense.shape[1]))
        _multiply(*self, np.ascontiguousarray(dense), out, True)
        return out


def runs_of(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Pick some runs: where they start when put end to end, and the old position of each entry."""
    lengths = starts[rows + 1] - starts[rows]
    new_starts = starts_of(lengths)
    return new_starts, np.arange(new_starts[-1]) + np.repeat(
        starts[rows] - new_starts[:-1], lengths
    )


def join_starts(parts: list[Ints]) -> Ints:
    return starts_of(np.concatenate([np.diff(starts) for starts in parts]))


def distinct(numbers: Ints) -> tuple[Ints, Ints]:
    """The distinct numbers in order of appearance, and each one's place among them."""
    places = np.empty(len(numbers), np.int64)
    found = np.empty(len(numbers), np.int64)
    size = 4 << min(len(numbers), 2**17).bit_length()
    while (count := _distinct(numbers, np.zeros(size, np.int32), found, places)) < 0:
        size *= 8
    return found[:count].copy(), places


def sorted_sets(starts: Ints, features: Features) -> tuple[Ints, Features]:
    """Each run sorted and without repeats. It is quadratic, but for short runs the quickest way."""
    new_starts, out = np.zeros(len(starts), np.int64), np.zeros(starts[-1], np.uint32)
    _sorted_sets(starts, features, new_starts, out, np.zeros(np.diff(starts).max(initial=0), bool))
    return new_starts, out[: new_starts[-1]]


@compiled
def _sorted_sets(
    starts: Ints, features: Features, new_starts: Ints, out: Features, is_taken: Flags
) -> None:
    end = 0
    for run in range(len(starts) - 1):
        row, ranked = features[span(starts, run)], out[end:]
        for feature in row:
            rank = np.uint32(0)
            for at in range(len(row)):
                rank = np.uint32(rank + (row[at] < feature))
            ranked[rank], is_taken[rank] = feature, True
        for at in range(len(row)):
            out[end] = ranked[at]
            end += is_taken[at]
            is_taken[at] = False
        new_starts[run + 1] = end


@compiled
def _distinct(numbers: Ints, table: Ints, found: Ints, places: Ints) -> int:
    mask = len(table) - 1
    count = 0
    for at in range(len(numbers)):
        number = numbers[at]
        slot = top_bits(mix(0, number)) & mask
        while table[slot] and found[table[slot] - 1] != number:
            slot = (slot + 1) & mask
        if not table[slot]:
            if 2 * count > mask:
                return -1
            found[count] = number
            count += 1
            table[slot] = count
        places[at] = table[slot] - 1
    return count


@compiled
def _multiply(
    starts: Ints, columns: Ints, values: Floats, dense: Floats, out: Floats, transposed: bool
) -> None:
    for row in range(len(starts) - 1):
        for at in range(starts[row], starts[row + 1]):
            if transposed:
                add_row(out, columns[at], dense, row, values[at])
            else:
                add_row(out, row, dense, columns[at], values[at])
