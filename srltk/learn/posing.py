"""Regression and ranking as the one `Problem`, whose variables are then not the examples."""

from typing import NamedTuple

import numpy as np

from srltk.kernels.algebra import Mapped
from srltk.kernels.base import Kernel
from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings
from srltk.kernels.sparse import Sparse
from srltk.learn.problem import TOLERANCE, Problem, Solution
from srltk.learn.solver import Solver
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints


class Posed(NamedTuple):
    terms: Sparse  # each variable as a weighted sum of examples
    problem: Problem

    def kernel(self, of_examples: Kernel) -> Kernel:
        return Mapped(of_examples, self.terms)

    def coefficients(self, solution: Solution, examples: int) -> Floats:
        return self.terms.transposed_dot(solution.coefficients[:, None], examples)[:, 0]

    def svm(self, settings: KernelSettings, examples: Examples, solution: Solution) -> Svm:
        column = self.coefficients(solution, len(examples))
        return Svm.from_coefficients(settings, examples, [column], [solution.bias])

    def train(
        self, settings: KernelSettings, examples: Examples, tolerance: float = TOLERANCE
    ) -> Svm:
        solver = Solver(self.kernel(build_kernel(settings, examples)))
        return self.svm(
            settings, examples, solver.solve(self.problem._replace(tolerance=tolerance))
        )


def pose_ranking(higher: Ints, lower: Ints, costs: Floats | float) -> Posed:
    """An unbiased classifier of differences (Joachims 2002). `costs` are those of the pairs."""
    problem = Problem.classification(np.ones(len(higher)), costs, biased=False)
    return Posed(Sparse.differences(higher, lower), problem)


def pose_regression(
    values: Floats, costs: Floats, epsilon: float, cost_ratio: float = 1.0, biased: bool = True
) -> Posed:
    twice = Sparse.selecting(np.tile(np.arange(len(values)), 2))
    return Posed(twice, Problem.regression(values, costs, epsilon, cost_ratio, biased))
