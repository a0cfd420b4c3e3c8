"""The kinds of array that we pass round, and runs of varying length laid end to end."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Ids = NDArray[np.int32]
Features = NDArray[np.uint32]  # unsigned, so that compiled indexing has no test for a negative
Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


def starts_of(lengths: NDArray[Any]) -> Ints:
    """Where each of some consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=starts[1:])
    return starts


def join_starts(parts: list[Ints]) -> Ints:
    return starts_of(np.concatenate([np.diff(starts) for starts in parts]))


def runs_of(starts: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Pick some runs: where they start when put end to end, and the old position of each entry."""
    lengths = starts[rows + 1] - starts[rows]
    new_starts = starts_of(lengths)
    return new_starts, np.arange(new_starts[-1]) + (starts[rows] - new_starts[:-1]).repeat(lengths)


def is_new(values: NDArray[Any]) -> Flags:
    """Which values differ from the one before."""
    flags = np.empty(len(values), bool)
    flags[:1] = True
    np.not_equal(values[1:], values[:-1], out=flags[1:])
    return flags


class Owned(NamedTuple):
    """Numbers that each belong to a row of some table, such as the nodes of each predicate."""

    owners: Ints
    items: Ints

    @staticmethod
    def each(items: Ints) -> "Owned":
        """Row r has just `items[r]`."""
        return Owned(np.arange(len(items)), items)

    @staticmethod
    def ranges(starts: Ints, lengths: Ints) -> "Owned":
        """Row r has `lengths[r]` numbers, counting up from `starts[r]`."""
        owners = np.arange(len(lengths)).repeat(lengths)
        return Owned(owners, np.arange(len(owners)) + (starts + lengths - lengths.cumsum())[owners])

    @staticmethod
    def union(*parts: "Owned") -> "Owned":
        """In order of owner and then item, without repeats. Items are below 2**31."""
        each = [owners << 31 | items for owners, items in parts]
        keys = each[0] if len(each) == 1 else np.concatenate(each)
        keys.sort()
        keys = keys[is_new(keys)]
        return Owned(keys >> 31, keys & (2**31 - 1))

    def where(self, flags: Flags) -> "Owned":
        return Owned(self.owners[flags], self.items[flags])

    def starts(self, rows: int) -> Ints:
        """Where each row's items start, and where the last ones end. Owners must be in order."""
        return self.owners.searchsorted(np.arange(rows + 1))

    def last(self, rows: int) -> Ints:
        """Each row's last item, or -1."""
        found = np.full(rows, -1)
        found[self.owners] = self.items
        return found

    def first(self, rows: int) -> Ints:
        return Owned(self.owners[::-1], self.items[::-1]).last(rows)
