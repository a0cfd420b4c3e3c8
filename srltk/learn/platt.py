"""Platt's sigmoid, fitted by Newton's method as in Lin, Lin and Weng (2007)."""

import numpy as np

from srltk.runtime.arrays import Flags, Floats

_STEPS = 100
_LARGEST_LOGIT = 700  # whose exponential is a float


def sigmoid(logits: Floats) -> Floats:
    return 1 / (1 + np.exp(-logits.clip(-_LARGEST_LOGIT)))


def fit_sigmoid(scores: Floats, is_positive: Flags) -> tuple[float, float]:
    """The slope and intercept with which sigmoid(slope·score + intercept) is a probability."""
    positives, negatives = np.count_nonzero(is_positive), np.count_nonzero(~is_positive)
    targets = np.where(is_positive, (positives + 1) / (positives + 2), 1 / (negatives + 2))
    inputs = np.stack([scores, np.ones(len(scores))])

    def logits_at(line: Floats) -> Floats:
        return line[0] * scores + line[1]

    def loss(logits: Floats) -> float:
        softplus = logits.clip(0) + np.log1p(np.exp(-np.abs(logits)))  # logaddexp is much slower
        return float(np.sum(softplus - targets * logits))

    line = np.array([0.0, np.log((positives + 1) / (negatives + 1))])
    best = loss(logits_at(line))
    for _ in range(_STEPS):
        p = sigmoid(logits_at(line))
        gradient = np.einsum("in,n", inputs, p - targets)
        hessian = np.einsum("in,jn", inputs * (p * (1 - p)), inputs) + 1e-12 * np.eye(2)
        step = np.linalg.lstsq(hessian, -gradient)[0]
        if -gradient @ step < 1e-8:
            break
        while (new := loss(logits_at(line + step))) > best + 1e-4 * (gradient @ step):
            step /= 2
        line, best = line + step, new
    return float(line[0]), float(line[1])
