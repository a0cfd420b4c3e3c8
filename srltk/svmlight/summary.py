"""The lines that the original programs print, and that scripts look for."""

import math
import sys
from typing import NamedTuple

import numpy as np

from srltk.formats.files import STANDARD_STREAM
from srltk.learn.inconsistent import at_bound
from srltk.learn.problem import Problem, Solution
from srltk.runtime.arrays import Flags, Floats, Ints


class Printer:
    """Prints what the verbosity allows: on standard output, unless data goes there."""

    def __init__(self, verbosity: int, *outputs: str | None) -> None:
        self.verbosity = verbosity
        self.stream = sys.stderr if STANDARD_STREAM in outputs else sys.stdout

    def __call__(self, *lines: str, level: int = 1) -> None:
        if level <= self.verbosity:
            print(*lines, sep="\n", file=self.stream, flush=True)


class Confusion(NamedTuple):
    true_negatives: int
    false_positives: int
    false_negatives: int
    true_positives: int

    @staticmethod
    def counts(is_positive: Flags, called_positive: Flags) -> Ints:
        return np.bincount(2 * is_positive + called_positive, minlength=4)

    @property
    def errors(self) -> int:
        return self.false_positives + self.false_negatives

    @property
    def precision(self) -> float:
        return _ratio(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return _ratio(self.true_positives, self.true_positives + self.false_negatives)


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


def _percent(ratio: float) -> str:
    return "-nan%" if math.isnan(ratio) else f"{100 * ratio:.2f}%"


def accuracy_lines(c: Confusion, dialect: str) -> list[str]:
    total, f1 = sum(c), _ratio(2 * c.precision * c.recall, c.precision + c.recall)
    correct = total - c.errors
    lines = [
        f"Accuracy on test set: {_percent(_ratio(correct, total))} "
        f"({correct} correct, {c.errors} incorrect, {total} total)",
        f"Precision/recall on test set: {_percent(c.precision)}/{_percent(c.recall)}",
    ]
    return lines if dialect == "1.2" else [*lines, f"F1-measure on test set: {_percent(f1)}"]


def estimate_lines(signs: Floats, errors: Flags, rho: float | None = None) -> list[str]:
    """With `rho` they are ξα bounds, and otherwise leave-one-out results."""
    c = Confusion(*Confusion.counts(signs > 0, (signs > 0) != errors).tolist())
    ratios = {"error": _ratio(c.errors, sum(c)), "recall": c.recall, "precision": c.precision}
    if rho is None:
        return [f"Leave-one-out estimate of the {k}: {k}={_percent(v)}" for k, v in ratios.items()]
    return [
        f"XiAlpha-estimate of the {name}: {name}{'<=' if name == 'error' else '=>'}"
        f"{_percent(ratio)} (rho={rho:.2f},depth=0)"
        for name, ratio in ratios.items()
    ]


def solution_lines(
    problem: Problem,
    solution: Solution,
    removed: int | None,
    diagonal: Floats,
    lengths: Floats,
    seconds: float,
    is_regression: bool,
) -> list[str]:
    """`problem` is as first posed, before `removed` examples were dropped from it."""
    coefficients, scores = solution.coefficients, solution.scores
    slacks = problem.violations(0 * coefficients, scores)
    norm = math.sqrt(abs(coefficients @ (scores - solution.bias)))
    wrong = "" if is_regression else f"{np.count_nonzero(slacks >= 1)} misclassified, "
    detail = f"including {np.count_nonzero(at_bound(problem, solution))} at upper bound"
    if removed is not None:
        detail = f"plus {removed} inconsistent examples"
    lines = [
        f"Optimization finished ({wrong}maxdiff={abs(solution.violation):.5f}).",
        f"Runtime in cpu-seconds: {seconds:.2f}",
        f"Number of SV: {np.count_nonzero(coefficients)} ({detail})",
        f"L1 loss: loss={slacks[slacks > problem.tolerance].sum():.5f}",
        f"Norm of weight vector: |w|={norm:.5f}",
        longest_line(diagonal),
    ]
    radius = lengths[coefficients != 0].max(initial=0)
    dimension = f"Estimated VCdim of classifier: VCdim<={(norm * radius) ** 2 + 1:.5f}"
    return lines if is_regression else [*lines, dimension]


def longest_line(diagonal: Floats) -> str:
    return f"Norm of longest example vector: |x|={math.sqrt(diagonal.max(initial=0)):.5f}"


def hundreds(examples: int) -> str:
    """The marks of progress through this many examples."""
    return "".join(f"{count}.." for count in range(100, examples + 1, 100))


def number_lines(numbers: Floats) -> bytes:
    return b"%.8g\n" * len(numbers) % tuple((numbers + 0.0).tolist())


def labelled_lines(confidences: Floats, is_positive: Flags) -> bytes:
    """The format of ``-f 0``: the chosen label first, and then the other."""
    formats = np.where(is_positive, b"%.8g:+1 %.8g:-1\n", b"%.8g:-1 %.8g:+1\n")
    return b"".join(formats.tolist()) % tuple(np.outer(confidences, [1, -1]).ravel().tolist())
