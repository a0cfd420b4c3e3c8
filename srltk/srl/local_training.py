"""Training local models, and scoring their own training data as if it were unseen."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from srltk.formats.records import Record
from srltk.kernels.examples import Examples
from srltk.learn.classifier import train_classifier
from srltk.learn.maxent import Maxent, train_maxent
from srltk.runtime.compiled import Ints
from srltk.runtime.errors import InputError
from srltk.runtime.workers import LOCAL, Workers
from srltk.srl.arguments import gold_labelling
from srltk.srl.features.sets import NEIGHBOUR_FEATURES, feature, feature_names
from srltk.srl.inputs import Inputs, feature_pairs
from srltk.srl.local import Group, LocalModel, examples_of
from srltk.srl.neighbours import NEEDED, neighbour_pairs
from srltk.srl.predicates import annotated, candidates_of, name_of, only, predicates_in, require
from srltk.srl.recipes import TOLERANCE, Learner


class Trained(NamedTuple):
    model: LocalModel
    without_fold: list[LocalModel]

    def jackknife(self, records: list[Record]) -> list[Record]:
        """Apply to each of the training records the model that did not see it."""
        if not self.without_fold:
            raise InputError("holding sentences out needs two folds or more, each with examples")
        folds = folds_of(records, len(self.without_fold))
        for fold, model in enumerate(self.without_fold):
            model.apply([records[at] for at in np.flatnonzero(folds == fold)])
        return records


def folds_of(records: list[Record], count: int) -> Ints:
    """Consecutive blocks, so that a document's sentences are mostly held out together."""
    sizes = np.array([len(record.get("predicates", ())) for record in records])
    before = np.cumsum(sizes) - sizes
    return np.minimum(before * count // max(sizes.sum(), 1), count - 1)


def train_local(
    task: str, records: list[Record], learner: Learner, folds: int, workers: Workers = LOCAL
) -> Trained:
    """An SVM needs `folds` for its probabilities; maximum entropy, only to be jackknifed."""
    inputs, neighbours = _inputs_for(task, annotated(records), learner)
    groups: list[Group] = []
    answers: list[str] = []
    example_folds: list[int] = []
    extra: list[list[str]] = []
    for record, fold in zip(records, folds_of(records, folds).tolist(), strict=True):
        for _, tree, predicate in predicates_in(only([record], lambda p: "gold" in p)):
            inputs.check(record, predicate)
            gold = gold_labelling(tree, predicate)
            candidates = [c for c in predicate["candidates"] if task != "role" or c["node"] in gold]
            roles = [gold.get(candidate["node"], "") for candidate in candidates]
            groups.append((predicate, candidates))
            answers += roles
            example_folds += [fold] * len(candidates)
            if neighbours:
                described = list(feature_pairs(predicate, candidates, NEEDED))
                extra += [
                    neighbour_pairs(neighbours, described, roles[:at]) for at in range(len(roles))
                ]
    if not any(answers):
        raise InputError("no gold argument matches a candidate, so there is nothing to learn")
    roles = sorted(set(answers)) if task == "role" else []
    labels = np.searchsorted(roles, answers) if roles else np.array(list(map(bool, answers)), int)
    examples = examples_of(Examples(), inputs, groups, extra or None)
    classifiers = _fit(learner, examples, labels, np.array(example_folds), folds, workers)
    model = LocalModel(task, inputs, classifiers[0], roles, neighbours)
    return Trained(model, [replace(model, classifier=other) for other in classifiers[1:]])


def _inputs_for(task: str, records: list[Record], learner: Learner) -> tuple[Inputs, list[str]]:
    """What the first record has, as far as the learner uses it, and its neighbour features."""
    record, _, predicate = next(predicates_in(records))
    candidates_of(record, predicate)
    prepared, kernel = require(record, predicate, "prepared", "extract-ast"), learner.kernel
    inputs = Inputs(pruning=prepared["pruning"] if task == "boundary" else None)
    if kernel and kernel.trees:
        inputs = replace(inputs, structure=require(record, prepared, "structure", "extract-ast"))
    if kernel and not kernel.vectors:
        return inputs, []
    offered = require(record, prepared, "features", "extract-features").split()
    wanted = feature_names(learner.features) if learner.features else offered + prepared["later"]
    neighbours = [name for name in NEIGHBOUR_FEATURES if name in wanted and task == "role"]
    for name in (*wanted, *NEEDED * bool(neighbours)):
        if name not in (*offered, *NEIGHBOUR_FEATURES) and not feature(name).needs:
            raise InputError(f"{name_of(record)} lacks the feature {name}; see 'extract-features'")
    names = [name for name in offered if name in wanted or (neighbours and name in NEEDED)]
    if not names:
        raise InputError(f"{name_of(record)} has none of the features asked for")
    flat = Inputs.of_features(names, prepared)
    return replace(flat, pruning=inputs.pruning, structure=inputs.structure), neighbours


def _fit(
    learner: Learner, examples: Examples, labels: Ints, folds: Ints, count: int, workers: Workers
) -> list[Any]:
    """The classifier for all the examples, then one without each fold, if there are several."""
    count = count if folds.max() > folds.min() else 0
    if learner.kernel is None:
        shared = (examples, labels, folds, learner.cost)
        return list(workers.map(_fit_maxent, shared, range(-1, count)))
    fitted = train_classifier(
        learner.kernel,
        examples,
        labels,
        folds,
        learner.cost,
        learner.cost_ratio,
        workers,
        TOLERANCE,
    )
    unused = [fitted.classifier] * (count - len(fitted.without_fold))  # last folds without examples
    return [fitted.classifier, *fitted.without_fold, *unused]


def _fit_maxent(shared: tuple[Examples, Ints, Ints, float], held_out: int) -> Maxent:
    examples, labels, folds, cost = shared
    kept = np.flatnonzero(folds != held_out)
    return train_maxent(examples.vectors.take(kept), labels[kept], int(labels.max()) + 1, cost)
