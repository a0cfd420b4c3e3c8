"""Choosing among a predicate's n best labellings (Moschitti, Pighin and Basili 2006, section 2.2).

The preference kernel between the pairs ⟨a, b⟩ and ⟨c, d⟩ is k(a, c) + k(b, d) - k(a, d) - k(b, c).
Without a bias a pair's score is then g(a) - g(b), so the winner of a round robin is the labelling
with the highest g, and one order of each training pair is enough. The model stores g.

A re-ranker with trees learns from all the pairs of a list, as in the paper. One without is our own:
it learns only from the pairs that include the likeliest labelling, which is quicker and better, and
it also sees how sure the local models were of each argument.
"""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from srltk.formats.records import Predicate, Record
from srltk.kernels.algebra import Mapped
from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.learn.problem import Problem
from srltk.learn.solver import Solver
from srltk.learn.svm import Svm
from srltk.runtime.errors import InputError
from srltk.srl.inputs import Inputs
from srltk.srl.joint_features import USED, confidence_features, joint_features
from srltk.srl.nbest import DIGITS
from srltk.srl.predicates import annotated, predicates_in, require
from srltk.srl.preferences import PROBABILITY_INDEX, challenges, preferences, probability_features
from srltk.srl.recipes import TOLERANCE, Reranking
from srltk.srl.structures import PROPOSITION_STRUCTURES
from srltk.srl.vectors import binary_vectors
from srltk.syntax.tree import Tree

_FEATURE_VALUE = 0.125


@dataclass(frozen=True)
class Reranker:
    structure: str | None
    inputs: Inputs
    svm: Svm

    def apply(self, records: list[Record]) -> list[Record]:
        lists = list(_lists(records, self.inputs))
        for _, predicate in lists:
            predicate["choice"] = 0
        if lists := [item for item in lists if len(item[1]["nbest"]) > 1]:
            inputs = labelling_examples(Examples(), lists, self.structure, self.inputs)
            scores = iter(self.svm.scores(inputs)[:, 0].round(DIGITS).tolist())
            for _, predicate in lists:
                nbest = predicate["nbest"]
                for labelling in nbest:
                    labelling["score"] = next(scores) + 0.0  # never minus zero
                predicate["choice"] = max(range(len(nbest)), key=lambda at: nbest[at]["score"])
                predicate["arguments"] = nbest[predicate["choice"]]["arguments"]
        return records

    def stored(self) -> dict[str, Any]:
        return {
            "structure": self.structure,
            "inputs": asdict(self.inputs),
            "svm": self.svm.stored(),
        }

    @staticmethod
    def restored(data: dict[str, Any]) -> "Reranker":
        return Reranker(data["structure"], Inputs(**data["inputs"]), Svm.restored(data["svm"]))


def train_reranker(records: list[Record], settings: Reranking) -> Reranker:
    """The n-best lists should come from models that did not see these sentences."""
    records = annotated(records)
    inputs = _inputs_for(records, settings)
    pairs_of = preferences if settings.structure else challenges
    lists, better, worse, count = [], [], [], 0
    for tree, predicate in _lists(records, inputs):
        if pairs := pairs_of(predicate):
            lists.append((tree, predicate))
            better += [count + first for first, _ in pairs]
            worse += [count + second for _, second in pairs]
            count += len(predicate["nbest"])
    if not lists:
        raise InputError("no n-best list has one labelling that is better than another")
    examples = labelling_examples(Examples(), lists, settings.structure, inputs)
    kernel = KernelSettings.of(
        settings.trees if settings.structure else None, VectorSettings("linear", normalise=False)
    )
    differences = Sparse.differences(np.array(better), np.array(worse))
    problem = Problem.classification(np.ones(len(better)), settings.cost, biased=False)
    problem = problem._replace(tolerance=TOLERANCE)
    solution = Solver(Mapped(build_kernel(kernel, examples), differences)).solve(problem)
    coefficients = differences.transposed_dot(solution.coefficients[:, None], count)[:, 0]
    svm = Svm.from_coefficients(kernel, examples, [coefficients], [0.0])
    return Reranker(settings.structure, inputs, svm)


def labelling_examples(
    base: Examples, lists: list[tuple[Tree, Predicate]], structure: str | None, inputs: Inputs
) -> Examples:
    """Each labelling's tree, and a vector of its real-valued and its flat features."""
    predicates = [predicate for _, predicate in lists]
    reals = np.array([[value] for p in predicates for value in probability_features(p)])
    trees = None
    if structure:
        build = PROPOSITION_STRUCTURES[structure]
        trees = [
            build(t, p, dict(labelling["nodes"])) for t, p in lists for labelling in p["nbest"]
        ]
    elif inputs.features:
        reals = np.hstack([reals, confidence_features(predicates)])
    rows = (
        [row for p in predicates for row in joint_features(p, inputs.features)]
        if inputs.features
        else [[]] * len(reals)
    )
    starts, columns, values = binary_vectors(rows)
    height, width = reals.shape
    places = np.repeat(starts[:-1], width)
    exported = reals.astype(np.float32).ravel()  # as an exported model has them
    vectors = Sparse(
        starts + width * np.arange(height + 1),
        np.insert(columns, places, np.tile(PROBABILITY_INDEX + np.arange(width), height)),
        np.insert(_FEATURE_VALUE * values, places, exported),
    )
    return base.plus(trees, vectors)


def _lists(records: list[Record], inputs: Inputs) -> Iterator[tuple[Tree, Predicate]]:
    for record, tree, predicate in predicates_in(records):
        require(record, predicate, "nbest", "nbest-viterbi")
        if inputs.features:
            inputs.check(record, predicate)
        yield tree, predicate


def _inputs_for(records: list[Record], settings: Reranking) -> Inputs:
    if not settings.features:
        return Inputs()
    record, _, predicate = next(predicates_in(records))
    prepared = require(record, predicate, "prepared", "extract-ast")
    offered = require(record, prepared, "features", "extract-features").split()
    return Inputs.of_features([name for name in USED if name in offered], prepared)
