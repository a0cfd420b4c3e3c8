"""Solving problems on one kernel, by whichever method is quickest. The optimum is the same.

A kernel with explicit features goes to coordinate descent. If there are many, only the examples
near the margin are mined and solved for; all are then scored, and those that turn out to matter
join the next round. Any other kernel goes to the working-set solver, as does a problem so badly
scaled that descent crawls. If the kernel has an explicit sketch, descent on that finds the solver a
start and tells it which examples are near the margin.
"""

import math
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from srltk.kernels.base import Kernel, NoExplicitForm, Scorer
from srltk.kernels.design import Design
from srltk.learn.descent import descend
from srltk.learn.problem import Problem, Solution
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.messages import note, progress

if TYPE_CHECKING:
    from srltk.learn.row_cache import RowCache

MEGABYTES = 1024
_WHOLE_DESIGN_ENTRIES = 2e6  # for each problem that will use it
_LARGEST_DESIGN_ENTRIES = 1.5e8
_WORTH_MERGING = 8  # problems
_FIRST_SET = 6000
_ROUNDS = 60
_PASSES = 400
_ROUGH_TOLERANCE = 0.1
_SKETCH_TOLERANCE = 0.02
_WORTH_A_SKETCH = 1000  # examples


class Solver:
    """What is mined or cached is kept, so one-vs-all and cross-validation pay for it once."""

    def __init__(self, kernel: Kernel, problems: int = 1, megabytes: float = MEGABYTES) -> None:
        """`problems` is about how many will be solved. `megabytes` is the most for kernel rows."""
        self.kernel, self.items, self.megabytes = kernel, np.arange(kernel.size), megabytes
        self.diagonal = kernel.diagonal()
        self.shares_rows = problems > 1 and 4 * kernel.size**2 < megabytes * 2**20
        self.is_exact = math.isfinite(kernel.width)
        self.explicit: Kernel | None = None
        self.design: Design | None = None
        with suppress(NoExplicitForm):
            if self.is_exact or (kernel.size >= _WORTH_A_SKETCH and not self.shares_rows):
                explicit = kernel if self.is_exact else kernel.sketch()
                affordable = min(_WHOLE_DESIGN_ENTRIES * problems, _LARGEST_DESIGN_ENTRIES)
                if kernel.size * explicit.width < affordable or kernel.size <= _FIRST_SET:
                    self.design = explicit.design(self.items)
                    if problems >= _WORTH_MERGING:
                        self.design = self.design.merged()
                self.explicit = explicit

    def __getstate__(self) -> dict[str, object]:
        """A copy for another machine leaves the caches behind."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    @cached_property
    def _scorer(self) -> Scorer:
        return (self.explicit or self.kernel).scorer(self.items, self.items)

    @cached_property
    def _identities(self) -> Ints:
        return self.kernel.identities()

    @cached_property
    def _cache(self) -> "RowCache":
        from srltk.learn.row_cache import RowCache

        return RowCache(self.kernel, self.megabytes, self.shares_rows)

    def solve(self, problem: Problem, start: Solution | None = None) -> Solution:
        """Starting from the solution of a similar problem saves time."""
        coefficients = np.zeros(self.kernel.size) if start is None else start.coefficients
        coefficients = coefficients.clip(problem.lower, problem.upper)
        sums, converged = None, False
        if problem.biased and not (problem.lower.any() and problem.upper.any()):  # one class
            coefficients, sums = np.zeros((2, self.kernel.size))
            converged = True
        elif self.explicit is not None:
            tolerance = problem.tolerance if self.is_exact else _SKETCH_TOLERANCE
            with suppress(NoExplicitForm):
                coefficients, sums, converged = self._descend(
                    self.explicit, problem._replace(tolerance=tolerance), coefficients, start
                )
                converged &= self.is_exact
        if sums is None or not converged:
            coefficients, sums = self._by_rows(problem, coefficients, sums)
        bias = problem.best_bias(coefficients, sums)
        violation = _largest(problem, coefficients, sums + bias)
        if not converged and not violation <= 1.01 * problem.tolerance:
            note(
                f"the solver has not converged: an example is {violation:.3g} from its optimality "
                "condition; scale the features or lower the cost"
            )
        return Solution(coefficients, bias, sums + bias, violation)

    def _by_rows(
        self, problem: Problem, start: Floats, rough_sums: Floats | None
    ) -> tuple[Floats, Floats]:
        from srltk.learn.twins import Twins
        from srltk.learn.working_set import near_margin, optimise

        twins = Twins(self._identities, problem)
        problem, items = twins.merged, twins.leaders
        start = problem.feasible(twins.total(start))
        active = items if rough_sums is None else near_margin(problem, start, rough_sums)
        coefficients, sums = optimise(self._cache, self.diagonal, problem, start, items, active)
        return twins.shared_out(coefficients), sums[twins.leader_of]

    def _descend(
        self, kernel: Kernel, problem: Problem, coefficients: Floats, start: Solution | None
    ) -> tuple[Floats, Floats, bool]:
        bias = start.bias if start is not None and problem.biased else 0.0
        if self.design is not None:
            scores = None if start is None else start.scores
            coefficients, _, sums, converged = descend(
                self.design, self.diagonal, problem, coefficients, bias, _PASSES, scores
            )
            return coefficients, sums, converged
        chosen = (
            _first_set(problem) if start is None else _next_set(problem, coefficients, start.scores)
        )
        design, tolerance = kernel.design(chosen), max(problem.tolerance, _ROUGH_TOLERANCE)
        for _ in progress(iter(range(_ROUNDS)), "training", "rounds"):
            part = problem.take(chosen)._replace(tolerance=tolerance)
            coefficients[chosen], bias, _, converged = descend(
                design, self.diagonal[chosen], part, coefficients[chosen], bias, _PASSES
            )
            sums = self._scorer(coefficients[:, None])[:, 0]
            violations = problem.violations(coefficients, sums + bias)
            violations[chosen] = 0
            missed = np.count_nonzero(violations > problem.tolerance)
            if not converged or (not missed and tolerance == problem.tolerance):
                return coefficients, sums, converged
            if np.count_nonzero(violations > tolerance) < 0.1 * np.count_nonzero(coefficients) + 1:
                tolerance = problem.tolerance
            if missed:
                chosen = _next_set(problem, coefficients, sums + bias)
                del design  # before the next one is built
                design = kernel.design(chosen)
        return coefficients, sums, False


def _largest(problem: Problem, coefficients: Floats, scores: Floats) -> float:
    """The largest violation, taking a coefficient within rounding of its bound to be on it."""
    slack = 2 * abs(coefficients.sum()) * problem.biased
    inner = problem._replace(lower=problem.lower + slack, upper=problem.upper - slack)
    return float(inner.violations(coefficients, scores).max(initial=0))


def _first_set(problem: Problem) -> Ints:
    """An even sample of the examples that can rise, and of those that can fall."""
    sides = (np.flatnonzero(problem.upper > 0), np.flatnonzero(problem.lower < 0))
    return np.union1d(*(side[:: 2 * len(side) // _FIRST_SET + 1] for side in sides))


def _next_set(problem: Problem, coefficients: Floats, scores: Floats) -> Ints:
    """The support vectors, some violators, and a reserve of those nearest to violating.

    The violators are an even sample: the worst of them are outliers, which would mislead.
    """
    violations = problem.violations(coefficients, scores)
    support = np.count_nonzero(coefficients)
    violators = np.flatnonzero((violations > 0) & (coefficients == 0))
    sample = violators[:: len(violators) // (4 * support + _FIRST_SET) + 1]
    violations[violators] = 0
    violations[sample] = violations[coefficients != 0] = np.inf
    size = support + len(sample) + support // 2 + _FIRST_SET // 6
    if size >= len(violations):
        return np.arange(len(violations))
    return np.sort(np.argpartition(-violations, size)[:size])
