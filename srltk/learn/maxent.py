"""Maximum entropy (Berger, Della Pietra and Della Pietra 1996), with a Gaussian prior.

minimise ½·‖W‖² + cost·Σ -log p(label | x), where the intercepts are not regularised.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from srltk.compiled import Floats, Ints
from srltk.kernels.examples import Examples
from srltk.kernels.sparse import Sparse


@dataclass(frozen=True)
class Maxent:
    """With two classes there is one column of weights, for the second; otherwise one for each."""

    indices: Ints  # of the features seen in training, rising
    weights: Floats
    intercepts: Floats

    @property
    def base(self) -> Examples:
        """What inputs are added to."""
        return Examples()

    def probabilities(self, examples: Examples) -> Floats:
        vectors = examples.vectors
        places = np.searchsorted(self.indices, vectors.columns).clip(max=len(self.indices) - 1)
        known = Sparse(
            vectors.starts, places, vectors.values * (self.indices[places] == vectors.columns)
        )
        return np.exp(_log_probabilities(known.dot(self.weights) + self.intercepts))

    def stored(self) -> dict[str, Any]:
        return {"learner": "maxent", **vars(self)}

    @staticmethod
    def restored(data: dict[str, Any]) -> "Maxent":
        model = Maxent(data["indices"], data["weights"], data["intercepts"])
        if model.weights.shape != (len(model.indices), len(model.intercepts)):
            raise ValueError("its arrays do not fit together")
        return model


def _log_probabilities(logits: Floats) -> Floats:
    if logits.shape[1] == 1:
        logits = np.hstack([np.zeros_like(logits), logits])
    logits = logits - logits.max(axis=1, keepdims=True)
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


def train_maxent(vectors: Sparse, labels: Ints, class_count: int, cost: float = 1.0) -> Maxent:
    from scipy.optimize import minimize

    indices, columns = np.unique(vectors.columns, return_inverse=True)
    x, rows = vectors._replace(columns=columns), np.arange(len(labels))
    width = 1 if class_count <= 2 else class_count

    def objective(flat: Floats) -> tuple[float, Floats]:
        weights, intercepts = flat[width:].reshape(-1, width), flat[:width]
        logs = _log_probabilities(x.dot(weights) + intercepts)
        errors = np.exp(logs)
        errors[rows, labels] -= 1
        errors = cost * errors[:, -width:]
        gradient = x.transposed_dot(errors, len(indices)) + weights
        loss = (weights**2).sum() / 2 - cost * logs[rows, labels].sum()
        return loss, np.append(errors.sum(axis=0), gradient)

    start = np.zeros((len(indices) + 1) * width)
    found = minimize(objective, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-6}).x
    return Maxent(indices, found[width:].reshape(-1, width), found[:width])
