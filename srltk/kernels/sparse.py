"""The little that we need of sparse matrices, without the start-up time of SciPy's."""

from typing import NamedTuple

import numpy as np

from srltk.kernels.numbering import Numbering, distinct
from srltk.runtime.arrays import Features, Flags, Floats, Ints, runs_of, starts_of
from srltk.runtime.compiled import add_row, compiled, span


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
        rows, columns = np.divmod(np.flatnonzero(dense != 0), max(dense.shape[1], 1))
        starts = starts_of(np.bincount(rows, minlength=len(dense)))
        return Sparse(starts, columns, dense[rows, columns].astype(float))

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

    def dense(self, width: int) -> Floats:
        cells = np.bincount(self.rows() * width + self.columns, self.values, self.height * width)
        return cells.astype(float, copy=False).reshape(self.height, width)

    def transposed(self, width: int) -> "Sparse":
        starts = starts_of(np.bincount(self.columns, minlength=width))
        out = Sparse(starts, np.empty(starts[-1], np.int64), np.empty(starts[-1]))
        _transpose(self, starts.copy(), out)
        return out

    def compacted(self) -> tuple["Sparse", Ints]:
        """The matrix without its empty columns, and which columns are left."""
        used, columns = distinct(self.columns)
        return self._replace(columns=columns), used

    def renumbered(self, numbering: Numbering) -> "Sparse":
        return self._replace(columns=numbering.places(self.columns).astype(np.int64))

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
def _transpose(matrix: Sparse, ends: Ints, out: Sparse) -> None:
    for row in range(len(matrix.starts) - 1):
        for at in range(matrix.starts[row], matrix.starts[row + 1]):
            end = ends[matrix.columns[at]]
            out.columns[end], out.values[end] = row, matrix.values[at]
            ends[matrix.columns[at]] = end + 1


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
