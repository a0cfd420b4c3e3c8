"""Which examples a classifier would get wrong if trained without them (Joachims 2000)."""

import numpy as np

from srltk.learn.problem import Problem, Solution
from srltk.learn.solver import Solver
from srltk.runtime.arrays import Flags
from srltk.runtime.messages import progress


def xi_alpha_errors(problem: Problem, solution: Solution, radius: float, rho: float) -> Flags:
    """Those with ρ·α·R² + ξ ≥ 1. At ρ = 2 they provably include every leave-one-out error."""
    slacks = np.maximum(1 - problem.targets * solution.scores, 0)
    return rho * np.abs(solution.coefficients) * radius**2 + slacks >= 1


def leave_one_out_errors(
    solver: Solver, problem: Problem, solution: Solution, suspects: Flags
) -> Flags:
    """Only suspects are tried, and one that is wrong even when trained on needs no trial."""
    errors = problem.targets * solution.scores < 0
    trials = np.flatnonzero(suspects & ~errors)
    for example in progress(trials, "leaving one out", "models", len(trials)):
        score = solver.solve(problem.without(np.array([example])), solution).scores[example]
        errors[example] = problem.targets[example] * score < 0
    return errors
