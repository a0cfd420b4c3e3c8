"""Records as SVM-light-TK lines for another program, and that program's scores put back."""

from collections.abc import Iterator
from math import tanh

from srltk.formats.records import Predicate, Record
from srltk.formats.tk_lines import example_line
from srltk.runtime.errors import InputError
from srltk.srl.arguments import gold_labelling
from srltk.srl.features.extraction import SEPARATOR, index_of
from srltk.srl.nbest import DIGITS
from srltk.srl.predicates import Candidate, candidates_of, predicates_in
from srltk.srl.preferences import PROBABILITY_INDEX, preferences, probability_features
from srltk.srl.structures import PROPOSITION_STRUCTURES


def candidate_lines(record: Record, task: str, role: str | None) -> Iterator[str]:
    """A line for each candidate, labelled 0 if there is no gold.

    For the task "role" there are lines only for gold arguments, and each is labelled with its role.
    Naming a `role` makes the labels +1 for it and -1 for anything else.
    """
    for _, tree, predicate in predicates_in([record]):
        gold = gold_labelling(tree, predicate) if "gold" in predicate else None
        for candidate in candidates_of(record, predicate):
            answer = gold and gold.get(candidate["node"])
            if gold is None:
                yield _line("0", candidate)
            elif task == "role" and not role:
                yield _line(answer, candidate) if answer else ""
            elif task != "role" or answer:
                yield _line("+1" if answer and role in (None, answer) else "-1", candidate)


def _line(label: str, candidate: Candidate) -> str:
    vectors = []
    if "features" in candidate:
        indices = set(map(index_of, candidate["features"].split(SEPARATOR)))
        vectors.append([(index, 1) for index in sorted(indices)])
    return example_line(label, [candidate["ast"]] if "ast" in candidate else [], vectors)


def pair_lines(record: Record, structure: str) -> Iterator[str]:
    """Preference pairs in both orders, for ``-t 11`` or ``-t 12``; without gold, all pairs."""
    for _, tree, predicate in predicates_in([record]):
        build = PROPOSITION_STRUCTURES[structure]
        trees = [build(tree, predicate, dict(each["nodes"])) for each in predicate["nbest"]]
        vectors = [[(PROBABILITY_INDEX, value)] for value in probability_features(predicate)]
        for label, a, b in _pairs(predicate):
            yield example_line(label, [trees[a], trees[b]], [vectors[a], vectors[b]])


def _pairs(predicate: Predicate) -> Iterator[tuple[str, int, int]]:
    if "gold" in predicate:
        for better, worse in preferences(predicate):
            yield from (("+1", better, worse), ("-1", worse, better))
    else:
        places = range(len(predicate["nbest"]))
        yield from (("0", a, b) for a in places for b in places if a < b)


def add_scores(
    record: Record, scores: Iterator[float], role: str | None, are_probabilities: bool
) -> Record:
    """Take a score for each candidate. An SVM's margin s becomes 1 / (1 + exp(-2s))."""
    for *_, predicate in predicates_in([record]):
        for candidate in candidates_of(record, predicate):
            if (score := next(scores, None)) is None:
                raise InputError("there are fewer scores than candidates")
            if are_probabilities and not 0 <= score <= 1:
                raise InputError(f"the score {score} is not a probability")
            p = round(score if are_probabilities else (1 + tanh(score)) / 2, DIGITS)
            if role:
                candidate.setdefault("roles", {})[role] = p
            else:
                candidate["boundary"] = p
    return record
