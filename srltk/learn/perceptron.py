"""The kernel perceptron (Cristianini and Shawe-Taylor 2000, table 2.2), in the examples' order.

A mistake adds the example's sign to its coefficient, and the sign times R² to the bias. Within a
stretch of examples each mistake costs one short kernel row; all sums catch up after the stretch.
"""

import numpy as np

from srltk.kernels.base import Kernel, Rows
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.messages import progress
from srltk.runtime.threads import slices

_STRETCHES, _SHORTEST_STRETCH = 24, 256
_ROUNDING = 1e-12  # of R²: a score that would be exactly 0 is a mistake


def train_perceptron(
    kernel: Kernel, signs: Floats, radius: float, passes: int, start: Floats, bias: float
) -> tuple[Floats, float, int]:
    """Give the coefficients, the bias and the last pass's mistakes. The sign 0 is never wrong."""
    items, coefficients, step = np.arange(kernel.size), start.copy(), radius**2
    scorer = kernel.scorer(items, items)
    sums, mistakes = scorer(start[:, None])[:, 0], 0
    taking_part = np.flatnonzero(signs)
    longest = max(_SHORTEST_STRETCH, len(taking_part) // _STRETCHES)
    stretches = [taking_part[part] for part in slices(len(taking_part), longest)]
    row_makers = [kernel.against(stretch) for stretch in stretches]
    for _ in progress(range(passes), "training", "passes"):
        mistakes = 0
        for stretch, rows in zip(stretches, row_makers, strict=True):
            scores = sums[stretch] + bias + step * (coefficients - start).sum()
            if len(wrong := _mistakes(rows, stretch, signs[stretch], scores, step)):
                change = np.zeros(kernel.size)
                change[wrong] = signs[wrong]
                coefficients += change
                sums += scorer(change[:, None])[:, 0]
                mistakes += len(wrong)
        if not mistakes:
            break
    return coefficients, bias + step * (coefficients - start).sum(), mistakes


def _mistakes(rows: Rows, items: Ints, signs: Floats, scores: Floats, step: float) -> list[int]:
    found, at = [], 0
    while len(wrong := np.flatnonzero(signs[at:] * scores[at:] <= _ROUNDING * step)):
        at += wrong[0]
        scores += signs[at] * (rows(items[at : at + 1])[0] + step)
        found.append(items[at])
        at += 1
    return found
