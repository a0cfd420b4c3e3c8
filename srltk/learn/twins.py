"""Identical examples with one target act as one example, whose bounds are the sum of theirs."""

import numpy as np

from srltk.kernels.numbering import distinct_pairs
from srltk.learn.problem import Problem
from srltk.runtime.arrays import Floats, Ints

_MOST_LEFT = 0.8  # of the examples, for merging to pay


class Twins:
    """The first of each group leads it. In the `merged` problem the others take no part."""

    def __init__(self, identities: Ints, problem: Problem) -> None:
        self.problem = problem
        groups = distinct_pairs(identities, problem.targets.view(np.int64))
        self.leaders = np.unique(groups, return_index=True)[1]
        if len(self.leaders) > _MOST_LEFT * len(groups):
            self.leaders = groups = np.arange(len(groups))
        self.leader_of = self.leaders[groups]
        self.merged = problem._replace(
            lower=self.total(problem.lower), upper=self.total(problem.upper)
        )

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.leader_of, values, len(values)).astype(float)

    def shared_out(self, totals: Floats) -> Floats:
        """Fill one example after another, so that there are few support vectors."""
        if len(self.leaders) == len(totals):
            return totals
        order = np.argsort(self.leader_of, kind="stable")
        leaders, total = self.leader_of[order], totals[self.leader_of]
        rooms = np.where(total > 0, self.problem.upper, self.problem.lower * (total < 0))
        before = np.cumsum(rooms[order]) - rooms[order]
        before[order] = before - before[np.searchsorted(leaders, leaders)]
        is_full = total == self.total(rooms)[self.leader_of]
        return np.where(is_full, rooms, (total - before).clip(rooms.clip(max=0), rooms.clip(min=0)))
