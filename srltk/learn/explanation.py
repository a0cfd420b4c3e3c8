"""What a decision function has learned, and why it gives one input its score."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from srltk.kernels.algebra import Mapped, Sum
from srltk.kernels.base import Kernel
from srltk.kernels.examples import Examples
from srltk.kernels.forests.listing import subtree_text
from srltk.kernels.pairing import build_kernel, vectors_for
from srltk.kernels.settings import KernelSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.kernels.trees.kernel import TreeKernel
from srltk.kernels.vectors.kernel import VectorKernel
from srltk.learn.heavy_fragments import FragmentSearch, is_searchable
from srltk.learn.maxent import Maxent
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints

_SHOWN_PAIRS = 12


class Term(NamedTuple):
    kind: str  # "fragment", "feature" or "support vector"
    text: str
    weight: float
    occurrences: int  # in the support vectors
    position: int | None = None  # of the tree or vector, if examples have several


class Explanation(NamedTuple):
    """For one input, the terms' weights, the remainder and the bias add up to the score."""

    terms: list[Term]  # from the most positive to the most negative
    bias: float
    score: float | None = None

    @property
    def remainder(self) -> float | None:
        listed = sum(term.weight for term in self.terms)
        return None if self.score is None else self.score - self.bias - listed


class Explainer:
    """`joined` is the support vectors plus one input, whose features may have `names`."""

    def __init__(
        self, svm: Svm, joined: Examples | None = None, names: Mapping[int, str] | None = None
    ) -> None:
        self.svm, self.examples, self.names = svm, joined or svm.support, names or {}
        self.kernel = build_kernel(svm.settings, self.examples)
        self.input = np.arange(len(svm.support), len(self.examples))
        self.scores = svm.scores(joined.take(self.input))[0] if joined else None

    def explain(self, function: int, most: int) -> Explanation:
        """At most this many terms of each kind on each side.

        Without an input, a fragment weighs what one occurrence adds to a tree's unnormalised score.
        """
        coefficients = np.append(self.svm.coefficients[:, function], np.zeros(len(self.input)))
        found = list(
            self._parts(self.kernel, coefficients, most)
            if isinstance(self.kernel, Sum) and self._has_parts(self.kernel)
            else self._support_vectors(coefficients, most)
        )
        terms = [
            term
            for kind in {term.kind for term in found}
            for term in extremes([term for term in found if term.kind == kind], most)
        ]
        terms.sort(key=lambda term: (-term.weight, term.text))
        score = None if self.scores is None else float(self.scores[function])
        return Explanation(terms, float(self.svm.biases[function]) + 0.0, score)

    def _has_parts(self, kernel: Sum) -> bool:
        trees = [part.inner for _, part in _channels(kernel, TreeKernel)]
        if self.svm.settings.trees:
            return all(map(is_searchable, trees))
        return bool(len(self.input) or self.names) and self._is_polynomial()

    def _is_polynomial(self) -> bool:
        vectors = self.svm.settings.vectors
        return vectors is not None and vectors.kind in ("linear", "polynomial")

    def _parts(self, kernel: Sum, coefficients: Floats, most: int) -> Iterator[Term]:
        trees, vectors = _channels(kernel, TreeKernel), _channels(kernel, VectorKernel)
        for position, (weight, part) in enumerate(trees):
            weights, counts, given = self._of_items(part, weight * coefficients)
            search = FragmentSearch(part.inner, weights, counts, given)
            for heavy in search.heaviest(1, most) + search.heaviest(-1, most):
                yield Term("fragment", *heavy, position if len(trees) > 1 else None)
        for position, (_, part) in enumerate(vectors if self._is_polynomial() else []):
            for index, share, count in self._feature_shares(part, coefficients):
                name = self.names.get(index, str(index))
                yield Term("feature", name, share, count, position if len(vectors) > 1 else None)

    def _of_items(self, part: Mapped, coefficients: Floats) -> tuple[Floats, Floats, Floats | None]:
        """Each tree's or vector's weight in the model, count there, and weight in the input."""
        terms, size = part.terms, part.inner.size
        owners = coefficients[terms.rows()]
        given = terms.take(self.input)
        return (
            _sums(terms.columns, owners * terms.values, size),
            _sums(terms.columns, 1.0 * (owners != 0), size),
            _sums(given.columns, given.values, size) if len(self.input) else None,
        )

    def _feature_shares(
        self, part: Mapped, coefficients: Floats
    ) -> Iterator[tuple[int, float, int]]:
        """What a support vector adds beyond k(0) is split among the terms of its dot product.

        For a linear kernel that is weight times value, and for binary features the Shapley value.
        """
        if not len(self.input) and not self.names:
            return
        weights, counts, given = self._of_items(part, coefficients)
        settings = self.svm.settings.vectors
        assert settings
        vectors = vectors_for(settings, self.examples)
        rows, totals = vectors.rows(), dict[int, Floats]()
        if given is None:  # what each named feature would add if it were the only one
            indices, places = np.unique(vectors.columns, return_inverse=True)
            alone = weights[rows] * _slopes(vectors.values, settings) * vectors.values
            found = zip(
                indices.tolist(),
                np.bincount(places, alone).tolist(),
                np.bincount(places, counts[rows]).astype(int).tolist(),
                strict=True,
            )
            yield from (each for each in found if each[0] in self.names)
            return
        for item in np.flatnonzero(given[: vectors.height]).tolist():
            _, indices, values = vectors.take(np.array([item]))
            shared = np.flatnonzero(np.isin(vectors.columns, indices))
            owners, places = rows[shared], np.searchsorted(indices, vectors.columns[shared])
            products = vectors.values[shared] * values[places]
            slopes = _slopes(_sums(owners, products, len(weights)), settings)
            shares = np.bincount(places, given[item] * (weights * slopes)[owners] * products)
            having = np.bincount(places, counts[owners])
            for index, share, count in zip(indices.tolist(), shares, having, strict=True):
                totals[index] = np.array([totals.get(index, [0])[0] + share, count])
        yield from ((index, float(share), int(count)) for index, (share, count) in totals.items())

    def _support_vectors(self, coefficients: Floats, most: int) -> Iterator[Term]:
        weights = coefficients
        if len(self.input):
            weights = coefficients * self.kernel.matrix(self.input, np.arange(len(weights)))[0]
        order = np.argsort(weights, kind="stable")
        for example in np.union1d(order[:most], order[-most:]):
            text = _example_text(self.examples.take(example[None]), self.names)
            yield Term("support vector", text, float(weights[example]), 1)


def _channels(kernel: Sum, kind: type[Kernel]) -> list[tuple[float, Any]]:
    return [(w, p) for w, p in kernel.parts if isinstance(p, Mapped) and isinstance(p.inner, kind)]


def _sums(places: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(places, values, size).astype(float)


def _slopes(dots: Floats, s: VectorSettings) -> Floats:
    """(k(dot) - k(0)) / dot, as a geometric series, which needs no division."""
    if s.kind == "linear":
        return np.ones(len(dots))
    bases, powers = s.scale * dots + s.constant, np.arange(s.degree)
    return s.scale * (bases[:, None] ** powers) @ (s.constant ** powers[::-1])


def extremes(terms: list[Term], most: int) -> list[Term]:
    terms = sorted(terms, key=lambda term: -abs(term.weight))
    return [t for t in terms if t.weight > 0][:most] + [t for t in terms if t.weight < 0][:most]


def _example_text(example: Examples, names: Mapping[int, str]) -> str:
    trees = [subtree_text(example.forest, root) for root in example.real_roots.tolist()]
    _, indices, values = example.vectors
    pairs = [f"{names.get(i, i)}:{v:.6g}" for i, v in zip(indices.tolist(), values, strict=True)]
    return " ".join(trees + pairs[:_SHOWN_PAIRS] + ["..."] * (len(pairs) > _SHOWN_PAIRS))


def as_linear_svm(model: Maxent) -> Svm:
    """The logits as decision functions, with a support vector for each feature."""
    settings = KernelSettings.of(VectorSettings("linear", normalise=False))
    support = Examples().plus(vectors=Sparse.selecting(model.indices))
    return Svm(settings, support, model.weights, model.intercepts)
