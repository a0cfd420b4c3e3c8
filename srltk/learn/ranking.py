"""Ranking within queries (Joachims 2002): a higher label should get a higher score."""

import numpy as np

from srltk.learn.dataset import Dataset
from srltk.learn.posing import Posed, pose_ranking
from srltk.runtime.arrays import Floats, Ints, Owned, is_new
from srltk.runtime.errors import InputError

MAX_PAIRS = 20_000_000


def pose_queries(data: Dataset) -> Posed:
    """A pair costs the mean of its two examples' costs."""
    higher, lower = preference_pairs(data.labels, data.queries)
    return pose_ranking(higher, lower, (data.costs[higher] + data.costs[lower]) / 2)


def preference_pairs(labels: Floats, queries: Ints) -> tuple[Ints, Ints]:
    """Every two examples of one query whose labels differ: the higher ones, and the lower."""
    order = np.lexsort((labels, queries))
    new_query = is_new(queries[order])
    query_starts, label_starts = (
        np.maximum.accumulate(np.arange(len(order)) * flags)
        for flags in (new_query, new_query | is_new(labels[order]))
    )
    counts = label_starts - query_starts
    if not (total := counts.sum()):
        raise InputError("no two examples have the same qid: and different labels")
    if total > MAX_PAIRS:
        raise InputError(
            f"ranking needs {total:,} pairs, and the limit is {MAX_PAIRS:,}; "
            "group the examples into smaller queries with qid:"
        )
    higher, lower = Owned.ranges(query_starts, counts)
    return order[higher], order[lower]
