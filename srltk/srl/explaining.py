"""Why a labeller answers as it does, in words: each local decision, and then the re-ranker's."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from srltk.formats.readable import is_clutter, readable_line
from srltk.formats.records import Record
from srltk.formats.writing import Writing
from srltk.learn.explanation import Explainer, Explanation, Term, as_linear_svm, extremes
from srltk.learn.maxent import Maxent
from srltk.learn.svm import Svm
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.srl.batch import Labellings, Predicate, Predicates
from srltk.srl.features.neighbours import neighbour_features
from srltk.srl.features.sets import NEIGHBOUR_FEATURES, feature
from srltk.srl.features.vectors import spellings
from srltk.srl.local.model import LocalModel, described, examples_of, features_in
from srltk.srl.model import Model
from srltk.srl.records.reading import name_of
from srltk.srl.rerank.features import DESCRIPTIONS, REAL_FEATURES
from srltk.srl.rerank.reranker import Reranker, flat_features
from srltk.srl.search.arguments import arguments_of
from srltk.srl.stages import find_predicates, label

_NAME = re.compile(r"(?:^|(?<= ))([\w&-]+)=")
_MOST_COMPARED = 200


class Subject(NamedTuple):
    """A model, perhaps with one input before it."""

    name: str
    explainer: Explainer
    classes: list[str]
    chosen: str = ""  # the class in the final answer, if it may not be this model's best
    words: str = ""


class Titled(NamedTuple):
    title: str
    about: str
    explanation: Explanation


class Account(NamedTuple):
    answer: str
    subjects: list[Subject]
    reranking: list[Titled]  # what the answer beat and why, if there was a contest


def explanations(
    subjects: Iterable[Subject], wanted: tuple[str, ...], most: int
) -> Iterator[Titled]:
    """Of the classes asked for, or else the decisive ones. Two classes have one function."""
    for name, explainer, classes, chosen, words in subjects:
        labels = explainer.svm.of_functions(classes) or [""]
        functions = list(range(len(labels)))
        if explainer.scores is not None:
            final = [labels.index(chosen)] if chosen in labels else []
            functions = [*dict.fromkeys([*final, int(explainer.scores[: len(labels)].argmax())])]
        if wanted and name not in wanted:
            functions = []
        for function in [at for at, each in enumerate(labels) if each in wanted] or functions:
            title = f"{name} {labels[function]}".strip()
            yield Titled(title, words, explainer.explain(function, most))


def as_svm(part: LocalModel | Reranker) -> Svm:
    learnt = part.classifier if isinstance(part, LocalModel) else part
    return as_linear_svm(learnt) if isinstance(learnt, Maxent) else learnt.svm


def in_words(spelt: dict[int, str]) -> dict[int, str]:
    """Turn ``b11LW=rain`` into ``last word (b11LW) = rain``."""

    def describe(match: re.Match[str]) -> str:
        name = match[1]
        try:
            words = (
                DESCRIPTIONS.get(name) or NEIGHBOUR_FEATURES.get(name) or feature(name).description
            )
        except InputError:  # part of a value
            return match[0]
        shown = (
            words
            if name in DESCRIPTIONS or name.replace("-", " ") == words
            else f"{words} ({name})"
        )
        return f"{'& ' if match.start() else ''}{shown} = "

    return {index: _NAME.sub(describe, text) for index, text in spelt.items()}


def remembered_names(part: LocalModel | Reranker) -> dict[int, str]:
    if part.inputs.features and not len(part.hashing.names):
        note("this model kept no names of its features; train it again, or explain one sentence")
    return in_words(part.hashing.spellings()) | REAL_FEATURES


def account_for(
    model: Model,
    records: Iterable[Record],
    name: str | None,
    token: int | None,
    span: list[int] | None,
    most: int,
) -> Account:
    """Of the candidate with this span or else of each argument, and of the whole answer."""
    predicate = _chosen(model, records, name, token)
    pipeline = model.pipeline_for(predicate.kind)
    labellings = pipeline.label(Predicates.of([predicate]), model.lexicon)
    candidates, final = labellings.candidates, labellings.take(labellings.winners).choices
    roles = dict(zip(final.candidate.tolist(), final.role.tolist(), strict=True))
    spans, writing = candidates.span.T.tolist(), Writing(predicate.sentence.record)
    if span and span not in spans:
        listed = " ".join(dict.fromkeys(f"{start}:{end}" for start, end in spans))
        raise InputError(
            f"{name_of(writing.record)}: give --span, as one of the candidates: {listed}"
        )
    # Of nested candidates, one in the answer is taken, or else the highest.
    rows = [row for row in roles if span in (None, spans[row])] or (
        [spans.index(span)] if span else []
    )
    subjects = [
        subject._replace(words=writing.phrase([spans[row]]))
        for row in rows
        for subject in _local_subjects(pipeline.local_models, labellings, roles, row)
    ]
    lines = [
        readable_line(writing, predicate.fields | {"arguments": arguments})
        for arguments in arguments_of(labellings)
    ]
    winner, reranking = int(labellings.winners[0]), []
    if pipeline.reranker and labellings.score is not None and len(labellings) > 1:
        rival = 0 if winner else 1 + int(labellings.score[1:].argmax())
        title = "overruled the local models'" if winner else "kept the answer, against"
        contrast = _contrast(pipeline.reranker, labellings, winner, rival, most)
        reranking = [Titled("reranker", f"{title} {lines[rival]}", contrast)]
    return Account(lines[winner], subjects, reranking)


def _local_subjects(
    models: list[LocalModel], labellings: Labellings, roles: dict[int, str], row: int
) -> Iterator[Subject]:
    candidate = labellings.candidates.take(np.array([row]))
    for local in models:
        extra = []
        if local.neighbours and row not in roles:
            note(f"the {local.task} model is left out: it sees only the chosen arguments")
            continue
        if local.neighbours:
            about = described(labellings.candidates.take(np.array([*roles])))
            earlier = [role for other, role in roles.items() if other < row]
            extra = [neighbour_features(local.neighbours, about, earlier)]
        svm = as_svm(local)
        joined = svm.support.joined(examples_of(candidate, local.inputs, local.hashing, extra))
        names = spellings(features_in(candidate, local.inputs, extra), local.hashing.indices)
        explainer = Explainer(svm, joined, in_words(names))
        yield Subject(local.task, explainer, local.roles, roles.get(row, ""))


def _contrast(
    reranker: Reranker, labellings: Labellings, winner: int, rival: int, most: int
) -> Explanation:
    """What each term adds to the winner's lead."""
    names = spellings(flat_features(labellings, reranker.inputs), reranker.hashing.indices)
    examples, svm = reranker.examples(labellings), reranker.svm
    weights: Counter[Term] = Counter()
    lead = 0.0
    for sign, row in ((1, winner), (-1, rival)):
        joined = svm.support.joined(examples.take(np.array([row])))
        explanation = Explainer(svm, joined, in_words(names) | REAL_FEATURES).explain(
            0, _MOST_COMPARED
        )
        lead += sign * (explanation.score or 0)
        for term in explanation.terms:
            weights[term._replace(weight=0)] += sign * term.weight  # type: ignore[assignment]
    terms = [term._replace(weight=weight) for term, weight in weights.items() if abs(weight) > 1e-9]
    return Explanation(sorted(extremes(terms, most), key=lambda term: -term.weight), 0.0, lead)


def _chosen(
    model: Model, records: Iterable[Record], name: str | None, token: int | None
) -> Predicate:
    record = next((r for r in records if name is None or str(r.get("id")) == name), None)
    if record is None:
        raise InputError("there are no records" if name is None else f"there is no record {name}")
    label(model, [record])
    predicates = find_predicates(model, [record])
    for predicate in sorted(predicates, key=lambda each: is_clutter(each.fields)):
        if token in (None, predicate.token):
            return predicate
    tokens = " ".join(str(predicate.token) for predicate in predicates) or "none"
    raise InputError(f"{name_of(record)} has no such predicate; its predicates' tokens: {tokens}")
