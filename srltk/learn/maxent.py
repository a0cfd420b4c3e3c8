"""Maximum entropy (Berger, Della Pietra and Della Pietra 1996), with a Gaussian prior:

    minimise ½·‖W‖² + cost·Σ -log p(label | x),  where the intercepts are not regularised.

The solver is dual coordinate descent (Yu, Huang and Lin 2011). Each example has a distribution α
over the classes, and W = cost·Σ x·(label - α)ᵀ. At the optimum α is the model's p(· | x), and the
duality gap is cost·Σ KL(α ‖ p), which tells both when to stop and which examples need more work.

Departures: a visit moves all of an example's α by one damped Newton step on log α, and the
intercepts are the multipliers of an augmented Lagrangian. It runs on one thread and calls no BLAS,
so its sums always have the same order.
"""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from srltk.kernels.examples import Examples
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Floats, Ints, starts_of
from srltk.runtime.compiled import add_row, compiled, helper, span
from srltk.runtime.messages import note

_TOLERANCE = 1e-5  # on the duality gap, as a share of the loss
_ROUNDS = 2000
_EXTRA_SWEEPS = 5  # in each round, over the examples whose gap is above the mean
_BLOCK = 16  # examples are shuffled in blocks, which spares most cache misses
_HALVINGS = 40
_NEVER = -100.0  # the logit of a class that has no examples


@dataclass(frozen=True)
class Maxent:
    """With two classes there is one column of weights, for the second; otherwise one for each."""

    indices: Ints  # of the features seen in training, rising
    weights: Floats
    intercepts: Floats

    def probabilities(self, examples: Examples) -> Floats:
        vectors = examples.vectors
        places = np.searchsorted(self.indices, vectors.columns).clip(max=len(self.indices) - 1)
        known = Sparse(
            vectors.starts, places, vectors.values * (self.indices[places] == vectors.columns)
        )
        logits = known.dot(self.weights) + self.intercepts
        if logits.shape[1] == 1:
            logits = np.hstack([np.zeros_like(logits), logits])
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def stored(self) -> dict[str, Any]:
        return {"learner": "maxent", **vars(self)}

    @staticmethod
    def restored(data: dict[str, Any]) -> "Maxent":
        model = Maxent(data["indices"], data["weights"], data["intercepts"])
        if model.weights.shape != (len(model.indices), len(model.intercepts)):
            raise ValueError("its arrays do not fit together")
        return model


def train_maxent(vectors: Sparse, labels: Ints, class_count: int, cost: float = 1.0) -> Maxent:
    """`labels` are class numbers from 0. No vector may have the same column twice."""
    x, indices = vectors.compacted()
    present, labels = np.unique(labels, return_inverse=True)
    weights = np.zeros((len(indices), max(class_count, 2)))
    intercepts = np.full(weights.shape[1], _NEVER)
    intercepts[present] = 0
    if len(present) > 1:
        solved = present[1:] if class_count == 2 else present
        coefficients, intercepts[solved] = _solve(x, labels, len(solved), cost)
        weights[:, solved] = x.transposed_dot(coefficients, len(indices))
    if class_count <= 2:
        weights, intercepts = weights[:, 1:], np.diff(intercepts)
    rising = np.argsort(indices)
    return Maxent(indices[rising], weights[rising], intercepts)


class _Rows(NamedTuple):
    """The examples. A feature that only one of them has needs no stored weight: α implies it."""

    starts: Ints
    columns: NDArray[np.uint32]
    values: Floats
    squares: Floats  # (examples, 2): the squared length of all its features, and of those left out
    labels: Ints

    @staticmethod
    def of(x: Sparse, labels: Ints) -> "_Rows":
        is_shared = np.bincount(x.columns) > 1
        kept = is_shared[x.columns]
        places = (np.cumsum(is_shared) - 1).astype(np.uint32)
        parts = np.column_stack([np.ones(len(is_shared)), ~is_shared])
        squares = x._replace(values=x.values**2).dot(parts)
        starts = starts_of(kept)[x.starts]
        return _Rows(starts, places[x.columns[kept]], x.values[kept], squares, labels)


def _solve(x: Sparse, labels: Ints, width: int, cost: float) -> tuple[Floats, Floats]:
    """Each example's cost·(label - α), and the intercepts, for the last `width` classes."""
    rows, counts = _Rows.of(x, labels), np.bincount(labels)
    is_label = labels[:, None] == np.arange(len(counts))
    logs = np.where(is_label, 0, _NEVER)
    alphas, gaps, scratch = np.exp(logs), np.zeros(len(labels)), np.zeros((4, len(counts)))
    weights = np.zeros((int(rows.columns.max(initial=0)) + 2, width))
    intercepts = weights[-1]
    intercepts += np.log(counts / counts[0])[-width:]
    random = np.random.default_rng(0)

    def sweep(order: Ints) -> tuple[float, Floats]:
        """The loss, and by how much each class's count exceeds its expectation."""
        loss = _sweep(*rows, order, float(cost), logs, alphas, weights, gaps, scratch)
        return loss, (counts - np.einsum("ec->c", alphas))[-width:]

    for _ in range(_ROUNDS):
        blocks = random.permutation(np.arange(0, len(labels), _BLOCK))
        order = np.add.outer(blocks, np.arange(_BLOCK)).ravel()
        loss, excess = sweep(order[order < len(labels)])
        if (gap := gaps.sum() + abs(excess).sum()) <= _TOLERANCE * loss:
            break
        behind = np.flatnonzero(gaps > gaps.mean())
        for _ in range(_EXTRA_SWEEPS):
            intercepts += cost * excess
            _, excess = sweep(random.permutation(behind))
    else:
        note(
            f"maximum entropy has not converged: the gap is {gap / loss:.2g} of the loss; "
            "scale the features or lower the cost"
        )
    return cost * (is_label - alphas)[:, -width:], intercepts


@compiled
def _sweep(
    starts: Ints,
    columns: NDArray[np.uint32],
    values: Floats,
    squares: Floats,
    labels: Ints,
    order: Ints,
    cost: float,
    logs: Floats,
    alphas: Floats,
    weights: Floats,
    gaps: Floats,
    scratch: Floats,
) -> float:
    """Visit some examples and give their loss. The last row of `weights` is the intercepts."""
    classes, width = alphas.shape[1], weights.shape[1]
    first = classes - width  # 1 if the first of two classes has no weights
    model, new_log, new_alpha, changes = scratch[0], scratch[1], scratch[2], scratch[3]
    loss = 0.0
    for row in order:
        features, amounts = columns[span(starts, row)], values[span(starts, row)]
        log, alpha = logs[row], alphas[row]
        model[0] = 0
        for c in range(first, classes):
            own = cost * squares[row, 1] * ((c == labels[row]) - alpha[c])
            model[c] = own + weights[-1, c - first]
        if first:
            total = 0.0
            for at in range(len(features)):
                total += amounts[at] * weights[features[at], 0]
            model[1] += total
        else:
            for at in range(len(features)):
                add_row(scratch, 0, weights, features[at], amounts[at])
        _normalise(model, new_alpha)
        loss -= model[labels[row]]
        stiffness = cost * (squares[row, 0] + 1) / (1 + first)
        gaps[row] = _improve(log, alpha, model, stiffness, new_log, new_alpha)
        for c in range(first, classes):
            changes[c - first] = cost * (alpha[c] - new_alpha[c])
            weights[-1, c - first] += changes[c - first]
        if first:
            change = changes[0]
            for at in range(len(features)):
                weights[features[at], 0] += amounts[at] * change
        else:
            for at in range(len(features)):
                add_row(weights, features[at], scratch, 3, amounts[at])
        for c in range(classes):
            log[c], alpha[c] = new_log[c], new_alpha[c]
    return loss


@helper
def _improve(
    log: Floats, alpha: Floats, model: Floats, stiffness: float, new_log: Floats, new_alpha: Floats
) -> float:
    """Lower KL(new ‖ model) + ½·stiffness·‖new - α‖², and give what it was at α."""
    gap = pull = mass = 0.0
    for c in range(len(alpha)):
        share = alpha[c] / (1 + stiffness * alpha[c])
        gap += alpha[c] * (log[c] - model[c])
        pull += share * (model[c] - log[c])
        mass += share
    step = 1.0
    for _ in range(_HALVINGS):
        for c in range(len(alpha)):
            new_log[c] = log[c] + step * (model[c] - log[c] - pull / mass) / (
                1 + stiffness * alpha[c]
            )
        _normalise(new_log, new_alpha)
        value = 0.0
        for c in range(len(alpha)):
            value += new_alpha[c] * (new_log[c] - model[c])
            value += stiffness / 2 * (new_alpha[c] - alpha[c]) ** 2
        if value <= gap + 1e-12:
            break
        step /= 2
    return gap


@helper
def _normalise(logits: Floats, probabilities: Floats) -> None:
    """Turn logits into log-probabilities, in place."""
    top, total = logits[0], 0.0
    for logit in logits:
        top = max(top, logit)
    for c in range(len(logits)):
        probabilities[c] = math.exp(logits[c] - top)
        total += probabilities[c]
    shift = top + math.log(total)
    for c in range(len(logits)):
        probabilities[c] /= total
        logits[c] -= shift
