"""What svm_learn does: read examples, pose the problem that the flags ask for, write the model."""

import os
import time
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from srltk.formats.files import display_name, write_items
from srltk.kernels.base import Kernel
from srltk.kernels.pairing import build_kernel
from srltk.learn import inconsistent
from srltk.learn.dataset import Dataset
from srltk.learn.leave_one_out import leave_one_out_errors, xi_alpha_errors
from srltk.learn.lengths import default_cost, lengths_of
from srltk.learn.perceptron import train_perceptron
from srltk.learn.posing import pose_regression
from srltk.learn.problem import Problem, Solution
from srltk.learn.ranking import pose_queries
from srltk.learn.solver import MEGABYTES, Solver
from srltk.learn.svm import Svm
from srltk.learn.transduction import transduce
from srltk.runtime.arrays import Floats
from srltk.runtime.errors import InputError, located
from srltk.runtime.messages import note
from srltk.svmlight import summary
from srltk.svmlight.flags import KernelFlags
from srltk.svmlight.lines import read_examples
from srltk.svmlight.model import highest_index, read_model, write_model

_CRITERIA = {
    1: inconsistent.at_bound,
    2: inconsistent.misclassified,
    3: inconsistent.worst_misclassified,
}
_MANY_PROBLEMS = 50


class LearningFlags(NamedTuple):
    mode: str  # -z
    cost: float  # -c; 0 for the default
    cost_ratio: float  # -j
    biased: bool  # -b
    epsilon: float  # -w
    tolerance: float  # -e
    removal: int  # -i
    leave_one_out: bool  # -x
    rho: float  # -o
    positive_share: float | None  # -p
    passes: int  # -h
    alpha_file: str | None  # -a
    label_file: str  # -l
    verbosity: int  # -v
    megabytes: float | None  # -m


def learn(
    source: str, target: str, flags: KernelFlags, dialect: str, options: LearningFlags
) -> None:
    settings = flags.settings(dialect)
    say = summary.Printer(options.verbosity, target, options.alpha_file, options.label_file)
    data = read_examples(source, settings, dialect)
    count = len(data.examples)
    say("Scanning examples...done")
    say(f"Reading examples into memory...{summary.hundreds(count)}OK. ({count} examples read)")
    size = highest_index(data.examples, dialect)
    say(f"\nNumber of examples: {count}, linear space size: {size}\n", level=0)
    run = _Run(display_name(source), data, flags, dialect, options, say)
    modes = {"c": run.classify, "r": run.regress, "p": run.rank}
    svm, alphas = modes[options.mode]() if options.mode in modes else run.perceptron(target)
    if options.alpha_file:
        write_items(options.alpha_file, [summary.number_lines(alphas)])
        say("Writing alpha file...done")
    write_model(target, svm, flags, dialect, size, len(alphas))
    say("Writing model file...done")


@dataclass
class _Run:
    """Each mode gives the SVM, and what ``-a`` writes."""

    name: str
    data: Dataset
    flags: KernelFlags
    dialect: str
    options: LearningFlags
    say: summary.Printer

    def __post_init__(self) -> None:
        self.began = time.process_time()
        self.settings = self.flags.settings(self.dialect)
        with located(self.name):
            self.kernel = build_kernel(self.settings, self.data.examples)
            self.lengths = lengths_of(self.settings, self.data.examples, self.kernel.diagonal())
        if not self.lengths.any():
            raise InputError(f"{self.name}: nothing can be learned, because {self._why_empty()}")

    def _why_empty(self) -> str:
        examples, settings = self.data.examples, self.settings
        if settings.vectors and not len(examples.vectors.columns):
            remedy = "; for trees alone, give -t 5 -C T" if len(examples.roots) else ""
            return f"this kernel needs vectors and the examples have none{remedy}"
        if settings.trees and not len(examples.roots):
            return (
                "this kernel needs trees and the examples have none; for vectors alone, give -C V"
            )
        return "the kernel is 0 on every example"

    def classify(self) -> tuple[Svm, Floats]:
        o, labels = self.options, self.data.labels
        if not labels.any():
            raise InputError(f"{self.name}: every label is 0, which means unlabelled")
        costs = self._cost(self.lengths) * self.data.costs
        problem = Problem.classification(labels, costs, o.cost_ratio, o.biased)
        problem = problem._replace(tolerance=o.tolerance)
        solver = self._solver(self.kernel, repeats=o.leave_one_out or not labels.all())
        if labels.all():
            solution = solver.solve(problem)
        else:
            problem, solution = self._transduce(solver, problem, costs)
        solution = self._finish(solver, problem, solution, self.lengths)
        if labels.all() and not o.removal:
            self._estimate(solver, problem, solution)
        elif o.leave_one_out:
            note("-x has no effect with -i, or with unlabelled examples")
        return self._svm(solution.coefficients, solution.bias), solution.coefficients

    def _transduce(
        self, solver: Solver, labelled: Problem, costs: Floats
    ) -> tuple[Problem, Solution]:
        labels, share = self.data.labels, self.options.positive_share
        if share is None or share < 0:
            share = np.count_nonzero(labels > 0) / np.count_nonzero(labels)
        problem, solution = transduce(solver, labelled, costs, share)
        signs, alphas = problem.targets[labels == 0], np.abs(solution.coefficients[labels == 0])
        self.say(
            f"Classifying unlabeled data as {(signs > 0).sum()} POS / {(signs < 0).sum()} NEG."
        )
        # Free support vectors all score ±1, so the original ranks them by α instead.
        by_alpha = 1 - problem.tolerance - alphas / (2 * alphas.max() or 1)
        confidences = np.where(alphas > 0, by_alpha, signs * solution.scores[labels == 0])
        write_items(self.options.label_file, [summary.labelled_lines(confidences, signs > 0)])
        self.say("Writing prediction file...done")
        return problem, solution

    def _estimate(self, solver: Solver, problem: Problem, solution: Solution) -> None:
        rho = self.options.rho
        suspects = xi_alpha_errors(problem, solution, self.lengths.max(), rho)
        self.say(*summary.estimate_lines(problem.targets, suspects, rho))
        if self.options.leave_one_out:
            errors = leave_one_out_errors(solver, problem, solution, suspects)
            self.say(*summary.estimate_lines(problem.targets, errors))

    def regress(self) -> tuple[Svm, Floats]:
        o, costs = self.options, self._cost(self.lengths) * self.data.costs
        posed = pose_regression(self.data.labels, costs, o.epsilon, o.cost_ratio, o.biased)
        problem = posed.problem._replace(tolerance=o.tolerance)
        solver = self._solver(posed.kernel(self.kernel))
        solution = solver.solve(problem)
        net = np.tile(np.add(*np.split(solution.coefficients, 2)), 2)  # at ε = 0 both may be in use
        solution = solution._replace(coefficients=net.clip(problem.lower, problem.upper))
        solution = self._finish(solver, problem, solution, np.tile(self.lengths, 2))
        up, down = np.split(solution.coefficients, 2)
        return self._svm(up + down, solution.bias), np.concatenate([up, down[::-1]])

    def rank(self) -> tuple[Svm, Floats]:
        with located(self.name):
            posed = pose_queries(self.data)
        self.say(f"Constructing {posed.terms.height} rank constraints...done.")
        solver = self._solver(posed.kernel(self.kernel))
        lengths = np.sqrt(np.abs(solver.diagonal))
        if lengths.max() <= 1e-6 * self.lengths.max():
            raise InputError(f"{self.name}: to this kernel, the examples of each query are alike")
        bounds = self._cost(lengths) * posed.problem.upper
        problem = posed.problem._replace(upper=bounds, tolerance=self.options.tolerance)
        solution = self._finish(solver, problem, solver.solve(problem), lengths)
        coefficients = posed.coefficients(solution, self.kernel.size)
        return self._svm(coefficients, 0.0), coefficients

    def perceptron(self, target: str) -> tuple[Svm, Floats]:
        """One pass continues an existing model; many start anew."""
        examples, kernel, old, bias = self.data.examples, self.kernel, np.empty(0), 0.0
        if self.options.mode == "P" and os.path.isfile(target) and os.path.getsize(target):
            svm = read_model(target, self.dialect).svm
            if svm.settings != self.settings:
                raise InputError(
                    f"{target}: this model has another kernel; remove it to start anew"
                )
            self.say("Model file already exists, continuing learning")
            examples = svm.support.joined(examples)
            kernel = build_kernel(self.settings, examples)
            old, bias = svm.coefficients[:, 0], svm.biases[0]
        signs = np.append(np.zeros_like(old), np.sign(self.data.labels))
        passes, radius = self.options.passes if self.options.mode == "B" else 1, self.lengths.max()
        start = np.append(old, np.zeros_like(self.data.labels))
        coefficients, bias, mistakes = train_perceptron(kernel, signs, radius, passes, start, bias)
        self.say(
            f"Misclassified: {mistakes} - SV:{np.count_nonzero(coefficients)}",
            f"Number of SV: {np.count_nonzero(coefficients)}",
            summary.longest_line(self.kernel.diagonal()),
            f"Threshold: b={0.0 - bias:.5f}",
        )
        svm = Svm.from_coefficients(self.settings, examples, [coefficients], [bias])
        return svm, coefficients[len(old) :]

    def _cost(self, lengths: Floats) -> float:
        if self.options.cost:
            return self.options.cost
        self.say(f"Setting default regularization parameter C={default_cost(lengths):.4f}")
        return default_cost(lengths)

    def _solver(self, kernel: Kernel, repeats: bool = False) -> Solver:
        problems = _MANY_PROBLEMS if repeats or self.options.removal else 1
        return Solver(kernel, problems, self.options.megabytes or MEGABYTES)

    def _finish(
        self, solver: Solver, problem: Problem, solution: Solution, lengths: Floats
    ) -> Solution:
        """Remove inconsistent examples if that is asked for, and report."""
        removed = None
        if criterion := _CRITERIA.get(self.options.removal):
            left, solution = inconsistent.without_inconsistent(solver, problem, solution, criterion)
            removed = int(np.sum(left.upper - left.lower < problem.upper - problem.lower))
        seconds, is_regression = time.process_time() - self.began, self.options.mode == "r"
        self.say(
            *summary.solution_lines(
                problem, solution, removed, solver.diagonal, lengths, seconds, is_regression
            )
        )
        return solution

    def _svm(self, coefficients: Floats, bias: float) -> Svm:
        return Svm.from_coefficients(self.settings, self.data.examples, [coefficients], [bias])
