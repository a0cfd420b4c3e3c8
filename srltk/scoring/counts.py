"""Counting as in the CoNLL-2005 shared task (Carreras and Màrquez 2005).

An argument is correct when its role and all its pieces are. Each sentence gives a `Tally`, and
`Scores` adds tallies up, so that significance tests can resample them.

Departure: NomBank's Support is kept out of the overall figures, as V is.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from srltk.formats.records import Argument, Record
from srltk.formats.roles import PREDICATE, SUPPORT
from srltk.scoring.propositions import (
    Arguments,
    Extent,
    predicate_arguments,
    record_arguments,
)

NO_ROLE = "-NONE-"
ROLES_APART = frozenset({PREDICATE, SUPPORT})
_NOT_OVERALL = ROLES_APART | {NO_ROLE}
_ROLE, _SWAPPED = itemgetter(0), itemgetter(1, 0)


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 0.0


@dataclass(frozen=True, slots=True)
class Counts:
    correct: int = 0
    excess: int = 0
    missed: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.excess + other.excess, self.missed + other.missed
        )

    @property
    def precision(self) -> float:
        return percent(self.correct, self.correct + self.excess)

    @property
    def recall(self) -> float:
        return percent(self.correct, self.correct + self.missed)

    @property
    def f1(self) -> float:
        # From the two percentages, so that the last digit agrees with srl-eval.pl's.
        precision, recall = self.precision, self.recall
        return 2 * precision * recall / (precision + recall) if self.correct else 0.0


class Tally(NamedTuple):
    """One sentence: the roles of its correct arguments, and its `mistakes` as (gold, predicted)."""

    propositions: int
    perfect: int
    correct: list[str]
    wrong: list[tuple[str, str]]


class Scores:
    """The sum of some tallies. Every count follows from the confusion matrix."""

    def __init__(self, tallies: Iterable[Tally] = ()) -> None:
        self.sentences = self.propositions = self.perfect = 0
        self.confusion: Counter[tuple[str, str]] = Counter()
        self.add(*tallies)

    def add(self, *tallies: Tally) -> None:
        self.sentences += len(tallies)
        self.propositions += sum(tally.propositions for tally in tallies)
        self.perfect += sum(tally.perfect for tally in tallies)
        self.confusion.update(chain.from_iterable(tally.wrong for tally in tallies))
        correct = Counter(chain.from_iterable(tally.correct for tally in tallies))
        self.confusion.update({(role, role): count for role, count in correct.items()})

    @property
    def roles(self) -> dict[str, Counts]:
        """Every role seen, V and Support included, in sorted order."""
        roles: dict[str, Counts] = defaultdict(Counts)
        for (gold, predicted), count in self.confusion.items():
            if gold == predicted:
                roles[gold] += Counts(correct=count)
            else:
                roles[gold] += Counts(missed=count)
                roles[predicted] += Counts(excess=count)
        return {role: roles[role] for role in sorted(roles) if role != NO_ROLE}

    @property
    def overall(self) -> Counts:
        counts = (counts for role, counts in self.roles.items() if role not in ROLES_APART)
        return sum(counts, Counts())

    @property
    def unlabelled(self) -> Counts:
        """Identification only: an argument with the right pieces is correct, whatever its role."""
        found: Counter[tuple[bool, bool]] = Counter()
        for (gold, predicted), count in self.confusion.items():
            found[gold not in _NOT_OVERALL, predicted not in _NOT_OVERALL] += count
        return Counts(found[True, True], found[False, True], found[True, False])

    @property
    def classification(self) -> Counts:
        """Classification only: the roles of the arguments that have the right pieces."""
        correct = self.overall.correct
        wrong = self.unlabelled.correct - correct
        return Counts(correct, wrong, wrong)

    @property
    def phases(self) -> dict[str, Counts]:
        return {
            "identification": self.unlabelled,
            "classification": self.classification,
            "overall": self.overall,
        }


def mistakes(gold: Arguments, predicted: Arguments) -> list[tuple[Extent, str, str]]:
    """Each extent where the two sides differ, with its gold and predicted role, or `NO_ROLE`."""
    missed, excess = gold - predicted, predicted - gold
    wanted, given = dict(map(_SWAPPED, missed)), dict(map(_SWAPPED, excess))
    found = []
    if len(wanted) < len(missed) or len(given) < len(excess):  # a noun may be V and an argument
        wanted, given = (dict(map(_SWAPPED, _arguments_last(side))) for side in (missed, excess))
        found = mistakes(
            missed - {*map(_SWAPPED, wanted.items())}, excess - {*map(_SWAPPED, given.items())}
        )
    for extent, role in wanted.items():
        found.append((extent, role, given.pop(extent, NO_ROLE)))
    for extent, role in given.items():
        found.append((extent, NO_ROLE, role))
    return found


def _arguments_last(arguments: Arguments) -> list[tuple[str, Extent]]:
    return sorted(arguments, key=lambda each: (each[0] in ROLES_APART, each), reverse=True)


def tally_sentence(propositions: Iterable[tuple[Arguments, Arguments]]) -> Tally:
    """Count a sentence, given the gold and the predicted arguments of each gold predicate."""
    total = perfect = 0
    correct: list[str] = []
    wrong = []
    for gold, predicted in propositions:
        is_perfect = True
        if gold != predicted:
            for _, gold_role, predicted_role in mistakes(gold, predicted):
                wrong.append((gold_role, predicted_role))
                is_perfect &= gold_role in _NOT_OVERALL and predicted_role in _NOT_OVERALL
            gold = gold & predicted
        correct += map(_ROLE, gold)
        total += 1
        perfect += is_perfect
    return Tally(total, perfect, correct, wrong)


def tally_record(record: Record) -> Tally:
    """Count "arguments" against "gold". A predicate without "gold" is not scored."""
    return tally_sentence(
        (predicate_arguments(predicate, "gold"), predicate_arguments(predicate, "arguments"))
        for predicate in record.get("predicates", ())
        if "gold" in predicate
    )


def score_records(records: Iterable[Record]) -> Scores:
    return Scores(map(tally_record, records))


def count_arguments(gold: Iterable[Argument], predicted: Iterable[Argument]) -> Counts:
    """The overall counts of one labelling of one predicate."""
    wanted, given = (
        record_arguments(argument for argument in side if argument["role"] not in ROLES_APART)
        for side in (gold, predicted)
    )
    correct = len(wanted & given)
    return Counts(correct, len(given) - correct, len(wanted) - correct)
