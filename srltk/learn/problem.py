"""The one problem that the SVM solvers see (Joachims 1999, in signed coefficients β = αy):

    minimise ½·βᵀKβ - targetsᵀβ,  with lower ≤ β ≤ upper and, if biased, Σβ = 0.

An example's score is (Kβ)ᵢ + bias. At the optimum a coefficient that can still rise has a score at
or above its target, and one that can still fall has a score at or below it.
"""

from typing import NamedTuple

import numpy as np

from srltk.runtime.arrays import Flags, Floats, Ints

TOLERANCE = 0.001


class Problem(NamedTuple):
    targets: Floats
    lower: Floats
    upper: Floats
    biased: bool = True
    tolerance: float = TOLERANCE

    @staticmethod
    def classification(
        labels: Floats, costs: Floats | float, cost_ratio: float = 1.0, biased: bool = True
    ) -> "Problem":
        """An example whose label is 0 takes no part, but is scored."""
        signs = np.sign(labels).astype(float)
        bounds = signs * np.where(signs > 0, cost_ratio, 1.0) * costs
        return Problem(signs, bounds.clip(max=0), bounds.clip(min=0), biased)

    @staticmethod
    def regression(
        values: Floats, costs: Floats | float, epsilon: float, cost_ratio: float, biased: bool
    ) -> "Problem":
        """For a kernel that lists the examples twice: first to push scores up, then down."""
        bounds, zeros = costs * np.ones(len(values)), np.zeros(len(values))
        return Problem(
            np.concatenate([values - epsilon, values + epsilon]),
            np.concatenate([zeros, -bounds]),
            np.concatenate([cost_ratio * bounds, zeros]),
            biased,
        )

    def take(self, items: Ints) -> "Problem":
        return self._replace(
            targets=self.targets[items], lower=self.lower[items], upper=self.upper[items]
        )

    def without(self, held_out: Flags | Ints) -> "Problem":
        """The same problem with some examples taking no part."""
        lower, upper = self.lower.copy(), self.upper.copy()
        lower[held_out] = upper[held_out] = 0
        return self._replace(lower=lower, upper=upper)

    def feasible(self, coefficients: Floats) -> Floats:
        """A point near the given one that meets the constraints."""
        coefficients = coefficients.clip(self.lower, self.upper)
        if self.biased and (excess := coefficients.sum()):
            heavier = coefficients * excess > 0
            free = heavier & (self.lower < coefficients) & (coefficients < self.upper)
            if coefficients[free].sum() / excess > 2:  # those on a bound are best left there
                heavier = free
            coefficients[heavier] *= 1 - excess / coefficients[heavier].sum()
        return coefficients

    def best_bias(self, coefficients: Floats, sums: Floats) -> float:
        """The middle of the range that the optimality conditions leave, given the sums Kβ."""
        if not self.biased:
            return 0.0
        slack = 2 * abs(coefficients.sum())  # what rounding leaves of Σβ does not free anything
        residuals = self.targets - sums
        least = residuals[coefficients < self.upper - slack].max(initial=-np.inf)
        most = residuals[coefficients > self.lower + slack].min(initial=np.inf)
        ends = [end for end in (least, most) if np.isfinite(end)]
        return float(np.mean(ends)) if ends else 0.0

    def violations(self, coefficients: Floats, scores: Floats) -> Floats:
        """By how much each example breaks its condition; negative if it has room to spare."""
        residuals = self.targets - scores
        return np.maximum(
            np.where(coefficients < self.upper, residuals, -np.inf),
            np.where(coefficients > self.lower, -residuals, -np.inf),
        )


class Solution(NamedTuple):
    coefficients: Floats
    bias: float
    scores: Floats  # of every example, bias included
    violation: float  # the largest; above the tolerance only if the solver gave up
