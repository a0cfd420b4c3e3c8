"""Records as SVM-light-TK lines for another program, and that program's scores put back."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from math import tanh

import numpy as np

from srltk.formats.records import Record
from srltk.formats.tk_lines import example_line
from srltk.runtime.errors import InputError
from srltk.srl.batch import DIGITS, Predicate, Predicates, Preparation
from srltk.srl.candidates.gold import gold_roles
from srltk.srl.features.vectors import indexed, named_columns
from srltk.srl.model import Model
from srltk.srl.predicates.finding import Finder
from srltk.srl.records.limits import portions
from srltk.srl.records.reading import (
    listed_candidates,
    preparation_of,
    read_candidates,
    read_labellings,
    read_predicates,
    sentences_in,
)
from srltk.srl.rerank.features import PROBABILITY_INDEX, probability_features
from srltk.srl.rerank.preferences import qualities, rivals
from srltk.srl.rerank.structures import proposition_trees

Lines = Iterator[tuple[Predicate, str]]


def _by_record(records: list[Record], lines: Lines) -> list[bytes]:
    texts: dict[int, list[str]] = {id(record): [] for record in records}
    for row, line in lines:
        texts[id(row.sentence.record)].append(line)
    return ["".join(own).encode() for own in texts.values()]


def candidate_lines(
    model: Model, task: str, role: str | None, records: list[Record]
) -> list[bytes]:
    """A line for each candidate, labelled 0 if there is no gold.

    For the task "role" there are lines only for gold arguments, and each is labelled with its role.
    Naming a `role` makes the labels +1 for it and -1 for anything else. A line has the features
    that the model uses for the task, or else all that the record has.
    """

    def written(row: Predicate) -> Preparation:
        prepared = preparation_of(row)[0]
        used = model.pipeline_for(row.kind).features_of.get("role" if role else task)
        names = [name for name in prepared.features if used is None or name in used]
        return replace(prepared, features=names)

    rows = read_predicates(sentences_in(records), model.finder)
    lines: dict[int, list[str]] = {id(row): [] for row in rows}
    alike = sorted(((written(row), row) for row in rows), key=lambda pair: repr(pair[0]))
    for prepared, group in groupby(alike, lambda pair: pair[0]):
        for predicates in portions(row for _, row in group):
            for row, line in _candidate_lines(predicates, prepared, task, role):
                lines[id(row)].append(line)
    return _by_record(records, ((row, line) for row in rows for line in lines[id(row)]))


def _candidate_lines(
    predicates: Predicates, prepared: Preparation, task: str, role: str | None
) -> Lines:
    candidates = read_candidates(predicates, prepared)
    trees = None if candidates.structures is None else candidates.structures.tolist()
    entries = indexed(named_columns(candidates.features, prepared.features))
    indices, runs = entries.items.tolist(), pairwise(entries.starts(len(candidates)).tolist())
    answers = zip(candidates.predicate.tolist(), gold_roles(candidates).tolist(), runs, strict=True)
    for at, (predicate, answer, (start, stop)) in enumerate(answers):
        row = predicates.rows[predicate]
        if row.gold is None:
            label = "0"
        elif task == "role" and not answer:
            continue
        elif task == "role" and not role:
            label = answer
        else:
            label = "+1" if answer and role in (None, answer) else "-1"
        vectors = [[(index, 1) for index in indices[start:stop]]] if prepared.features else []
        yield row, example_line(label, [trees[at]] if trees else [], vectors)


def pair_lines(structure: str, records: list[Record]) -> list[bytes]:
    """Preference pairs in both orders, for ``-t 11`` or ``-t 12``; without gold, all pairs."""
    return _by_record(records, _pair_lines(structure, records))


def _pair_lines(structure: str, records: list[Record]) -> Lines:
    for predicates in portions(read_predicates(sentences_in(records), Finder())):
        labellings = read_labellings(predicates, Preparation())
        trees, quality = proposition_trees(labellings, structure), qualities(labellings)
        vectors = [[(PROBABILITY_INDEX, value)] for value in probability_features(labellings)]
        for a, b in np.transpose(rivals(labellings)).tolist():
            row = predicates.rows[labellings.predicate[a]]
            if row.gold is None and a < b:
                yield row, example_line("0", [trees[a], trees[b]], [vectors[a], vectors[b]])
            elif quality[a] > quality[b]:
                yield row, example_line("+1", [trees[a], trees[b]], [vectors[a], vectors[b]])
                yield row, example_line("-1", [trees[b], trees[a]], [vectors[b], vectors[a]])


def add_scores(
    record: Record, scores: Iterator[float], role: str | None, are_probabilities: bool
) -> Record:
    """Take a score for each candidate. An SVM's margin s becomes 1 / (1 + exp(-2s))."""
    for row in read_predicates(sentences_in([record]), Finder()):
        for candidate in listed_candidates(row):
            if (score := next(scores, None)) is None:
                raise InputError("there are fewer scores than candidates")
            if are_probabilities and not 0 <= score <= 1:
                raise InputError(f"the score {score} is not a probability")
            p = round(score if are_probabilities else (1 + tanh(score)) / 2, DIGITS)
            if role:
                candidate["roles"] = {**candidate.get("roles", {}), role: p}
            else:
                candidate["boundary"] = p
    return record
