"""Records as one self-contained web page.

The page carries its sentences as JSON, and its script builds them a screenful at a time, so that
a long corpus opens at once. Users' text enters the document only as text nodes.
"""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from importlib.resources import files
from string import Template
from typing import Any

import orjson

from srltk.display.marks import Mark, is_hidden, marks, why_not_drawn
from srltk.formats.records import Argument, PredicateFields, Record, detail, own_spans
from srltk.formats.writing import Writing
from srltk.scoring.counts import ROLES_APART, Counts, Scores, count_arguments, tally_record

# Joined into one module, in this order.
_SCRIPTS = "elements.js", "filters.js", "tree.js", "sentences.js", "page.js"


def page(records: Iterable[Record], title: str, *, trees: bool = False) -> Iterator[bytes]:
    """The page in pieces, or nothing for no records. With `trees`, these start unfolded."""
    script = "".join(map(_asset, _SCRIPTS))
    parts = {"css": _asset("page.css"), "js": script, "data": "\0"}
    before, after = Template(_asset("page.html")).substitute(parts).encode().split(b"\0")
    scores, has_answers = Scores(), False
    for record in records:
        yield (b"," if scores.sentences else before + b'{"sentences":[') + _json(_sentence(record))
        scores.add(tally_record(record))
        has_answers |= any("arguments" in each for each in record.get("predicates", ()))
    if not scores.sentences:
        return
    summary = {
        "title": title.encode(errors="replace").decode(),  # a file's name may be any bytes
        "scores": _scores(scores) if has_answers and scores.propositions else None,
        "rolesApart": sorted(ROLES_APART),
        "unfoldTrees": trees,
    }
    yield b"]," + _json(summary).removeprefix(b"{") + after


def _asset(name: str) -> str:
    return (files("srltk.display") / "assets" / name).read_text(encoding="utf-8")


def _json(value: Any) -> bytes:
    """JSON that cannot end the script element that holds it."""
    return orjson.dumps(value, default=Mark._asdict).replace(b"<", rb"\u003c")


def _scores(scores: Scores) -> dict[str, Any]:
    return {
        "overall": _counts(scores.overall),
        "roles": {role: _counts(counts) for role, counts in scores.roles.items()},
        "wrongRoles": scores.classification.excess,
    }


def _counts(counts: Counts) -> dict[str, float]:
    """Rounded here, because JavaScript would make 3.13 of 3.125, where eval-conll prints 3.12."""
    rates = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return asdict(counts) | {name: round(rate, 2) for name, rate in rates.items()}


def _sentence(record: Record) -> dict[str, Any]:
    writing = Writing(record)
    tree = writing.tree
    nodes = zip(tree.labels, tree.parents, tree.starts, tree.ends, strict=True)
    return {
        "id": str(record.get("id", "")),
        "text": writing.text,
        "words": writing.written_words(),
        "gaps": writing.gaps(),
        "note": writing.note,
        "tree": why_not_drawn(tree) or list(nodes),
        "predicates": [_predicate(each, writing) for each in record.get("predicates", ())],
    }


def _predicate(predicate: PredicateFields, writing: Writing) -> dict[str, Any]:
    gold, answer = predicate.get("gold"), predicate.get("arguments")
    spans = sorted(own_spans(predicate, gold=answer is None and gold is not None))
    return {
        **{field: predicate.get(field) for field in ("lemma", "kind", "choice")},
        **{field: detail(predicate, field) for field in ("roleset", "sense", "confidence")},
        "goldRoleset": predicate.get("gold_roleset"),
        "isClutter": is_hidden(predicate),
        "spans": spans,
        "text": writing.phrase(spans),
        "gold": None if gold is None else marks(gold, answer or [], "missed", writing),
        "answer": None if answer is None else marks(answer, gold, "excess", writing),
        "nbest": [_labelling(entry, gold, writing) for entry in predicate.get("nbest", ())],
    }


def _labelling(
    entry: dict[str, Any], gold: list[Argument] | None, writing: Writing
) -> dict[str, Any]:
    labelling = {
        "probability": entry.get("probability"),
        "score": entry.get("score"),
        "marks": marks(entry["arguments"], gold, "excess", writing),
    }
    if gold is not None:
        counts = count_arguments(gold, entry["arguments"])
        right = not (counts.excess or counts.missed)
        labelling |= {"right": right, "f1": 100 if right else counts.f1}
    return labelling
