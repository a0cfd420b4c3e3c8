"""Which of two labellings is the better, and how sure the local models were of each."""

from itertools import permutations
from typing import Any

from srltk.formats.records import Predicate
from srltk.scoring.counts import count_arguments

PROBABILITY_INDEX = 1
_PROBABILITY_SCALE = 0.25  # so that it weighs about as much as a normalised tree


def labelling_f1(predicate: Predicate, labelling: dict[str, Any]) -> float:
    counts = count_arguments(predicate["gold"], labelling["arguments"])
    return counts.f1 if counts.excess or counts.missed else 100.0


def preferences(predicate: Predicate) -> list[tuple[int, int]]:
    """The pairs of labellings in which the first has the higher F1."""
    quality = [round(labelling_f1(predicate, labelling), 6) for labelling in predicate["nbest"]]
    return [(a, b) for a, b in permutations(range(len(quality)), 2) if quality[a] > quality[b]]


def challenges(predicate: Predicate) -> list[tuple[int, int]]:
    """The preferences that involve the likeliest labelling: when to leave it, and for what."""
    return [pair for pair in preferences(predicate) if 0 in pair]


def probability_features(predicate: Predicate) -> list[float]:
    """How far each labelling's log-probability is behind the first's."""
    logs = [labelling["log_probability"] for labelling in predicate["nbest"]]
    return [_PROBABILITY_SCALE * (value - logs[0]) for value in logs]
