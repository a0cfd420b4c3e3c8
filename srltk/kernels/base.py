"""What a solver may ask of a kernel. Its items are numbered from 0."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from srltk.kernels.design import Design
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.threads import in_threads, slices

Rows = Callable[[Ints], Floats]  # items -> their kernel values with some fixed columns
Scorer = Callable[[Floats], Floats]  # (sources, k) coefficients -> (targets, k) weighted sums
_CELLS_PER_CALL = 2**17  # so that a few rows stay in the processor's cache while they are combined


class NoExplicitForm(Exception):
    """The kernel has no explicit features, or too many to be of use."""


class Kernel(ABC):
    size: int
    width = math.inf  # about how many entries an item has in a design; infinite if there is none

    @abstractmethod
    def pairs(self, left: Ints, right: Ints) -> Floats:
        """K(left[i], right[i]) for each i."""

    @abstractmethod
    def against(self, columns: Ints) -> Rows:
        """Prepare to compute rows. The function may be called from several threads."""

    def design(self, items: Ints) -> Design:
        """Features with which these items' dot products are their kernel values."""
        raise NoExplicitForm

    def sketch(self) -> "Kernel":
        """A kernel near this one that has explicit features: itself, if it has any."""
        if math.isinf(self.width):
            raise NoExplicitForm
        return self

    def scorer(self, sources: Ints, targets: Ints) -> Scorer:
        """Prepare to compute Σ coefficient(s)·K(s, t) over the sources, for each target."""

        def score(coefficients: Floats) -> Floats:
            used = np.flatnonzero(coefficients.any(axis=1))
            if len(used) > len(targets):  # rows are cheapest against the larger side's DAG
                rows = self.against(sources[used])
                parts = in_threads(
                    lambda part: rows(targets[part]) @ coefficients[used],
                    row_slices(len(targets), len(used)),
                )
                return np.concatenate([np.empty((0, coefficients.shape[1])), *parts])
            rows = self.against(targets)
            return weighted_rows(rows, sources[used], coefficients[used], len(targets))

        return score

    def identities(self) -> Ints:
        """Items with the same number are known to be identical."""
        return np.arange(self.size)

    def diagonal(self) -> Floats:
        items = np.arange(self.size)
        return self.pairs(items, items)

    def matrix(self, rows: Ints, columns: Ints) -> Floats:
        out = np.empty((len(rows), len(columns)))
        fill_rows(self.against(columns), rows, out, np.arange(len(rows)))
        return out


def row_slices(rows: int, columns: int) -> list[slice]:
    return slices(rows, max(4, _CELLS_PER_CALL // max(columns, 1)))


def weighted_rows(rows: Rows, items: Ints, coefficients: Floats, columns: int) -> Floats:
    """(columns, functions): the items' rows, summed with each function's coefficients."""
    sums, parts = np.zeros((columns, coefficients.shape[1])), row_slices(len(items), columns)
    for turn in slices(len(parts), 32):
        for some in in_threads(lambda part: rows(items[part]).T @ coefficients[part], parts[turn]):
            sums += some
    return sums


def fill_rows(rows: Rows, items: Ints, out: Floats, places: Ints) -> None:
    """Put the items' rows at these places of `out`, on all cores."""

    def fill(part: slice) -> None:
        out[places[part]] = rows(items[part])

    in_threads(fill, row_slices(len(items), out.shape[1]))
