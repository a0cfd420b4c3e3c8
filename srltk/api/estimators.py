"""Tree kernels from Python: a Gram matrix, and a classifier with scikit-learn's conventions."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from srltk.formats.files import FilePath
from srltk.kernels.examples import Examples
from srltk.kernels.forest import BadTree
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import TREE_KERNELS, KernelSettings, TreeSettings
from srltk.learn.classifier import train_classifier
from srltk.learn.svm import Svm
from srltk.runtime.compiled import Floats
from srltk.syntax.nltk_trees import bracketed, is_nltk_tree

if TYPE_CHECKING:
    import nltk

TreeLike: TypeAlias = "str | nltk.Tree"


def gram_matrix(
    trees: Iterable[TreeLike],
    others: Iterable[TreeLike] | None = None,
    *,
    kernel: str = "sst",
    decay: float = 0.4,
    mu: float = 0.4,
    normalise: bool = True,
    terminal_factor: float = 1.0,
    smoothing: float = TreeSettings.smoothing,
    word_vectors: FilePath | None = None,
) -> Floats:
    """K(trees[i], others[j]), or the trees against themselves.

    `kernel` is "sst", "st", "sst-bow", "ptk", "uptk", "sptk", "string" or "shallow-semantic".
    `decay` is λ. The partial tree kernels also have `mu`, and a `terminal_factor` on leaves. In
    "sptk" different words match by `smoothing` times the cosine of their `word_vectors`, which are
    a word2vec or GloVe text file, or a spaCy pipeline (by default en_core_web_md).

    >>> gram_matrix(["(VP (V ran) (R far))"], ["(VP (V ran) (R off))"], normalise=False)
    array([[0.96]])
    """
    examples = _plus(Examples(), trees)
    rows = columns = np.arange(len(examples))
    if others is not None:
        examples = _plus(examples, others)
        columns = np.arange(len(rows), len(examples))
    settings = _settings(kernel, decay, mu, normalise, terminal_factor, smoothing, word_vectors)
    return build_kernel(settings, examples).matrix(rows, columns)


@dataclass(eq=False)
class TreeKernelSVC:
    """An SVM on trees; with more than two classes, one against all. It needs no scikit-learn.

    `C` is the cost of an error, and `cost_ratio` multiplies it for the positive class. The other
    parameters are those of `gram_matrix`.

    >>> model = TreeKernelSVC().fit(["(NP (D a) (N talk))", "(VP (V ran))"], ["noun", "verb"])
    >>> model.predict(["(NP (D a) (N walk))"]).tolist()
    ['noun']
    """

    C: float = 1.0
    kernel: str = "sst"
    decay: float = 0.4
    mu: float = 0.4
    normalise: bool = True
    cost_ratio: float = 1.0
    terminal_factor: float = 1.0
    smoothing: float = TreeSettings.smoothing
    word_vectors: FilePath | None = None

    def fit(self, X: Iterable[TreeLike], y: ArrayLike) -> Self:
        settings = _settings(
            self.kernel,
            self.decay,
            self.mu,
            self.normalise,
            self.terminal_factor,
            self.smoothing,
            self.word_vectors,
        )
        _check_positive(C=self.C, cost_ratio=self.cost_ratio)
        examples = _plus(Examples(), X)
        classes, labels = np.unique(y, return_inverse=True)
        if np.shape(y) != (len(examples),):
            raise ValueError(f"there are {len(examples)} trees, but y has the shape {np.shape(y)}")
        if len(classes) < 2:
            raise ValueError("training needs trees of at least two classes")
        fitted = train_classifier(
            settings, examples, labels, 0 * labels, float(self.C), float(self.cost_ratio)
        )
        self.classes_: NDArray[Any] = classes
        self.svm_ = Svm.restored(fitted.classifier.svm.stored())  # without the other trees
        return self

    def decision_function(self, X: Iterable[TreeLike]) -> Floats:
        """(trees, classes), or with two classes one score a tree, positive for `classes_[1]`."""
        if not hasattr(self, "svm_"):
            raise ValueError("this TreeKernelSVC is not fitted yet; call fit first")
        scores = self.svm_.scores(_plus(Examples(), X))
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Iterable[TreeLike]) -> NDArray[Any]:
        scores = self.decision_function(X)
        return self.classes_[
            (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        ]

    def score(self, X: Iterable[TreeLike], y: ArrayLike) -> float:
        """The accuracy."""
        return float(np.mean(self.predict(X) == np.ravel(y)))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **parameters: Any) -> Self:
        if unknown := parameters.keys() - self.get_params():
            raise ValueError(f"TreeKernelSVC has no parameter {', '.join(sorted(unknown))}")
        vars(self).update(parameters)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            "classifier",
            TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(one_d_array=True, two_d_array=False, string=True),
        )


def _settings(
    kernel: str,
    decay: float,
    mu: float,
    normalise: bool,
    terminal_factor: float,
    smoothing: float,
    word_vectors: FilePath | None,
) -> KernelSettings:
    if kernel not in TREE_KERNELS:
        raise ValueError(f"kernel is one of {', '.join(TREE_KERNELS)}, not {kernel!r}")
    _check_positive(decay=decay, mu=mu, terminal_factor=terminal_factor)
    if not 0 <= smoothing <= 1:
        raise ValueError(f"smoothing must be from 0 to 1, not {smoothing}")
    return KernelSettings.of(
        TreeSettings(
            kernel,
            float(decay),
            float(mu),
            normalise=bool(normalise),
            terminal=float(terminal_factor),
            smoothing=float(smoothing),
            word_vectors=str(word_vectors or ""),
        )
    )


def _check_positive(**numbers: float) -> None:
    for name, number in numbers.items():
        if not 0 < number < np.inf:
            raise ValueError(f"{name} must be a positive number, not {number}")


def _plus(examples: Examples, trees: Iterable[TreeLike]) -> Examples:
    if isinstance(trees, str) or hasattr(trees, "label"):
        raise TypeError("expected a list of trees, not one tree")
    try:
        return examples.plus(list(map(_text, trees)))
    except BadTree as error:
        raise ValueError(f"tree {error.position}: {error}") from None


def _text(tree: TreeLike) -> str:
    if not isinstance(tree, str) and not is_nltk_tree(tree):
        raise TypeError(f"a tree is a bracketed string or an nltk.Tree, not {type(tree).__name__}")
    return tree if isinstance(tree, str) else bracketed(tree)
