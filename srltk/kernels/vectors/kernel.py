"""The vector kernels. An item is a row of a sparse matrix."""

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

from srltk.kernels.base import Kernel, NoExplicitForm, Rows, Scorer
from srltk.kernels.design import Design
from srltk.kernels.numbering import Numbering
from srltk.kernels.settings import VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.kernels.vectors.conjunctions import Conjunctions, conjunction_counts
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.compiled import compiled, span
from srltk.runtime.errors import InputError

# Past these, rows of the kernel are cheaper than conjunctions.
_HIGHEST_DEGREE, _LONGEST_VECTOR, _MOST_CONJUNCTIONS = 8, 1000, 25_000
_DENSE = 0.2  # from this share of the cells on, BLAS is quicker than lists of features
_OVERFLOW = "a vector's kernel value overflows; scale the features down"


def vector_kernel(vectors: Sparse, settings: VectorSettings) -> Kernel:
    if settings.kind == "linear":
        return LinearKernel(vectors, settings)
    if settings.kind == "polynomial":
        return PolynomialKernel(vectors, settings)
    return VectorKernel(vectors, settings)


class VectorKernel(Kernel):
    """Any function of the dot product and the two lengths."""

    def __init__(self, vectors: Sparse, settings: VectorSettings) -> None:
        self.features, columns = Numbering.of(vectors.columns)
        self.vectors, self.settings = vectors._replace(columns=columns), settings
        self.size, self.feature_count = vectors.height, len(self.features.numbers)
        self.squares = squares(vectors)

    def _apply(self, dots: Floats, left: Floats, right: Floats) -> Floats:
        """`left` and `right` are the squared lengths. It works in place, as far as it can."""
        s = self.settings
        if s.kind == "linear":
            return dots
        if s.kind == "rbf":
            dots *= 2 * s.gamma
            dots -= s.gamma * left
            dots -= s.gamma * right
            return np.exp(dots, out=dots)
        dots *= s.scale
        dots += s.constant
        match s.kind:
            case "polynomial":
                return _power(dots, s.degree)
            case "sigmoid":
                return np.tanh(dots, out=dots)
        raise InputError(f"there is no vector kernel named {s.kind!r}")

    def pairs(self, left: Ints, right: Ints) -> Floats:
        dots, differ = self.squares[left], left != right
        found = np.empty(np.count_nonzero(differ))
        _dot_pairs(*self.vectors, left[differ], right[differ], np.zeros(self.feature_count), found)
        dots[differ] = found
        with np.errstate(all="ignore"):
            values = self._apply(dots, self.squares[left], self.squares[right])
        if not np.isfinite(values).all():
            raise InputError(_OVERFLOW)
        return values

    def against(self, columns: Ints) -> Rows:
        rows = self.facing(columns)
        return lambda items: rows(self.vectors.take(items))

    def facing(self, columns: Ints) -> Callable[[Sparse], Floats]:
        """Prepare to compute the rows of any vectors, whose columns are places in `features`."""
        picked, right = self.vectors.take(columns), self.squares[columns]
        width, values = self.feature_count + 1, picked.values
        if len(values) > _DENSE * width * len(columns):
            dense = picked.dense(width).T
            return lambda some: self._apply(
                some.dense(width) @ dense, squares(some)[:, None], right
            )
        postings = picked.transposed(width)
        is_binary = bool((values == 1).all())

        def rows(some: Sparse) -> Floats:
            dots, left = np.zeros((some.height, len(columns))), squares(some)
            _dot_rows(*some, *postings, dots)
            if not is_binary or (some.values != 1).any():
                return self._apply(dots, left[:, None], right)
            # There are then few distinct values, and looking them up is quicker than exp or tanh.
            steps = np.arange(left.max(initial=0) + right.max(initial=0) + 1)
            by_distance = self.settings.kind == "rbf"
            arguments = (np.zeros_like(steps), steps) if by_distance else (steps.copy(), steps)
            with np.errstate(over="ignore"):
                table = self._apply(*arguments, np.zeros(1))
            _look_up(table, by_distance, left, right, dots)
            return dots

        return rows


class LinearKernel(VectorKernel):
    def __init__(self, vectors: Sparse, settings: VectorSettings) -> None:
        super().__init__(vectors, settings)
        self.width = 4 * len(vectors.columns) / max(self.size, 1) + 1  # each entry is a whole run

    def design(self, items: Ints) -> Design:
        """Neighbouring entries of equal value share a run, so a binary vector is just one."""
        (starts, features, values), used = self.vectors.take(items).compacted()
        is_first = np.ones(len(values) + 1, bool)
        is_first[1:-1] = values[1:] != values[:-1]
        is_first[starts] = True
        bounds = np.flatnonzero(is_first)
        rows = Sparse(
            np.searchsorted(bounds, starts), np.arange(len(bounds) - 1), values[bounds[:-1]]
        )
        spans = np.column_stack([bounds[:-1], bounds[1:]])
        return Design.plain(rows, spans, features.astype(np.uint32), np.ones(len(used)))

    def scorer(self, sources: Ints, targets: Ints) -> Scorer:
        left, right = self.vectors.take(sources), self.vectors.take(targets)
        return lambda coefficients: right.dot(left.transposed_dot(coefficients, self.feature_count))


class PolynomialKernel(VectorKernel):
    """It has an explicit form if all features have one value, and vectors are short enough."""

    def __init__(self, vectors: Sparse, settings: VectorSettings) -> None:
        super().__init__(vectors, settings)
        lengths, values = vectors.lengths(), vectors.values
        if (
            len(values)
            and values.min() == values.max()
            and 1 <= settings.degree <= _HIGHEST_DEGREE
            and min(settings.scale, settings.constant) >= 0
            and lengths.max() <= _LONGEST_VECTOR
        ):
            counts = conjunction_counts(int(lengths.max()), settings.degree).sum(axis=1)
            if (width := counts[lengths].mean()) <= _MOST_CONJUNCTIONS:
                self.width = width

    @cached_property
    def _conjunctions(self) -> Conjunctions:
        weights = conjunction_weights(self.settings, self.vectors.values[0])
        return Conjunctions(self.vectors, self.feature_count, weights)

    def design(self, items: Ints) -> Design:
        if math.isinf(self.width):
            raise NoExplicitForm
        return self._conjunctions.design(items)

    def scorer(self, sources: Ints, targets: Ints) -> Scorer:
        if math.isinf(self.width):
            return super().scorer(sources, targets)
        return lambda coefficients: self._conjunctions.scores(sources, coefficients, targets)


def squares(vectors: Sparse) -> Floats:
    """Each vector's product with itself."""
    out = np.zeros(vectors.height)
    _add_squares(vectors.starts, vectors.values, out)
    if not np.isfinite(out).all():
        raise InputError(_OVERFLOW)
    return out


def conjunction_weights(s: VectorSettings, value: float) -> Floats:
    """What a shared conjunction of each size adds, if all features have this value."""
    values = (s.scale * value**2 * np.arange(s.degree + 1) + s.constant) ** s.degree
    return np.array([np.diff(values, size)[0] for size in range(s.degree + 1)])  # Newton's series


def _power(base: Floats, degree: int) -> Floats:
    """NumPy's general power is many times slower than a few products."""
    if degree <= 2:
        return base**degree
    square = _power(base, degree // 2) ** 2
    return square * base if degree % 2 else square


@compiled
def _add_squares(starts: Ints, values: Floats, out: Floats) -> None:
    for row in range(len(out)):
        for value in values[span(starts, row)]:
            out[row] += value * value


@compiled
def _look_up(table: Floats, by_distance: bool, left: Floats, right: Floats, dots: Floats) -> None:
    for row in range(len(left)):
        cells = dots[row]
        for at in range(len(right)):
            step = left[row] + right[at] - 2 * cells[at] if by_distance else cells[at]
            cells[at] = table[np.uint32(step)]


@compiled
def _dot_pairs(
    starts: Ints,
    features: Ints,
    values: Floats,
    left: Ints,
    right: Ints,
    dense: Floats,
    out: Floats,
) -> None:
    for pair in range(len(out)):
        a, b = left[pair], right[pair]
        for at in range(starts[a], starts[a + 1]):
            dense[features[at]] = values[at]
        total = 0.0
        for at in range(starts[b], starts[b + 1]):
            total += dense[features[at]] * values[at]
        for feature in features[starts[a] : starts[a + 1]]:
            dense[feature] = 0.0
        out[pair] = total


@compiled
def _dot_rows(
    starts: Ints,
    features: Ints,
    values: Floats,
    posting_starts: Ints,
    columns: Ints,
    column_values: Floats,
    out: Floats,
) -> None:
    for row in range(len(out)):
        dots = out[row]
        for at in range(starts[row], starts[row + 1]):
            first, end = posting_starts[features[at]], posting_starts[features[at] + 1]
            value, places, others = values[at], columns[first:end], column_values[first:end]
            if len(places) == len(dots):  # a feature that every column has
                for column in range(len(dots)):
                    dots[column] += value * others[column]
            else:
                for posting in range(len(places)):
                    dots[np.uint64(places[posting])] += value * others[posting]
