"""Σ coefficient·K(support vector, input), with all that the support vectors decide done once.

A term that has explicit weights costs an input about the same however large the model is. The
other terms are computed by their kernels, on the support vectors and the inputs together.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from srltk.kernels.base import NoExplicitForm, row_slices
from srltk.kernels.examples import Examples
from srltk.kernels.numbering import Numbering
from srltk.kernels.pairing import build_kernel, channels, lengths_from, vectors_for
from srltk.kernels.settings import KernelSettings, TermSettings, TreeSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.kernels.vectors.kernel import VectorKernel, conjunction_weights, squares
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.threads import in_threads

_Weights = Callable[[Examples, Ints], Floats]  # the sums for some of the inputs' trees or vectors


class Expansion:
    def __init__(self, settings: KernelSettings, support: Examples, coefficients: Floats) -> None:
        self.settings, self.support, self.coefficients = settings, support, coefficients
        self.weights: dict[TermSettings, dict[int, _Weights]] = {}
        for term in () if settings.product or not len(support) else settings.terms:
            with suppress(NoExplicitForm):
                self.weights[term] = _channel_weights(term, support, coefficients)

    def sums(self, inputs: Examples) -> Floats:
        """(inputs, functions)"""
        sums, others = np.zeros((len(inputs), self.coefficients.shape[1])), []
        for term in self.settings.terms if len(inputs) else ():
            try:
                sums += self._by_weights(term, inputs)
            except NoExplicitForm:
                others.append(term)
        return sums + self._by_kernel(others, inputs) if others else sums

    def _by_weights(self, term: TermSettings, inputs: Examples) -> Floats | float:
        if (weights := self.weights.get(term)) is None:
            raise NoExplicitForm
        total: Floats | float = 0.0
        for number, (starts, items, scales) in channels(term, inputs).items():
            if number in weights:
                sums = weights[number](inputs, items)
                total += Sparse(starts, np.arange(len(items)), scales).dot(sums)
        return total

    def _by_kernel(self, terms: list[TermSettings], inputs: Examples) -> Floats:
        joined = self.support.joined(inputs)
        kernel = build_kernel(KernelSettings(tuple(terms), self.settings.product), joined)
        items, count = np.arange(len(joined)), len(self.support)
        return kernel.scorer(items[:count], items[count:])(self.coefficients)


def _channel_weights(
    term: TermSettings, support: Examples, coefficients: Floats
) -> dict[int, _Weights]:
    if not (kind := _WEIGHTS.get(term.kind)):
        raise NoExplicitForm
    return {
        number: kind(
            term,
            support,
            each.columns,
            coefficients[each.rows()] * each.values[:, None] * term.weight,
        )
        for number, each in channels(term, support).items()
    }


def _normalised(term: TermSettings, sums: Floats, own_values: Floats) -> Floats:
    return sums / lengths_from(own_values)[:, None] if term.normalise else sums


class _FragmentWeights:
    def __init__(self, term: TreeSettings, support: Examples, roots: Ints, coefficients: Floats):
        from srltk.kernels.fragments.trie import FragmentTrie

        self.term, self.forest = term, support.forest
        coefficients = self._normalised(coefficients, support, roots)
        by_node = Sparse.selecting(roots).transposed_dot(coefficients, len(self.forest))
        self.trie = FragmentTrie.of(self.forest, float(term.decay), by_node)

    def __call__(self, inputs: Examples, roots: Ints) -> Floats:
        return self._normalised(self.trie.sums(self.forest, inputs.forest, roots), inputs, roots)

    def _normalised(self, sums: Floats, examples: Examples, roots: Ints) -> Floats:
        from srltk.kernels.trees.kernel import TreeKernel

        kernel = TreeKernel(examples.forest, self.term, roots)
        if kernel.logs:
            raise NoExplicitForm
        return _normalised(self.term, sums, kernel.own_values[roots])


class _FeatureWeights:
    def __init__(self, term: VectorSettings, support: Examples, items: Ints, coefficients: Floats):
        self.term = term
        vectors = _vectors(term, support, items)
        self.features, columns = Numbering.of(vectors.columns)
        self.weights = vectors._replace(columns=columns).transposed_dot(
            _normalised(term, coefficients, squares(vectors)), len(self.features.numbers) + 1
        )

    def __call__(self, inputs: Examples, items: Ints) -> Floats:
        vectors = _vectors(self.term, inputs, items)
        sums = vectors.renumbered(self.features).dot(self.weights)
        return _normalised(self.term, sums, squares(vectors))


class _PairWeights:
    def __init__(self, term: VectorSettings, support: Examples, items: Ints, coefficients: Floats):
        from srltk.kernels.vectors.pair_weights import LONGEST_VECTOR, PairWeights

        vectors = _vectors(term, support, items)
        if term.degree != 2 or vectors.lengths().max() > LONGEST_VECTOR or not len(vectors.values):
            raise NoExplicitForm
        self.term, self.value = term, vectors.values[0]
        coefficients = self._normalised(coefficients, vectors)
        self.weights = PairWeights.of(vectors, coefficients, conjunction_weights(term, self.value))

    def __call__(self, inputs: Examples, items: Ints) -> Floats:
        vectors = _vectors(self.term, inputs, items)
        return self._normalised(self.weights.sums(vectors), vectors)

    def _normalised(self, sums: Floats, vectors: Sparse) -> Floats:
        s = self.term
        with np.errstate(over="ignore"):
            own_values = (s.scale * self.value**2 * vectors.lengths() + s.constant) ** 2
        if (vectors.values != self.value).any() or not np.isfinite(own_values).all():
            raise NoExplicitForm
        return _normalised(s, sums, own_values)


class _VectorRows:
    """No explicit weights, but the support vectors are indexed once."""

    def __init__(self, term: VectorSettings, support: Examples, items: Ints, coefficients: Floats):
        self.term, vectors = term, _vectors(term, support, items)
        self.kernel = VectorKernel(vectors, term)
        self.rows = self.kernel.facing(np.arange(len(items)))
        self.coefficients = _normalised(term, coefficients, self.kernel.diagonal())

    def __call__(self, inputs: Examples, items: Ints) -> Floats:
        vectors = _vectors(self.term, inputs, items)
        known, places = vectors.renumbered(self.kernel.features), np.arange(len(items))
        parts = in_threads(
            lambda part: self.rows(known.take(places[part])) @ self.coefficients,
            row_slices(len(items), self.kernel.size),
        )
        own_values = VectorKernel(vectors, self.term).diagonal()
        return _normalised(self.term, np.concatenate(parts), own_values)


def _vectors(term: VectorSettings, examples: Examples, items: Ints) -> Sparse:
    vectors = vectors_for(term, examples)
    return vectors if len(items) == vectors.height else vectors.take(items)


_WEIGHTS: dict[str, Callable[..., _Weights]] = {
    "sst": _FragmentWeights,
    "linear": _FeatureWeights,
    "polynomial": _PairWeights,
    "rbf": _VectorRows,
    "sigmoid": _VectorRows,
}
