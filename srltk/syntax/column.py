"""A column of a table, in which each distinct value is kept, and worked on, only once."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain, compress, count
from typing import Any, Generic, TypeVar

import numpy as np

from srltk.runtime.arrays import Flags, Ints, Owned, is_new

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
_FEW = 100  # rows or values, which cost less to work on than to sort out


class Column(Generic[T]):
    """Row r has `values[codes[r]]`. A value may be listed twice, or be in no row."""

    __slots__ = ("codes", "values")

    def __init__(self, codes: Ints, values: Sequence[T]) -> None:
        self.codes, self.values = codes, values

    @staticmethod
    def of(rows: Iterable[U]) -> "Column[U]":
        numbers: dict[U, int] = defaultdict(count().__next__)
        return Column(np.fromiter(map(numbers.__getitem__, rows), np.int64), list(numbers))

    @staticmethod
    def of_numbers(numbers: Ints | Flags) -> "Column[int]":
        """For small numbers from 0."""
        return Column(numbers.astype(np.int64), range(int(numbers.max(initial=0)) + 1))

    @staticmethod
    def stacked(*columns: "Column[U]") -> "Column[U]":
        codes, values = [], list[U]()
        for column in columns:
            codes.append(column.codes + len(values))
            values += column.values
        return Column(np.concatenate(codes), values)

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Ints | Flags | slice) -> "Column[T]":
        return Column(self.codes[rows], self.values)

    def tolist(self) -> list[T]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def trimmed(self) -> "Column[T]":
        """Without the values that no row has."""
        if len(self.values) < _FEW:
            return self
        is_used = np.zeros(len(self.values), bool)
        is_used[self.codes] = True
        values = list(compress(self.values, is_used.tolist()))
        return Column((is_used.cumsum() - 1)[self.codes], values)

    def map(self, function: Callable[[T], U]) -> "Column[U]":
        if len(self.values) < _FEW:
            return Column(self.codes, list(map(function, self.values)))
        used = self.trimmed()
        return Column.of(map(function, used.values))[used.codes]

    def test(self, holds: Callable[[T], bool]) -> Flags:
        return np.fromiter(map(holds, self.values), bool)[self.codes]

    def among(self, *values: T) -> Flags:
        return self.test(values.__contains__)

    def where(self, flags: Flags, other: "Column[T] | T") -> "Column[T]":
        """This column's value in the flagged rows, and the other in the rest."""
        codes, values = (other.codes, other.values) if isinstance(other, Column) else (0, [other])
        chosen = np.where(flags, self.codes, codes + len(self.values))
        return Column(chosen, [*self.values, *values])

    def slices(self, starts: Ints, stops: Ints) -> "Column[tuple[T, ...]]":
        """Row r has this column's values from `starts[r]` to `stops[r]`."""
        rows, differs = tuple(self.tolist()), is_new(starts << 32 ^ stops)  # from the row before
        cuts = map(slice, starts[differs].tolist(), stops[differs].tolist())
        return Column.of(map(rows.__getitem__, cuts))[differs.cumsum() - 1]

    def runs(self, starts: Ints) -> "Column[tuple[T, ...]]":
        return self.slices(starts[:-1], starts[1:])

    def flattened(self: "Column[tuple[U, ...]]") -> "tuple[Ints, Column[U]]":
        """The members of all the rows' tuples, each with its row."""
        lengths = np.fromiter(map(len, self.values), np.int64)
        rows, places = Owned.ranges((lengths.cumsum() - lengths)[self.codes], lengths[self.codes])
        return rows, Column.of(chain.from_iterable(self.values))[places]


def joint(function: Callable[..., U], *columns: Column[Any]) -> Column[U]:
    """`function(a, b, ...)` for each row, called once for each distinct combination."""
    keys, size = columns[0].codes, len(columns[0].values)
    if len(keys) < _FEW:
        return Column(np.arange(len(keys)), list(map(function, *map(Column.tolist, columns))))
    for column in columns[1:]:
        if size * len(column.values) >= 2**63:
            keys, size = _distinct(keys)[1], len(keys)
        keys, size = keys * len(column.values) + column.codes, size * len(column.values)
    rows, codes = _distinct(keys)
    return Column(codes, list(map(function, *[column[rows].tolist() for column in columns])))


def _distinct(keys: Ints) -> tuple[Ints, Ints]:
    """A row for each distinct key, and each row's place among those. `np.unique` is far slower."""
    order = keys.argsort()
    firsts = is_new(keys[order])
    places = np.empty(len(keys), np.int64)
    places[order] = firsts.cumsum() - 1
    return order[firsts], places
