"""The transductive SVM (Joachims 1999), which also chooses the labels of unlabelled examples.

Those start with the labels that the ordinary SVM ranks them into, and with almost no influence.
Each time that their influence has grown, pairs exchange labels for as long as that lowers the
loss. All such pairs change at once (Sindhwani and Keerthi 2006). The result is a local optimum.
"""

import math

import numpy as np

from srltk.learn.problem import Problem, Solution
from srltk.learn.solver import Solver
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.messages import progress

_FIRST_INFLUENCE, _GROWTH = 1e-5, 1.5
_MOST_EXCHANGES = 50  # rounds at one influence; rounding could otherwise send pairs to and fro


def transduce(
    solver: Solver, labelled: Problem, costs: Floats, share: float
) -> tuple[Problem, Solution]:
    """Call this share of the examples whose target is 0 positive. Give the last problem solved."""
    unlabelled = np.flatnonzero(labelled.targets == 0)
    solution = solver.solve(labelled)
    signs = np.full(len(unlabelled), -1.0)
    ranking = np.argsort(-solution.scores[unlabelled], kind="stable")
    signs[ranking[: int(share * len(unlabelled) + 0.5)]] = 1
    balance = (1 - share) / share if share else 1.0  # so that the two guessed classes weigh alike
    steps = math.ceil(math.log(1 / _FIRST_INFLUENCE, _GROWTH))
    influences = np.minimum(_FIRST_INFLUENCE * _GROWTH ** np.arange(1, steps + 1), 1)
    for influence in progress(influences, "transducing", "steps", steps):
        for _ in range(_MOST_EXCHANGES):
            guessed = Problem.classification(signs, influence * costs[unlabelled], balance)
            problem = _with_guesses(labelled, unlabelled, guessed)
            solution = solver.solve(problem, solution)
            exchanged = _exchanges(signs, solution.scores[unlabelled], problem.tolerance)
            if not len(exchanged):
                break
            signs[exchanged] *= -1
    return problem, solution


def _with_guesses(labelled: Problem, unlabelled: Ints, guessed: Problem) -> Problem:
    targets, lower, upper = (array.copy() for array in labelled[:3])
    targets[unlabelled], lower[unlabelled], upper[unlabelled] = guessed[:3]
    return labelled._replace(targets=targets, lower=lower, upper=upper)


def _exchanges(signs: Floats, scores: Floats, tolerance: float) -> Ints:
    """Pairs of a positive and a negative, both with slack, whose scores are in the wrong order."""
    margins = signs * scores
    worst = np.argsort(margins, kind="stable")[: np.count_nonzero(margins < 1)]
    positives, negatives = worst[signs[worst] > 0], worst[signs[worst] < 0]
    most = min(len(positives), len(negatives))
    count = np.count_nonzero(margins[positives[:most]] + margins[negatives[:most]] < -tolerance)
    return np.concatenate([positives[:count], negatives[:count]])
