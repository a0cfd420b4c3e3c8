"""Training an SVM for a task, and scoring each fold by one that has not seen it."""

from typing import NamedTuple

import numpy as np

from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings
from srltk.learn.classifier import train_classifier
from srltk.learn.posing import Posed, pose_regression
from srltk.learn.ranking import pose_queries
from srltk.learn.solver import Solver
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.errors import InputError
from srltk.runtime.workers import LOCAL, Workers
from srltk.tasks.reading import Task


class Costs(NamedTuple):
    cost: float = 1.0  # C
    ratio: float | None = 1.0  # on a class against the rest; None to give both sides equal weight
    epsilon: float = 0.1  # regression's errors are free up to this


class TrainedSvm(NamedTuple):
    svm: Svm
    held_out: Floats  # (examples, functions); of use only if there are folds
    sigmoids: Floats | None = None  # of an `SvmClassifier`, fitted to those scores


def natural_kernel(examples: Examples) -> KernelSettings:
    """SST on the trees plus the cubic kernel on the vectors, of whichever there are."""
    trees = TreeSettings() if len(examples.roots) else None
    return KernelSettings.of(trees, VectorSettings() if len(examples.vectors.columns) else None)


def check_inputs(kernel: KernelSettings, examples: Examples) -> None:
    if kernel.trees and not len(examples.roots):
        raise InputError("the kernel compares trees, and the examples have none")
    if kernel.vectors and not examples.vectors.height:
        raise InputError("the kernel compares vectors, and the examples have none")


def train(
    task: Task, kernel: KernelSettings, costs: Costs, folds: int = 1, workers: Workers = LOCAL
) -> TrainedSvm:
    examples, labels, _, factors = task.data
    if not factors.any():
        raise InputError("nothing to learn from: every example's weight is zero")
    if task.kind == "classification" and len(np.unique(labels[factors > 0])) < 2:
        raise InputError(
            "nothing to learn from: there is one class, and training needs two classes"
        )
    check_inputs(kernel, examples)
    data, held_out = task.data._replace(costs=costs.cost * factors), _dealt(task, folds)
    if task.kind == "classification":
        classifier, _, scores = train_classifier(
            kernel, examples, labels.astype(np.int64), held_out, data.costs, costs.ratio, workers
        )
        return TrainedSvm(classifier.svm, scores, classifier.sigmoids)
    if task.kind == "regression":
        posed = pose_regression(labels, data.costs, costs.epsilon)
    else:
        posed = pose_queries(data)
    return _train_posed(posed, kernel, examples, held_out)


def _dealt(task: Task, folds: int) -> Ints:
    """Examples are dealt round in order of label, so that folds are alike. Queries stay whole."""
    if task.kind == "ranking":
        unit, ranks = "queries", np.unique(task.data.queries, return_inverse=True)[1]
    else:
        unit, ranks = "examples", np.argsort(np.argsort(task.data.labels, kind="stable"))
    if folds > ranks.max() + 1:
        raise InputError(f"{ranks.max() + 1} {unit} cannot make {folds} folds")
    return ranks % folds


def _train_posed(
    posed: Posed, kernel: KernelSettings, examples: Examples, folds: Ints
) -> TrainedSvm:
    count = int(folds.max()) + 1 if folds.any() else 0
    solver = Solver(posed.kernel(build_kernel(kernel, examples)), count + 1)
    whole, scores = solver.solve(posed.problem), np.zeros((len(examples), 1))
    of_variables = folds[posed.terms.columns[posed.terms.starts[:-1]]]
    for fold in range(count):
        solution = solver.solve(posed.problem.without(of_variables == fold), start=whole)
        unseen = np.flatnonzero(folds == fold)
        scores[unseen] = posed.svm(kernel, examples, solution).scores(examples.take(unseen))
    return TrainedSvm(posed.svm(kernel, examples, whole), scores)
