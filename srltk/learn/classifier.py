"""SVMs that give probabilities: binary or one-vs-all, each with a sigmoid from held-out scores."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings
from srltk.learn.platt import fit_sigmoid, sigmoid
from srltk.learn.problem import TOLERANCE, Problem, Solution
from srltk.learn.solver import Solver
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.messages import progress
from srltk.runtime.workers import LOCAL, Workers


def best_classes(scores: Floats) -> Ints:
    """With two classes there is one function, which is positive for the second."""
    return (scores[:, 0] > 0).astype(np.int64) if scores.shape[1] == 1 else scores.argmax(axis=1)


@dataclass(frozen=True)
class SvmClassifier:
    """With two classes there is one function, for the second; otherwise one for each."""

    svm: Svm
    sigmoids: Floats  # (functions, 2): slope and intercept

    def probabilities(self, inputs: Examples) -> Floats:
        return self.calibrated(self.svm.scores(inputs))

    def calibrated(self, scores: Floats) -> Floats:
        each = sigmoid(scores * self.sigmoids[:, 0] + self.sigmoids[:, 1])
        if each.shape[1] == 1:
            return np.hstack([1 - each, each])
        return each / each.sum(axis=1, keepdims=True)

    def stored(self) -> dict[str, Any]:
        return {"learner": "svm", "svm": self.svm.stored(), "sigmoids": self.sigmoids}

    @staticmethod
    def restored(data: dict[str, Any]) -> "SvmClassifier":
        return SvmClassifier(Svm.restored(data["svm"]), data["sigmoids"])


class Fitted(NamedTuple):
    classifier: SvmClassifier
    without_fold: list[SvmClassifier]  # the k-th has not seen fold k
    held_out_scores: Floats  # (examples, functions); the training scores if there are no folds

    @property
    def held_out_probabilities(self) -> Floats:
        """(examples, classes), each from the classifier that has not seen the example's fold."""
        return self.classifier.calibrated(self.held_out_scores)


class _OneVsAll(NamedTuple):
    solver: Solver
    labels: Ints
    folds: Ints
    cost: Floats | float
    cost_ratio: float | None
    tolerance: float

    def problem(self, label: int) -> Problem:
        signs = np.where(self.labels == label, 1.0, -1.0)
        costs = np.broadcast_to(self.cost, signs.shape)
        ratio = self.cost_ratio or costs[signs < 0].sum() / (costs[signs > 0].sum() or 1)
        problem = Problem.classification(signs, costs, ratio)
        return problem._replace(tolerance=self.tolerance)


def train_classifier(
    settings: KernelSettings,
    examples: Examples,
    labels: Ints,
    folds: Ints,
    cost: Floats | float = 1.0,
    cost_ratio: float | None = 1.0,
    workers: Workers = LOCAL,
    tolerance: float = TOLERANCE,
    fold_tolerance: float | None = None,
) -> Fitted:
    """`labels` are class numbers from 0, and `folds` says which fold holds each example out.

    Without a `cost_ratio`, each class weighs as much as all the others against which it is trained.
    """
    classes = [1] if labels.max() <= 1 else list(range(labels.max() + 1))
    fold_count = int(folds.max()) + 1 if folds.max() > folds.min() else 0
    solver = Solver(build_kernel(settings, examples), len(classes) * (fold_count + 1))
    family = _OneVsAll(solver, labels, folds, cost, cost_ratio, tolerance)
    # Kernel rows already use every core, and processes could not share their cache.
    run = workers.map if math.isfinite(solver.kernel.width) or workers is not LOCAL else _in_turn
    whole = list(progress(run(_solve, family, classes), "training", "classes", len(classes)))
    pieces = [(at, classes[at], fold) for at in range(len(classes)) for fold in range(fold_count)]
    family = family._replace(tolerance=fold_tolerance or tolerance)
    solved = progress(
        run(_solve_fold, (family, whole), pieces), "holding out", "models", len(pieces)
    )
    held_out = np.column_stack([solution.scores for solution in whole])
    by_fold: list[list[_Function]] = [[] for _ in range(fold_count)]
    for (at, _, fold), (function, scores) in zip(pieces, solved, strict=True):
        held_out[folds == fold, at] = scores
        by_fold[fold].append(function)
    sigmoids = np.array([fit_sigmoid(held_out[:, at], labels == c) for at, c in enumerate(classes)])
    whole_model, *fold_models = (
        SvmClassifier(_assemble(settings, examples, functions), sigmoids)
        for functions in [list(map(_Function.of, whole)), *by_fold]
    )
    return Fitted(whole_model, fold_models, held_out)


class _Function(NamedTuple):
    """A solution without its zeros, to send between processes."""

    support: Ints
    coefficients: Floats
    bias: float

    @staticmethod
    def of(solution: Solution) -> "_Function":
        support = np.flatnonzero(solution.coefficients)
        return _Function(support, solution.coefficients[support], solution.bias)


def _assemble(settings: KernelSettings, examples: Examples, functions: list[_Function]) -> Svm:
    columns = [
        np.bincount(f.support, f.coefficients, len(examples)).astype(float) for f in functions
    ]
    return Svm.from_coefficients(settings, examples, columns, [f.bias for f in functions])


def _in_turn(function: Any, shared: Any, items: Any) -> Any:
    return (function(shared, item) for item in items)


def _solve(family: _OneVsAll, label: int) -> Solution:
    return family.solver.solve(family.problem(label))


def _solve_fold(
    shared: tuple[_OneVsAll, list[Solution]], piece: tuple[int, int, int]
) -> tuple[_Function, Floats]:
    (family, whole), (at, label, fold) = shared, piece
    solution = family.solver.solve(
        family.problem(label).without(family.folds == fold), start=whole[at]
    )
    return _Function.of(solution), solution.scores[family.folds == fold]
