"""Local models, which judge one candidate at a time: is it an argument, and in which role?"""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from srltk.kernels.examples import Examples
from srltk.kernels.forests.nodes import Dag
from srltk.learn.classifier import SvmClassifier
from srltk.learn.maxent import Maxent
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints
from srltk.srl.batch import DIGITS, Candidates, Labellings, Preparation, Roles
from srltk.srl.candidates.spanning import SpanningTrees
from srltk.srl.features.hashing import Hashing
from srltk.srl.features.neighbours import NEEDED, neighbour_features
from srltk.srl.features.vectors import Named, named_columns
from srltk.syntax.column import Column

LEAST_BOUNDARY = 0.002  # a candidate less likely than this to be an argument gets no roles
LEAST_ROLE = 0.001
MOST_ROLES = 5
Extra = list[tuple[str, ...]]  # for each candidate, some more features as name=value


def features_in(candidates: Candidates, inputs: Preparation, extra: Extra) -> list[Named]:
    features = named_columns(candidates.features, inputs.features)
    if extra:
        rows, texts = Column.of(extra).flattened()
        features.append(Named(rows, "", texts))
    return features


def examples_of(
    candidates: Candidates, inputs: Preparation, hashing: Hashing, extra: Extra
) -> Examples:
    trees, vectors = candidates.structures if inputs.structure else None, None
    if inputs.features:
        vectors = hashing.vectors(features_in(candidates, inputs, extra), len(candidates))
    if not isinstance(trees, SpanningTrees):
        return Examples().plus(None if trees is None else trees.tolist(), vectors)
    names = list(map(str.encode, trees.labels.values))
    dag = Dag.of(names, trees.labels.codes, trees.child_starts, trees.children)
    return Examples.of_dag(dag, trees.roots, vectors)


def described(candidates: Candidates) -> list[tuple[str, ...]]:
    """What the neighbour features say of each candidate."""
    return list(zip(*(candidates.features[name].tolist() for name in NEEDED), strict=True))


@dataclass(frozen=True)
class LocalModel:
    task: str  # "boundary" or "role"
    inputs: Preparation
    classifier: SvmClassifier | Maxent
    roles: list[str] = field(default_factory=list)
    neighbours: list[str] = field(default_factory=list)  # which of n1 and n2 it uses
    hashing: Hashing = field(default_factory=Hashing)

    @property
    def svm(self) -> Svm | None:
        return self.classifier.svm if isinstance(self.classifier, SvmClassifier) else None

    def apply(self, candidates: Candidates, least: float = LEAST_BOUNDARY) -> Candidates:
        """Fill in `boundary`, or the `roles` of candidates that are at least this likely."""
        rows = self.judged(candidates, least)
        some = candidates if len(rows) == len(candidates) else candidates.take(rows)
        return self.with_probabilities(candidates, rows, self.probabilities(some))

    def judged(self, candidates: Candidates, least: float = LEAST_BOUNDARY) -> Ints:
        if self.task == "boundary":
            return np.arange(len(candidates))
        return (candidates.likelihood >= max(least, LEAST_BOUNDARY)).nonzero()[0]

    def probabilities(self, candidates: Candidates, extra: Extra | None = None) -> Floats:
        """(candidates, classes)"""
        if not len(candidates):
            return np.empty((0, len(self.roles) or 2))
        examples = examples_of(candidates, self.inputs, self.hashing, extra or [])
        return self.classifier.probabilities(examples)[:, : len(self.roles) or None].round(DIGITS)

    def with_probabilities(self, candidates: Candidates, rows: Ints, found: Floats) -> Candidates:
        if self.task == "boundary":
            return replace(candidates, boundary=found[:, 1])
        least = np.sort(found)[:, -MOST_ROLES:][:, :1].clip(min=LEAST_ROLE)
        places, roles = (found >= least).nonzero()
        order = np.lexsort((-found[places, roles], places))
        order = order[np.arange(len(order)) - places.searchsorted(places) < MOST_ROLES]
        places, roles = places[order], roles[order]
        likeliest = Roles(rows[places], Column(roles, self.roles), found[places, roles])
        return replace(candidates, roles=likeliest)

    def named(self, labellings: Labellings) -> Labellings:
        """Roles from left to right (Jiang and Ng, section 4.2.4), all first arguments together."""
        rows, starts = labellings.choices.candidate, labellings.choice_starts
        chosen = labellings.candidates.take(rows)
        arguments, roles, given = described(chosen), [""] * len(rows), np.empty(len(rows))
        for place in range(labellings.sizes.max(initial=0)):
            live = (labellings.sizes > place).nonzero()[0]
            extra = [
                neighbour_features(self.neighbours, arguments[a:b], roles[a : a + place])
                for a, b in zip(starts[live].tolist(), starts[live + 1].tolist(), strict=True)
            ]
            found = self.probabilities(chosen.take(at := starts[live] + place), extra)
            given[at] = found.max(axis=1)
            for row, best in zip(at.tolist(), found.argmax(axis=1).tolist(), strict=True):
                roles[row] = self.roles[best]
        return replace(labellings, choices=Roles(rows, Column.of(roles), given), score=None)

    def stored(self) -> dict[str, Any]:
        return vars(self) | {
            "inputs": asdict(self.inputs),
            "classifier": self.classifier.stored(),
            "hashing": vars(self.hashing),
        }

    @staticmethod
    def restored(data: dict[str, Any]) -> "LocalModel":
        kind: Any = {"svm": SvmClassifier, "maxent": Maxent}[data["classifier"]["learner"]]
        inputs, classifier = Preparation(**data["inputs"]), kind.restored(data["classifier"])
        hashing = Hashing(**data["hashing"])
        return LocalModel(
            data["task"], inputs, classifier, data["roles"], data["neighbours"], hashing
        )
