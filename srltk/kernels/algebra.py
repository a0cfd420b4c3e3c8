"""Kernels made of kernels. Forests, normalisation, preference pairs and subsets are `Mapped`."""

import math
from functools import reduce

import numpy as np

from srltk.kernels.base import Kernel, NoExplicitForm, Rows, Scorer
from srltk.kernels.design import Design, side_by_side
from srltk.kernels.numbering import distinct_pairs
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Floats, Ints, Owned


class Mapped(Kernel):
    """Item i is row i of `terms`: a weighted sum of the inner kernel's items."""

    def __init__(self, inner: Kernel, terms: Sparse) -> None:
        self.inner, self.terms = inner, terms
        self.size = terms.height
        self.width = inner.width * max(len(terms.columns), 1) / max(terms.height, 1)

    def _used(self, items: Ints) -> tuple[Sparse, Ints]:
        return self.terms.take(items).compacted()

    def pairs(self, left: Ints, right: Ints) -> Floats:
        (starts, columns, scales), lengths = self.terms, self.terms.lengths()
        pair, first = Owned.ranges(starts[left], lengths[left])
        of_first, second = Owned.ranges(starts[right[pair]], lengths[right[pair]])
        first, pair = first[of_first], pair[of_first]
        values = self.inner.pairs(columns[first], columns[second]) * scales[first] * scales[second]
        return np.bincount(pair, values, len(left)).astype(float)

    def against(self, columns: Ints) -> Rows:
        if (self.terms.lengths() == 1).all() and (self.terms.values == 1).all():  # only a choice
            chosen = self.inner.against(self.terms.columns[columns])
            return lambda items: chosen(self.terms.columns[items])
        column_terms, inner_columns = self._used(columns)
        inner_rows = self.inner.against(inner_columns)

        def rows(items: Ints) -> Floats:
            terms, inner_items = self._used(items)
            return column_terms.dot(terms.dot(inner_rows(inner_items)).T).T

        return rows

    def identities(self) -> Ints:
        if (self.terms.lengths() != 1).any():
            return super().identities()
        _, columns, scales = self.terms
        return distinct_pairs(self.inner.identities()[columns], scales.view(np.int64))

    def design(self, items: Ints) -> Design:
        terms, inner_items = self._used(items)
        design = self.inner.design(inner_items)
        return design._replace(rows=terms.times(design.rows))

    def sketch(self) -> Kernel:
        return Mapped(self.inner.sketch(), self.terms)

    def scorer(self, sources: Ints, targets: Ints) -> Scorer:
        source_terms, inner_sources = self._used(sources)
        target_terms, inner_targets = (
            (source_terms, inner_sources) if targets is sources else self._used(targets)
        )
        inner = self.inner.scorer(inner_sources, inner_targets)
        return lambda c: target_terms.dot(inner(source_terms.transposed_dot(c, len(inner_sources))))


class Sum(Kernel):
    """A weighted sum, which is 0 if there is nothing to add."""

    def __init__(self, size: int, parts: list[tuple[float, Kernel]]) -> None:
        self.size, self.parts = size, parts
        if parts and all(weight >= 0 for weight, _ in parts):
            self.width = sum(kernel.width for _, kernel in parts)

    def pairs(self, left: Ints, right: Ints) -> Floats:
        return _total([(w, kernel.pairs(left, right)) for w, kernel in self.parts], (len(left),))

    def against(self, columns: Ints) -> Rows:
        parts = [(weight, kernel.against(columns)) for weight, kernel in self.parts]
        return lambda items: _total(
            [(weight, rows(items)) for weight, rows in parts], (len(items), len(columns))
        )

    def identities(self) -> Ints:
        each = (kernel.identities() for _, kernel in self.parts)
        return reduce(distinct_pairs, each, np.zeros(self.size, np.int64))

    def design(self, items: Ints) -> Design:
        if math.isinf(self.width):
            raise NoExplicitForm
        return side_by_side([kernel.design(items).scaled(weight) for weight, kernel in self.parts])

    def sketch(self) -> Kernel:
        sketch = Sum(self.size, [(weight, kernel.sketch()) for weight, kernel in self.parts])
        return Kernel.sketch(sketch)

    def scorer(self, sources: Ints, targets: Ints) -> Scorer:
        parts = [(weight, kernel.scorer(sources, targets)) for weight, kernel in self.parts]
        return lambda c: _total([(w, score(c)) for w, score in parts], (len(targets), c.shape[1]))


class Product(Kernel):
    def __init__(self, first: Kernel, second: Kernel) -> None:
        self.size, self.first, self.second = first.size, first, second

    def pairs(self, left: Ints, right: Ints) -> Floats:
        return self.first.pairs(left, right) * self.second.pairs(left, right)

    def against(self, columns: Ints) -> Rows:
        first, second = self.first.against(columns), self.second.against(columns)
        return lambda items: first(items) * second(items)


def _total(parts: list[tuple[float, Floats]], shape: tuple[int, ...]) -> Floats:
    if not parts:
        return np.zeros(shape)
    return reduce(np.add, [values if weight == 1 else weight * values for weight, values in parts])
