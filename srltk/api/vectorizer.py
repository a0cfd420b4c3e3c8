"""A tree kernel as a sparse matrix, for any linear model."""

import warnings
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from srltk.api.examples import Converter
from srltk.api.parameters import KernelParameters
from srltk.kernels.base import NoExplicitForm
from srltk.kernels.examples import Examples
from srltk.kernels.forests.listing import subtree_text
from srltk.kernels.forests.nodes import EMPTY
from srltk.kernels.fragments.classes import FragmentClasses
from srltk.kernels.pairing import build_kernel
from srltk.kernels.trees.kernel import TreeKernel

_MOST_FACTORISED = 10_000
_NO_FRAGMENTS = (
    "the kernel is no sum over fragments here: a tree's value overflows, "
    "or with st a leaf stands where another tree has a phrase of the same name"
)


@dataclass(eq=False, repr=False, kw_only=True)
class FragmentVectorizer(TransformerMixin, BaseEstimator):
    """Rows whose products with the fitted trees' rows are the kernel's values, for new trees too.

    A column stands for the fragments that occur at exactly the same places in the fitted trees,
    and is named by the largest. `kernel` is "sst", "sst-bow" or "st".

    >>> vectorizer = FragmentVectorizer().fit(["(NP (D a) (N talk))", "(NP (D a) (N walk))"])
    >>> vectorizer.get_feature_names_out()[:3].tolist()
    ['(D a)', '(N talk)', '(NP (D a) (N))']
    """

    kernel: str = "sst"
    decay: float = KernelParameters.decay
    normalise: bool = True

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> sparse.csr_matrix:
        if self.kernel not in ("sst", "sst-bow", "st"):
            raise ValueError(f"kernel is one of sst, sst-bow, st, not {self.kernel!r}")
        trees = _trees(X)
        if not len(trees):
            raise ValueError("there are no trees to fit")
        self.trees_, self.settings_ = trees, KernelParameters(**self.get_params())._settings(trees)
        try:
            fragments = FragmentClasses(self._kernel(trees), trees.real_roots)
            self.fragments_: FragmentClasses | None = fragments
            return self._by_fragment(fragments, trees, learn=True)
        except NoExplicitForm:
            if self.kernel == "st":
                raise ValueError(_NO_FRAGMENTS) from None
            self.fragments_ = None
            self._factorise()
            return self._by_tree(trees)

    def transform(self, X: Any) -> sparse.csr_matrix:
        check_is_fitted(self)
        joined = self.trees_.joined(_trees(X))
        trees = joined.take(np.arange(len(self.trees_), len(joined)))
        return (
            self._by_fragment(self.fragments_, trees) if self.fragments_ else self._by_tree(trees)
        )

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        check_is_fitted(self)
        if self.fragments_:
            return np.array(self.fragments_.names(), object)
        roots = self.trees_.roots[self.pivots_].tolist()
        return np.array([subtree_text(self.trees_.forest, root) for root in roots], object)

    def _kernel(self, trees: Examples) -> TreeKernel:
        assert self.settings_.trees
        return TreeKernel(trees.forest, self.settings_.trees, trees.real_roots)

    def _by_fragment(
        self, fragments: FragmentClasses, trees: Examples, learn: bool = False
    ) -> sparse.csr_matrix:
        kernel, present = self._kernel(trees), np.flatnonzero(trees.roots != EMPTY)
        if np.isinf(kernel.width):
            raise ValueError(_NO_FRAGMENTS)
        roots = trees.roots[present]
        found = fragments.rows(kernel, roots, learn)
        lengths = np.sqrt(kernel.pairs(roots, roots)) if self.normalise else np.ones(len(roots))
        entries = found.values / lengths[found.rows()], (present[found.rows()], found.columns)
        return sparse.csr_matrix(entries, (len(trees), len(fragments.weights)))

    def _factorise(self) -> None:
        """Cholesky's factor of the Gram matrix is exact too, but dense."""
        cause = "these trees are too large or too alike to list their fragments"
        if len(self.trees_) > _MOST_FACTORISED:
            raise ValueError(f"{cause}; TreeKernelSVC has no such limit")
        warnings.warn(f"{cause}, so each column stands for one tree", stacklevel=2)
        items = np.arange(len(self.trees_))
        gram = build_kernel(self.settings_, self.trees_).matrix(items, items)
        factor, pivots, rank, _ = linalg.lapack.dpstrf(gram, lower=True)
        self.factor_, self.pivots_ = factor[:rank, :rank], pivots[:rank] - 1

    def _by_tree(self, trees: Examples) -> sparse.csr_matrix:
        joined, rank = self.trees_.take(self.pivots_).joined(trees), len(self.pivots_)
        items = np.arange(len(joined))
        products = build_kernel(self.settings_, joined).matrix(items[:rank], items[rank:])
        return sparse.csr_matrix(linalg.solve_triangular(self.factor_, products, lower=True).T)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.one_d_array = tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags


def _trees(X: Any) -> Examples:
    examples = Converter().examples(X)
    if examples.vectors.height or (np.diff(examples.tree_starts) != 1).any():
        raise ValueError("each example must be one tree; a ColumnTransformer can join several")
    return examples
