"""How likely the re-ranker's answer is to be right in every argument.

The product of the local probabilities understates that, since errors come together. A logistic
model corrects it, and also sees how close the contest was.
"""

import numpy as np

from srltk.kernels.sparse import Sparse
from srltk.learn.maxent import train_maxent
from srltk.learn.platt import sigmoid
from srltk.runtime.arrays import Flags, Floats
from srltk.srl.batch import DIGITS, LEAST_PROBABILITY, Labellings

_CLEAR_LEAD = 3.0
_COST = 0.05  # with three weights, a stronger prior costs nothing and converges sooner


def _evidence(ranked: Labellings) -> Floats:
    """A row for each predicate: the winner's log-odds, lead, and whether it has arguments."""
    assert ranked.score is not None
    winners, others = ranked.winners, ranked.score.copy()
    others[winners] = -np.inf
    lead = (ranked.score[winners] - np.maximum.reduceat(others, ranked.starts[:-1])).clip(
        0, _CLEAR_LEAD
    )
    p = np.exp(ranked.log_probability[winners]).clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    return np.column_stack([np.log(p / (1 - p)), lead, ranked.sizes[winners] > 0])


def confidences(ranked: Labellings, weights: Floats) -> Floats:
    return sigmoid((_evidence(ranked) * weights[:-1]).sum(axis=1) + weights[-1]).round(DIGITS)


def fit_confidence(ranked: Labellings, is_right: Flags, is_known: Flags) -> Floats:
    """The flags say of each predicate whether its answer is right, and whether it has gold."""
    evidence = _evidence(ranked)[is_known]
    model = train_maxent(Sparse.from_dense(evidence), is_right[is_known].astype(np.int64), 2, _COST)
    weights = np.bincount(model.indices, model.weights[:, 0], evidence.shape[1])
    return np.append(weights, model.intercepts)
