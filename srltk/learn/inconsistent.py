"""Training again and again without the examples that the last solution could not fit."""

from collections.abc import Callable

import numpy as np

from srltk.learn.problem import Problem, Solution
from srltk.learn.solver import Solver
from srltk.runtime.arrays import Flags
from srltk.runtime.messages import progress

Criterion = Callable[[Problem, Solution], Flags]


def at_bound(problem: Problem, solution: Solution) -> Flags:
    coefficients, bounds = solution.coefficients, problem.upper - problem.lower
    return (coefficients != 0) & (np.abs(coefficients) >= bounds * (1 - 1e-9))


def misclassified(problem: Problem, solution: Solution) -> Flags:
    return (solution.coefficients != 0) & (problem.targets * solution.scores <= 0)


def worst_misclassified(problem: Problem, solution: Solution) -> Flags:
    wrong = misclassified(problem, solution)
    worst = np.argmax(wrong * np.abs(solution.scores - problem.targets))
    return wrong & (np.arange(len(wrong)) == worst)


def without_inconsistent(
    solver: Solver, problem: Problem, solution: Solution, criterion: Criterion
) -> tuple[Problem, Solution]:
    """Give the problem that is left when the criterion picks no more, and its solution."""
    for _ in progress(iter(range(len(problem.targets))), "retraining", "rounds"):
        if not (picked := criterion(problem, solution)).any():
            break
        problem = problem.without(picked)
        solution = solver.solve(problem, solution)
    return problem, solution
