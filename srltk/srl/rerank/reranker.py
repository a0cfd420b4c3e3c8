"""Choosing among a predicate's n best labellings (Moschitti, Pighin and Basili 2006, section 2.2).

The preference kernel between the pairs ⟨a, b⟩ and ⟨c, d⟩ is k(a, c) + k(b, d) - k(a, d) - k(b, c).
Without a bias a pair's score is then g(a) - g(b), so the winner of a round robin is the labelling
with the highest g, and one order of each training pair is enough. The model stores g.

A re-ranker with trees learns from all the pairs of a list, as in the paper. One without is our own:
it learns only from the pairs that include the likeliest labelling, which is quicker and better, and
it also sees how sure the local models were of each argument.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from srltk.kernels.examples import Examples
from srltk.kernels.settings import KernelSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.learn.posing import pose_ranking
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints, Owned
from srltk.srl.batch import DIGITS, Labellings, Preparation
from srltk.srl.features.extraction import digests_behind
from srltk.srl.features.hashing import Hashing
from srltk.srl.features.vectors import FIRST_INDEX, Named, indexed
from srltk.srl.recipes import TOLERANCE, Reranking
from srltk.srl.rerank.confidence import confidences, fit_confidence
from srltk.srl.rerank.features import (
    PROBABILITY_INDEX,
    USED,
    confidence_features,
    joint_features,
    probability_features,
)
from srltk.srl.rerank.preferences import challenges, preferences, qualities
from srltk.srl.rerank.structures import proposition_trees

_FEATURE_VALUE = 0.125


@dataclass(frozen=True)
class Reranker:
    structure: str | None
    inputs: Preparation
    svm: Svm
    hashing: Hashing
    calibration: Floats | None = None  # weights for `confidences`

    def apply(self, labellings: Labellings) -> Labellings:
        """Fill in `score`, which is 0 where there is no contest."""
        rows = (np.diff(labellings.starts)[labellings.predicate] > 1).nonzero()[0]
        score = np.zeros(len(labellings))
        if len(rows):
            score[rows] = self.svm.scores(self.examples(labellings.take(rows)))[:, 0]
        ranked = replace(labellings, score=score.round(DIGITS) + 0.0)  # never minus zero
        if self.calibration is None:
            return ranked
        return replace(ranked, calibrated=confidences(ranked, self.calibration))

    def examples(self, labellings: Labellings) -> Examples:
        features = flat_features(labellings, self.inputs)
        return _examples(labellings, self.structure, features, self.hashing)

    def stored(self) -> dict[str, Any]:
        return {
            "structure": self.structure,
            "inputs": asdict(self.inputs),
            "svm": self.svm.stored(),
            "hashing": vars(self.hashing),
            "calibration": self.calibration,
        }

    @staticmethod
    def restored(data: dict[str, Any]) -> "Reranker":
        inputs, hashing = Preparation(**data["inputs"]), Hashing(**data["hashing"])
        svm = Svm.restored(data["svm"])
        return Reranker(data["structure"], inputs, svm, hashing, data["calibration"])


def reranker_inputs(settings: Reranking, prepared: Preparation) -> Preparation:
    names = [name for name in USED if settings.features and name in prepared.features]
    return Preparation(features=names, lexicon=digests_behind(names, prepared.lexicon))


def train_reranker(
    labellings: Labellings, settings: Reranking, inputs: Preparation
) -> Reranker | None:
    """The lists should come from models that did not see their sentences.

    There is no re-ranker if no list has one labelling that is better than another.
    """
    quality = qualities(labellings)
    better, worse = (preferences if settings.structure else challenges)(labellings, quality)
    if not len(better):
        return None
    reranker = _from_pairs(labellings, better, worse, settings, inputs)
    ranked = reranker.apply(labellings)
    is_known = np.array([row.gold is not None for row in labellings.candidates.predicates.rows])
    calibration = fit_confidence(ranked, quality[ranked.winners] == 100, is_known)
    return replace(reranker, calibration=calibration)


def _from_pairs(
    labellings: Labellings, better: Ints, worse: Ints, settings: Reranking, inputs: Preparation
) -> Reranker:
    rows = np.isin(labellings.predicate, labellings.predicate[better]).nonzero()[0]
    labellings = labellings.take(rows)
    features = flat_features(labellings, inputs)
    hashing = Hashing.remembering(features)
    examples = _examples(labellings, settings.structure, features, hashing)
    kernel = KernelSettings.of(
        settings.trees if settings.structure else None, VectorSettings("linear", normalise=False)
    )
    posed = pose_ranking(rows.searchsorted(better), rows.searchsorted(worse), settings.cost)
    svm = posed.train(kernel, examples, TOLERANCE)
    return Reranker(
        settings.structure, inputs, svm if settings.structure else _summed(svm), hashing
    )


def _summed(linear: Svm) -> Svm:
    """The same function from one support vector, which is far quicker to load."""
    vectors = linear.support.vectors
    indices, places = np.unique(vectors.columns, return_inverse=True)
    weights = np.bincount(places, vectors.values * linear.coefficients[vectors.rows(), 0])
    support = Examples().plus(
        vectors=Sparse(np.array([0, len(indices)]), indices, weights.astype(float))
    )
    return Svm(linear.settings, support, np.ones((1, 1)), linear.biases)


def flat_features(labellings: Labellings, inputs: Preparation) -> list[Named]:
    return joint_features(labellings, inputs.features) if inputs.features else []


def _examples(
    labellings: Labellings, structure: str | None, features: list[Named], hashing: Hashing
) -> Examples:
    """Each labelling's tree, and a vector of its real-valued and its flat features."""
    reals = probability_features(labellings)[:, None]
    if features and not structure:
        reals = np.hstack([reals, confidence_features(labellings)])
    height, width = reals.shape
    dense = Owned.ranges(np.full(height, PROBABILITY_INDEX), np.full(height, width))
    entries = Owned.union(dense, indexed(features, hashing.indices))
    values = np.full(len(entries.items), _FEATURE_VALUE)
    values[entries.items < FIRST_INDEX] = reals.astype(np.float32).ravel()  # as when exported
    trees = proposition_trees(labellings, structure) if structure else None
    return Examples().plus(trees, Sparse(entries.starts(height), entries.items, values))
