"""Ranking within queries (Joachims 2002): a higher label should get a higher score."""

import numpy as np

from srltk.learn.dataset import Dataset
from srltk.learn.posing import Posed, pose_ranking
from srltk.runtime.arrays import Floats, Ints, starts_of
from srltk.runtime.errors import InputError

MAX_PAIRS = 20_000_000


def pose_queries(data: Dataset) -> Posed:
    """A pair costs the mean of its two examples' costs."""
    higher, lower = preference_pairs(data.labels, data.queries)
    return pose_ranking(higher, lower, (data.costs[higher] + data.costs[lower]) / 2)


def preference_pairs(labels: Floats, queries: Ints) -> tuple[Ints, Ints]:
    """Every two examples of one query whose labels differ: the higher ones, and the lower."""
    order = np.lexsort((labels, queries))
    new_query = np.append(True, np.diff(queries[order]) != 0)
    new_label = new_query | np.append(True, np.diff(labels[order]) != 0)
    query_starts, label_starts = (
        np.maximum.accumulate(np.arange(len(order)) * is_new) for is_new in (new_query, new_label)
    )
    counts = label_starts - query_starts
    starts = starts_of(counts)
    if not starts[-1]:
        raise InputError("no two examples have the same qid: and different labels")
    if starts[-1] > MAX_PAIRS:
        raise InputError(
            f"ranking needs {starts[-1]:,} pairs, and the limit is {MAX_PAIRS:,}; "
            "group the examples into smaller queries with qid:"
        )
    lower = np.arange(starts[-1]) + np.repeat(query_starts - starts[:-1], counts)
    return np.repeat(order, counts), order[lower]
