"""scikit-learn estimators over the training that `srltk train-svm` does."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags, check_array, check_consistent_length, check_scalar, column_or_1d
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from srltk.api.examples import Converter, label_array
from srltk.api.parameters import KernelParameters, check_numbers, parameters_of
from srltk.formats.files import FilePath
from srltk.kernels.examples import Examples
from srltk.learn.classifier import SvmClassifier, best_classes
from srltk.learn.dataset import Dataset
from srltk.learn.explanation import Explainer, Explanation
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints
from srltk.svmlight.flags import DIALECTS
from srltk.tasks.line_model import LineModel
from srltk.tasks.measures import ranking_measures
from srltk.tasks.reading import Task, class_name
from srltk.tasks.training import Costs, TrainedSvm, check_inputs, train

_PROBABILITY_FOLDS = 5


@dataclass(eq=False, repr=False)
class _Machine(KernelParameters, BaseEstimator):
    C: float = 1.0

    def save(self, path: FilePath) -> None:
        """For `load_model`, `srltk classify` and `srltk explain`. Probabilities are not kept."""
        check_is_fitted(self)
        self.model_.save(path)

    def explain(self, example: Any = None, top: int = 10) -> dict[Any, Explanation]:
        """By class, the heaviest fragments for and against; or those behind one example's score."""
        check_is_fitted(self)
        model, converter = self.model_, Converter(self.model_.dialect)
        given = None if example is None else model.svm.support.joined(converter.examples([example]))
        explainer = Explainer(model.svm, given, model.feature_names | converter.feature_names)
        names = model.svm.of_functions(getattr(self, "classes_", np.array(["score"])).tolist())
        return {name: explainer.explain(function, top) for function, name in enumerate(names)}

    def _examples(self, X: Any, converter: Converter, reset: bool) -> Examples:
        """Only a table has columns to count and to name."""
        if reset:
            for name in ("n_features_in_", "feature_names_in_"):
                self.__dict__.pop(name, None)
        if hasattr(X, "__array__") and not hasattr(X, "ndim"):
            X = np.asarray(X)
        if _is_numeric_table(X):
            X = validate_data(self, X, accept_sparse="csr", reset=reset)
        elif getattr(X, "ndim", 1) == 2:
            validate_data(self, X, skip_check_array=True, reset=reset)
        return converter.examples(X)

    def _train(
        self,
        kind: str,
        X: Any,
        labels: NDArray[Any],
        weights: Floats,
        costs: Costs,
        *,
        queries: Ints | None = None,
        classes: Sequence[str] = (),
        folds: int = 1,
    ) -> TrainedSvm:
        check_numbers(self, "C")
        converter = Converter()
        examples = self._examples(X, converter, reset=True)
        check_consistent_length(range(len(examples)), labels, queries)
        queries = np.zeros(len(labels), np.int64) if queries is None else queries
        task = Task(kind, Dataset(examples, labels, queries, weights), classes)
        trained = train(task, self._settings(examples), costs, min(folds, len(labels)))
        svm = Svm.restored(trained.svm.stored())  # without the other examples' trees
        self.model_ = LineModel(svm, classes, feature_names=converter.feature_names)
        return trained

    def _scores(self, X: Any) -> Floats:
        check_is_fitted(self)
        examples = self._examples(X, Converter(self.model_.dialect), reset=False)
        if len(examples):
            check_inputs(self.model_.svm.settings, examples)
            if self.model_.has_spare_trees(np.diff(examples.tree_starts)):
                raise ValueError("every example has more trees than those that were fitted")
        return self.model_.scores(examples)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.string = tags.target_tags.required = True
        return tags


@dataclass(eq=False, repr=False)
class TreeKernelSVC(ClassifierMixin, _Machine):
    """An SVM on trees and vectors; with more than two classes, one against all.

    `C` is the cost of an error. `class_weight` multiplies it as in scikit-learn. `cost_ratio` does
    so for each class against the rest, and "balanced" makes both sides weigh the same. With
    `probability`, Platt's sigmoids are fitted to held-out scores. For the rest see `gram_matrix`.

    >>> model = TreeKernelSVC().fit(["(NP (D a) (N talk))", "(VP (V ran))"], ["noun", "verb"])
    >>> model.predict(["(NP (D a) (N walk))"]).tolist()
    ['noun']
    """

    _: KW_ONLY
    cost_ratio: float | str = 1.0
    class_weight: dict[Any, float] | str | None = None
    probability: bool = False

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        classes, labels = np.unique(y, return_inverse=True)
        weights = _weights(sample_weight, y)
        weights *= compute_class_weight(self.class_weight, classes=classes, y=y)[labels]
        check_non_negative(weights, "class_weight")
        if self.cost_ratio != "balanced":
            check_numbers(self, "cost_ratio")
        costs = Costs(self.C, None if self.cost_ratio == "balanced" else float(self.cost_ratio))
        names = [class_name(str(name)) for name in classes]
        folds = _PROBABILITY_FOLDS if self.probability else 1
        trained = self._train(
            "classification", X, labels, weights, costs, classes=names, folds=folds
        )
        self.classes_: NDArray[Any] = classes
        self.sigmoids_ = trained.sigmoids if self.probability else None
        return self

    def decision_function(self, X: Any) -> Floats:
        """(examples, classes), or with two classes one score each, positive for `classes_[1]`."""
        scores = self._scores(X)
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> NDArray[Any]:
        best = best_classes(self._scores(X))
        return self.classes_[best]

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: Any) -> Floats:
        """Near a boundary the likeliest class can differ from that of `predict`, as in `SVC`."""
        scores = self._scores(X)
        if self.sigmoids_ is None:
            raise NotFittedError("fit again, now that probability is set")
        return SvmClassifier(self.model_.svm, self.sigmoids_).calibrated(scores)


@dataclass(eq=False, repr=False)
class TreeKernelSVR(RegressorMixin, _Machine):
    """Support vector regression, in which errors up to `epsilon` cost nothing."""

    _: KW_ONLY
    epsilon: float = 0.1

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        check_scalar(self.epsilon, "epsilon", Real, min_val=0)
        check_numbers(self, "epsilon", above=-np.inf)
        values, costs = _numbers(y, "y"), Costs(self.C, epsilon=self.epsilon)
        self._train("regression", X, values, _weights(sample_weight, values), costs)
        return self

    def predict(self, X: Any) -> Floats:
        return self._scores(X)[:, 0]


class TreeKernelRanker(_Machine):
    """A ranking SVM: within each of the `groups`, a higher `y` should get a higher score."""

    __metadata_request__fit = __metadata_request__score = {"groups": True}  # noqa: RUF012

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        labels = _numbers(y, "y")
        weights = _weights(sample_weight, labels)
        self._train("ranking", X, labels, weights, Costs(self.C), queries=_queries(groups))
        return self

    def predict(self, X: Any) -> Floats:
        return self._scores(X)[:, 0]

    def score(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> float:
        """Mean average precision, where a label above its group's lowest is relevant."""
        columns = _numbers(y, "y"), _queries(groups), self.predict(X)
        check_consistent_length(*columns)
        return ranking_measures(*columns)[0]


def load_model(
    path: FilePath, dialect: str | None = None, word_vectors: FilePath | None = None
) -> TreeKernelSVC | TreeKernelSVR:
    """A fitted estimator from a model of SVM-light-TK, `srltk train-svm` or `save`.

    SVM-light-TK's files do not say their task, so their scores come from `decision_function`.
    `word_vectors` says where those of a smoothed kernel are, if they have moved.
    """
    if dialect not in (None, *DIALECTS):
        raise ValueError(f"dialect is one of {', '.join(DIALECTS)}, not {dialect!r}")
    model = LineModel.load(path, dialect)
    if word_vectors:
        model = model.with_word_vectors(str(word_vectors))
    estimator = (TreeKernelSVC if model.classes else TreeKernelSVR)(
        **parameters_of(model.svm.settings)
    )
    estimator.model_ = model
    if isinstance(estimator, TreeKernelSVC):
        estimator.classes_, estimator.sigmoids_ = label_array(model.classes), None
    return estimator


def _is_numeric_table(X: Any) -> bool:
    if isinstance(X, list) and X and type(X[0]) is list:
        return all(isinstance(part, Real) for part in X[0])
    return sparse.issparse(X) or (isinstance(X, np.ndarray) and X.dtype.kind not in "OU")


def _numbers(column: ArrayLike | None, name: str) -> Floats:
    column = column_or_1d(column, warn=True)
    return check_array(column, ensure_2d=False, dtype=float, copy=True, input_name=name)


def _weights(sample_weight: ArrayLike | None, y: Any) -> Floats:
    if not len(y):
        raise ValueError("there are no examples to fit")
    if sample_weight is None or isinstance(sample_weight, Real):
        sample_weight = np.full(len(y), 1.0 if sample_weight is None else sample_weight)
    weights = _numbers(sample_weight, "sample_weight")
    check_consistent_length(weights, y)
    check_non_negative(weights, "sample_weight")
    return weights


def _queries(groups: ArrayLike | None) -> Ints:
    if groups is None:
        raise ValueError(
            "a ranker needs groups; a search passes them on after "
            "sklearn.set_config(enable_metadata_routing=True)"
        )
    return np.unique(column_or_1d(groups), return_inverse=True)[1]
