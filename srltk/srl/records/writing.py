"""From the tables of a batch back into the records that they were read from."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from math import exp

import numpy as np

from srltk.formats.records import Argument, spans_with
from srltk.formats.writing import Writing
from srltk.srl.batch import DIGITS, Candidates, Labellings, Predicate, Predicates, Preparation
from srltk.srl.candidates.spanning import SpanningTrees
from srltk.srl.lexicon import Lexicon
from srltk.srl.predicates.finding import is_auxiliary
from srltk.srl.records.reading import SEPARATOR, Fields
from srltk.srl.search.arguments import arguments_of

_FROM_STAGES = ("prepared", "candidates", "nbest", "choice", "arguments", "confidence")


def write_predicates(rows: Iterable[Predicate], lexicon: Lexicon) -> None:
    """A lemma that the record gave stays as it was."""
    for row, writing in _with_writings(rows):
        fields = row.fields
        fields.setdefault("lemma", row.headword)
        fields["kind"] = row.kind
        if row.roleset:
            fields["roleset"] = row.roleset
        if sense := lexicon.sense(row):
            fields["sense"] = sense
        if row.particle >= 0:
            fields.setdefault("spans", spans_with(row.token, row.particle))
        if writing.offsets:
            fields["characters"] = writing.characters(spans_with(row.token, row.particle))
        if is_auxiliary(row):
            fields["auxiliary"] = True


def _with_writings(rows: Iterable[Predicate]) -> Iterator[tuple[Predicate, Writing]]:
    sentence = None
    for row in rows:
        if row.sentence is not sentence:
            sentence, writing = row.sentence, Writing(row.sentence.record)
        yield row, writing


def forget_stages(predicates: Predicates) -> None:
    for row in predicates.rows:
        for name in _FROM_STAGES:
            row.fields.pop(name, None)


def write_candidates(candidates: Candidates, pruning: str) -> None:
    nodes, spans = candidates.own_node.tolist(), candidates.span.T.tolist()
    listed = [{"node": node, "span": span} for node, span in zip(nodes, spans, strict=True)]
    runs = pairwise(candidates.starts.tolist())
    for row, (start, stop) in zip(candidates.predicates.rows, runs, strict=True):
        row.fields["prepared"], row.fields["candidates"] = {"pruning": pruning}, listed[start:stop]


def _write_column(candidates: Candidates, field: str, values: Iterable[object]) -> None:
    for fields, value in zip(_fields_of(candidates), values, strict=True):
        fields[field] = value


def _fields_of(candidates: Candidates) -> Iterator[Fields]:
    return chain.from_iterable(row.fields["candidates"] for row in candidates.predicates.rows)


def _note_prepared(candidates: Candidates, **done: object) -> None:
    for row in candidates.predicates.rows:
        row.fields["prepared"].update(done)


def write_structures(candidates: Candidates, trees: SpanningTrees, structure: str) -> None:
    _write_column(candidates, "ast", trees.tolist())
    _note_prepared(candidates, structure=structure)


def write_features(candidates: Candidates, prepared: Preparation, later: list[str]) -> None:
    """As one string, which moves through JSON far faster than an object of forty members."""
    cells = np.empty((len(candidates), len(candidates.features)), object)
    for place, (name, column) in enumerate(candidates.features.items()):
        pairs = np.array([f"{name}={value}" for value in column.values], object)
        cells[:, place] = pairs[column.codes]
    _write_column(candidates, "features", map(SEPARATOR.join, cells.tolist()))
    listing = " ".join(prepared.features)
    _note_prepared(candidates, features=listing, later=later, lexicon=prepared.lexicon)


def write_probabilities(candidates: Candidates, task: str) -> None:
    if task == "boundary":
        _write_column(candidates, "boundary", candidates.likelihood.tolist())
    elif candidates.roles:
        listed = list(_fields_of(candidates))
        for fields in listed:
            fields.pop("roles", None)
        rows, roles, given = candidates.roles
        for row, role, probability in zip(
            rows.tolist(), roles.tolist(), given.tolist(), strict=True
        ):
            listed[row].setdefault("roles", {})[role] = probability
        _note_prepared(candidates, roles=True)


def _spelt_out(labellings: Labellings, lexicon: Lexicon) -> Iterator[list[Argument]]:
    """Each labelling's arguments, with their words and what their roles mean."""
    rows = map(labellings.candidates.predicates.rows.__getitem__, labellings.predicate.tolist())
    for (row, writing), arguments in zip(
        _with_writings(rows), arguments_of(labellings), strict=True
    ):
        gloss = lexicon.gloss(row) if lexicon.rolesets else None
        for argument in arguments:
            pieces = writing.pieces(argument["spans"])
            argument["text"] = (" " if writing.offsets else " ... ").join(pieces)
            if writing.offsets:
                argument["characters"] = writing.characters(argument["spans"])
            if gloss is not None:
                argument["meaning"] = lexicon.meaning(gloss, argument["role"])
        yield arguments


def write_answers(labellings: Labellings, lexicon: Lexicon) -> None:
    """Only the winners."""
    answers = _spelt_out(labellings.take(labellings.winners), lexicon)
    rows, confidences = labellings.candidates.predicates.rows, labellings.confidence.tolist()
    for row, arguments, confidence in zip(rows, answers, confidences, strict=True):
        row.fields["arguments"], row.fields["confidence"] = arguments, confidence


def write_nbest(labellings: Labellings, lexicon: Lexicon) -> None:
    candidates, (chosen, roles, _) = labellings.candidates, labellings.choices
    pairs = map(list, zip(candidates.own_node[chosen].tolist(), roles.tolist(), strict=True))
    logs, sizes = labellings.log_probability.tolist(), labellings.sizes.tolist()
    listed = [
        {
            "probability": float(f"{exp(log):.{DIGITS}g}"),
            "log_probability": log,
            "nodes": list(islice(pairs, size)),
            "arguments": arguments,
        }
        for log, size, arguments in zip(logs, sizes, _spelt_out(labellings, lexicon), strict=True)
    ]
    runs = pairwise(labellings.starts.tolist())
    for row, (start, stop) in zip(candidates.predicates.rows, runs, strict=True):
        row.fields["nbest"] = listed[start:stop]
        row.fields.pop("choice", None)
    write_choices(labellings)


def write_choices(labellings: Labellings) -> None:
    """Make the winner of each list that is in the records their answer."""
    starts, scores = labellings.starts[:-1], labellings.score
    choices, confidences = (labellings.winners - starts).tolist(), labellings.confidence.tolist()
    rows = labellings.candidates.predicates.rows
    for row, start, choice, confidence in zip(rows, starts, choices, confidences, strict=True):
        nbest = row.fields["nbest"]
        row.fields["arguments"], row.fields["confidence"] = nbest[choice]["arguments"], confidence
        if scores is not None:
            row.fields["choice"] = choice
            for place, labelling in enumerate(nbest if len(nbest) > 1 else ()):
                labelling["score"] = scores.item(start + place)
