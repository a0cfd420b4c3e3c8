"""Which of two labellings is the better."""

import numpy as np

from srltk.runtime.arrays import Floats, Ints, Owned
from srltk.scoring.counts import Counts, count_arguments
from srltk.srl.batch import Labellings
from srltk.srl.search.arguments import arguments_of


def counts_of(labellings: Labellings) -> list[Counts]:
    """Each labelling against its predicate's annotation."""
    rows = labellings.candidates.predicates.rows
    golds = (rows[predicate].gold or [] for predicate in labellings.predicate.tolist())
    return list(map(count_arguments, golds, arguments_of(labellings)))


def qualities(labellings: Labellings) -> Floats:
    """Each labelling's F1. Those of a predicate without annotation are all alike."""
    f1s = [each.f1 if each.excess or each.missed else 100.0 for each in counts_of(labellings)]
    is_annotated = np.array([row.gold is not None for row in labellings.candidates.predicates.rows])
    return np.where(is_annotated[labellings.predicate], np.round(f1s, 6), 0)


def rivals(labellings: Labellings) -> tuple[Ints, Ints]:
    """Every ordered pair of rows from one list, a row and itself included."""
    starts, predicate = labellings.starts, labellings.predicate
    return Owned.ranges(starts[predicate], np.diff(starts)[predicate])


def preferences(labellings: Labellings, quality: Floats) -> tuple[Ints, Ints]:
    """The pairs of rows in which the first has the higher F1."""
    first, second = rivals(labellings)
    is_better = quality[first] > quality[second]
    return first[is_better], second[is_better]


def challenges(labellings: Labellings, quality: Floats) -> tuple[Ints, Ints]:
    """The preferences that involve the likeliest labelling: when to leave it, and for what."""
    better, worse = preferences(labellings, quality)
    has_first = np.minimum(better, worse) == labellings.starts[labellings.predicate[better]]
    return better[has_first], worse[has_first]
