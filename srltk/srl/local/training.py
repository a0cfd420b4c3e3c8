"""Training local models, and scoring their own training data as if it were unseen."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from srltk.kernels.examples import Examples
from srltk.learn.classifier import train_classifier
from srltk.learn.maxent import Maxent, train_maxent
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.errors import InputError
from srltk.runtime.workers import LOCAL, Workers
from srltk.srl.batch import DIGITS, Candidates, Predicates, Preparation
from srltk.srl.candidates.gold import gold_roles
from srltk.srl.features.extraction import digests_behind
from srltk.srl.features.hashing import Hashing
from srltk.srl.features.neighbours import NEEDED, neighbour_features
from srltk.srl.features.sets import NEIGHBOUR_FEATURES, feature, feature_names
from srltk.srl.local.model import Extra, LocalModel, described, examples_of, features_in
from srltk.srl.recipes import FOLD_TOLERANCE, TOLERANCE, Learner
from srltk.syntax.column import Column
from srltk.syntax.tree import straightened


class Lesson(NamedTuple):
    """What one local model is to learn, and from what."""

    task: str  # "boundary" or "role"
    learner: Learner
    inputs: Preparation
    neighbours: list[str]

    @staticmethod
    def of(name: str, learner: Learner, prepared: Preparation, later: list[str]) -> "Lesson":
        """As much of what was prepared as the learner uses. `later` are neighbour features."""
        kernel = learner.kernel
        pruning = prepared.pruning if name == "boundary" else None
        structure = prepared.structure if kernel and kernel.trees else None
        if kernel and not kernel.vectors:
            return Lesson(name, learner, Preparation(pruning, structure), [])
        offered = prepared.features
        wanted = feature_names(learner.features) if learner.features else offered + later
        neighbours = [each for each in NEIGHBOUR_FEATURES if each in wanted and name == "role"]
        wanted += NEEDED if neighbours else ()
        for each in wanted:
            if each not in (*offered, *NEIGHBOUR_FEATURES) and not feature(each).needs:
                raise InputError(f"the records lack the feature {each}; see 'extract-features'")
        if not (names := [each for each in offered if each in wanted]):
            raise InputError("the records have none of the features asked for")
        inputs = Preparation(pruning, structure, names, digests_behind(names, prepared.lexicon))
        return Lesson(name, learner, inputs, neighbours)


class Trained(NamedTuple):
    model: LocalModel
    without_fold: list[LocalModel]
    held_out: Floats | None  # the probabilities of its own examples, if training gave them

    def folds(self, predicates: Predicates) -> Ints:
        if not self.without_fold:
            raise InputError("holding sentences out needs two folds or more, each with examples")
        return folds_of(predicates, len(self.without_fold))

    def jackknife(self, candidates: Candidates, least: float = 0) -> Candidates:
        """Apply to each of the training candidates the model that did not see it."""
        rows = self.model.judged(candidates, least)
        folds = self.folds(candidates.predicates)[candidates.predicate[rows]]
        if self.held_out is not None and len(self.held_out) == len(candidates):
            return self.model.with_probabilities(candidates, rows, self.held_out.round(DIGITS))
        found = np.empty((len(rows), len(self.model.roles) or 2))
        for fold, model in enumerate(self.without_fold):
            found[folds == fold] = model.probabilities(candidates.take(rows[folds == fold]))
        return self.model.with_probabilities(candidates, rows, found)


def folds_of(predicates: Predicates, count: int) -> Ints:
    """Consecutive blocks, so that a document's sentences are mostly held out together.

    A sentence that is there twice, perhaps with two parsers' trees, goes where it came first.
    """
    trees = Column.of(row.sentence.tree for row in predicates.rows)
    sentences = Column.of(straightened(" ".join(tree.words)) for tree in trees.values).codes[
        trees.codes
    ]
    sizes = np.bincount(sentences)
    return ((sizes.cumsum() - sizes) * count // len(predicates))[sentences]


def train_local(
    lesson: Lesson, candidates: Candidates, folds: int, workers: Workers = LOCAL
) -> Trained:
    """An SVM needs `folds` for its probabilities; maximum entropy, only to be jackknifed."""
    gold, predicates = gold_roles(candidates), candidates.predicates
    if not (is_argument := gold.test(bool)).any():
        raise InputError("no gold argument matches a candidate, so there is nothing to learn")
    if lesson.task == "role":
        rows = is_argument.nonzero()[0]
        roles = sorted(filter(None, gold.values))
        labels = np.searchsorted(roles, gold.values)[gold.codes[rows]]
    else:
        is_annotated = np.array([row.gold is not None for row in predicates.rows])
        rows = is_annotated[candidates.predicate].nonzero()[0]
        roles, labels = [], is_argument[rows].astype(np.int64)
    seen = candidates.take(rows)
    extra = (
        _gold_neighbours(lesson.neighbours, seen, gold[rows].tolist()) if lesson.neighbours else []
    )
    hashing = Hashing.remembering(features_in(seen, lesson.inputs, extra))
    examples = examples_of(seen, lesson.inputs, hashing, extra)
    example_folds = folds_of(predicates, folds)[seen.predicate]
    del seen, extra
    (whole, *others), held_out = _fit(
        lesson.learner, examples, labels, example_folds, folds, workers
    )
    model = LocalModel(lesson.task, lesson.inputs, whole, roles, lesson.neighbours, hashing)
    without_fold = [replace(model, classifier=other) for other in others]
    return Trained(model, without_fold, held_out if lesson.task == "boundary" else None)


def _gold_neighbours(names: list[str], arguments: Candidates, roles: list[str]) -> Extra:
    about = described(arguments)
    return [
        neighbour_features(names, about[start:stop], roles[start:at])
        for start, stop in pairwise(arguments.starts.tolist())
        for at in range(start, stop)
    ]


def _fit(
    learner: Learner, examples: Examples, labels: Ints, folds: Ints, count: int, workers: Workers
) -> tuple[list[Any], Floats | None]:
    """The classifier for all the examples, then one without each fold, if there are several."""
    count = count if folds.max() > folds.min() else 0
    if learner.kernel is None:
        shared = (examples, labels, folds, learner.cost)
        return list(workers.map(_fit_maxent, shared, range(-1, count))), None
    fitted = train_classifier(
        learner.kernel,
        examples,
        labels,
        folds,
        learner.cost,
        learner.cost_ratio,
        workers,
        TOLERANCE,
        FOLD_TOLERANCE,
    )
    unused = [fitted.classifier] * (count - len(fitted.without_fold))  # last folds without examples
    return [fitted.classifier, *fitted.without_fold, *unused], fitted.held_out_probabilities


def _fit_maxent(shared: tuple[Examples, Ints, Ints, float], held_out: int) -> Maxent:
    examples, labels, folds, cost = shared
    kept = np.flatnonzero(folds != held_out)
    return train_maxent(examples.vectors.take(kept), labels[kept], int(labels.max()) + 1, cost)
