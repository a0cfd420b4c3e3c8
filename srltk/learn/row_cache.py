"""Kernel rows within a budget of memory. As in SVM-light, they are rounded to 32 bits."""

import math

import numpy as np
from numpy.typing import NDArray

from srltk.kernels.base import Kernel, fill_rows
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.compiled import compiled
from srltk.runtime.memory import affordable_bytes
from srltk.runtime.threads import in_threads, slices

_FEWEST_ROWS = 16
_AMPLE_BYTES = 2**25
_WORKING_MEGABYTES = 24  # of the budget, for computing rows


class RowCache:
    """Rows of the kernel among the `items` in focus, which are named by their places in that list.

    The least recently used rows make way.
    """

    def __init__(self, kernel: Kernel, megabytes: float, is_shared: bool = False) -> None:
        self.ample_bytes = math.inf if is_shared else _AMPLE_BYTES
        for_rows = max(megabytes - _WORKING_MEGABYTES, megabytes / 3) * 2**20
        size = affordable_bytes(int(min(for_rows, 8 * kernel.size**2)))
        self.kernel, self.cells = kernel, np.empty(max(size // 4, _FEWEST_ROWS * kernel.size), "f4")
        self.clock, self.largest = 1, 0.0
        self.items = self.owners = self.last_used = np.empty(0, np.int64)
        self.rows = np.empty((0, 0), self.cells.dtype)

    @property
    def is_full(self) -> bool:
        return len(self.rows) < len(self.items) and bool(self.last_used.all())

    @property
    def is_crowded(self) -> bool:
        """Whether to drop columns. Short of being full, not if later problems will want them."""
        held = int(np.count_nonzero(self.last_used)) * len(self.items) * self.cells.itemsize
        return self.is_full or held > self.ample_bytes

    @property
    def rounding(self) -> float:
        """A bound on the error of any value that has been held."""
        return self.largest * 2.0**-24 if self.cells.itemsize == 4 else 0.0

    def stop_rounding(self) -> None:
        if self.cells.itemsize == 4:
            self.cells = np.empty(max(len(self.cells) // 2, _FEWEST_ROWS * self.kernel.size))
            self.items = self.owners = np.empty(0, np.int64)

    def focus(self, items: Ints) -> None:
        """Turn to these items, in rising order, keeping the rows that are worth completing."""
        if np.array_equal(items, self.items):
            return
        is_old = np.isin(items, self.items)
        kept, new = np.searchsorted(self.items, items[is_old]), np.flatnonzero(~is_old)
        capacity = min(len(items), len(self.cells) // len(items))
        held = np.flatnonzero(np.isin(self.owners, kept))[: capacity if len(new) < len(kept) else 0]
        owners = np.searchsorted(items, self.items[self.owners[held]])

        # Rows move within the same cells: towards the start to narrow, and then back to widen.
        narrow = self.cells[: len(held) * len(kept)].reshape(len(held), len(kept))
        for place, old_place in enumerate(held):
            narrow[place] = self.rows[old_place].take(kept)
        self.rows = self.cells[: capacity * len(items)].reshape(capacity, len(items))
        if len(new) and len(held):
            added = self.kernel.against(items[new])
            for part in reversed(slices(len(held), max(1, 2**18 // len(items)))):
                self.rows[part, is_old] = narrow[part].copy()
                self.rows[part, new] = self._noted(added(items[owners[part]]))

        self.items, self.compute = items, self.kernel.against(items)
        self.places, self.owners = np.full(len(items), -1), np.full(capacity, -1)
        self.places[owners], self.owners[: len(held)] = np.arange(len(held)), owners
        self.last_used = np.where(self.owners >= 0, self.clock, 0)

    def fetch(self, wanted: Ints) -> Ints:
        """Where these rows are, having computed those that were missing."""
        self.clock += 1
        is_there = self.places[wanted] >= 0
        self.last_used[self.places[wanted[is_there]]] = self.clock
        if len(missing := wanted[~is_there]):
            free = np.argsort(self.last_used, kind="stable")[: len(missing)]
            self.places[self.owners[free[self.owners[free] >= 0]]] = -1
            self.places[missing], self.owners[free] = free, missing
            self.last_used[free] = self.clock
            fill_rows(
                lambda some: self._noted(self.compute(some)), self.items[missing], self.rows, free
            )
        return self.places[wanted]

    def block(self, places: Ints, columns: Ints) -> Floats:
        out = np.empty((len(places), len(columns)), self.rows.dtype)
        _gather(self.rows, places, columns.astype(np.uint32), out)
        return out

    def add_rows(self, wanted: Ints, amounts: Floats, sums: Floats) -> None:
        for batch in slices(len(wanted), len(self.rows)):
            places, steps = self.fetch(wanted[batch]), amounts[batch]
            in_threads(
                lambda part: _add_rows(self.rows, places, steps, part.start, sums[part]),  # noqa: B023
                slices(len(sums), 2**22 // len(places) + 1),
            )

    def _noted(self, values: Floats) -> Floats:
        largest = max(values.max(), -values.min())
        self.largest = max(self.largest, largest)
        return values


@compiled
def _gather(rows: Floats, places: Ints, columns: NDArray[np.uint32], out: Floats) -> None:
    for at in range(len(places)):
        row, target = rows[places[at]], out[at]
        for column in range(len(columns)):
            target[column] = row[columns[column]]


@compiled
def _add_rows(rows: Floats, places: Ints, amounts: Floats, first: int, sums: Floats) -> None:
    for at in range(len(places)):
        row, amount = rows[places[at]][first:], amounts[at]
        for column in range(len(sums)):
            sums[column] += amount * row[column]
