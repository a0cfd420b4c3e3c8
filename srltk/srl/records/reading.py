"""From records to the tables of a batch. A stage reads, and so checks, only what it needs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from operator import index
from typing import Any

import numpy as np

from srltk.formats.records import Record, detail, particle_of
from srltk.runtime.errors import InputError, PipeError
from srltk.srl.batch import (
    ANY_ROLE,
    Candidates,
    Labellings,
    Predicate,
    Predicates,
    Preparation,
    Roles,
    Sentence,
)
from srltk.srl.predicates.finding import Finder
from srltk.syntax.column import Column
from srltk.syntax.lemmas import kind_of
from srltk.syntax.tree import Tree, parse_tree

SEPARATOR = "\t"  # between a candidate's features
_MARKING = {"AST1": "extract-ast' without 'mark-boundary", "AST1m": "mark-boundary"}
Fields = dict[str, Any]


def name_of(record: Record) -> str:
    return f"record {record['id']}" if "id" in record else "a record"


def require(owner: Predicate | Record, holder: Fields, field: str, stage: str) -> Any:
    """A field that an earlier stage should have added."""
    if field not in holder:
        name = name_of(owner.sentence.record if isinstance(owner, Predicate) else owner)
        raise PipeError(f"{name} has no \"{field}\"; run 'srltk {stage}' first")
    return holder[field]


def sentences_in(records: Iterable[Record]) -> Iterator[Sentence]:
    for record in records:
        if "skipped_because" not in record:
            yield Sentence(parse_tree(record["tree"]), record)


def read_predicates(sentences: Iterable[Sentence], finder: Finder) -> list[Predicate]:
    """Those that the records name. The finder gives a lemma to any that lacks one."""
    rows = []
    for sentence in sentences:
        tree, record = sentence
        for fields in require(record, record, "predicates", "find-predicates"):
            token, kind = fields["token"], kind_in(tree, fields)
            lemma = fields["lemma"] if "lemma" in fields else finder.lemma(tree, token, kind)
            roleset = detail(fields, "roleset") or ""
            row = Predicate(sentence, token, kind, lemma, -1, roleset, fields)
            if "spans" in fields and (particle := particle_of(fields)) >= 0:
                row.join(particle)
            rows.append(row)
    return rows


def kind_in(tree: Tree, fields: Fields) -> str:
    if "kind" in fields:
        return fields["kind"]
    return "verb" if (kind := kind_of(tree.tags[fields["token"]])) == "other" else kind


def preparation_of(row: Predicate) -> tuple[Preparation, list[str]]:
    """What the stages have done to a predicate, and the features that they left for later."""
    require(row, row.fields, "candidates", "extract-ast")
    with _as_written():
        prepared = row.fields["prepared"]
        pruning, structure = prepared["pruning"], prepared.get("structure")
        names, digests = prepared.get("features", "").split(), dict(prepared.get("lexicon", {}))
        return Preparation(pruning, structure, names, digests), list(prepared.get("later", ()))


def listed_candidates(row: Predicate) -> list[Fields]:
    """Copies, put in the place of the record's own, for a caller that only adds to them."""
    preparation_of(row)
    with _as_written():
        row.fields["candidates"] = [
            each | {"roles": dict(each["roles"])} if "roles" in each else each | {}
            for each in row.fields["candidates"]
        ]
    return row.fields["candidates"]


def check_preparation(predicates: Predicates, needed: Preparation) -> None:
    checked = None
    for row in predicates.rows:
        if "candidates" in row.fields and checked and row.fields.get("prepared") == checked:
            continue
        if fault := _fault(preparation_of(row)[0], needed):
            what, stage = fault
            name = name_of(row.sentence.record)
            raise PipeError(f"{name} lacks the model's {what}; run 'srltk {stage}' first")
        checked = row.fields["prepared"]


def _fault(prepared: Preparation, needed: Preparation) -> tuple[str, str] | None:
    if needed.pruning and prepared.pruning != needed.pruning:
        return "choice of candidates", f"extract-ast --prune {needed.pruning}"
    if needed.structure and prepared.structure != needed.structure:
        stage = _MARKING.get(needed.structure, f"mark-boundary --structure {needed.structure}")
        return f"structure {needed.structure}", stage
    if not set(needed.features) <= set(prepared.features):
        return "features", "extract-features -m MODEL"
    if not needed.lexicon.items() <= prepared.lexicon.items():
        return "dictionaries", "extract-features -m MODEL"
    return None


@contextmanager
def _as_written() -> Iterator[None]:
    """For code that only picks values out of JSON, so that any fault is in the JSON."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        raise InputError(
            'the "candidates", "prepared" or "nbest" of a predicate are not as the stages write '
            "them for this tree; remove them and run 'srltk extract-ast' again"
        ) from None


def read_candidates(predicates: Predicates, needed: Preparation) -> Candidates:
    """With the structures and features that are needed, and any boundary probabilities."""
    check_preparation(predicates, needed)
    return _candidates(predicates, [row.fields["candidates"] for row in predicates.rows], needed)


def _candidates(
    predicates: Predicates, lists: list[list[Fields]], needed: Preparation
) -> Candidates:
    treebank = predicates.treebank
    with _as_written():
        listed = list(chain.from_iterable(lists))
        predicate = np.arange(len(lists)).repeat(list(map(len, lists)))
        own = np.fromiter(map(index, [each["node"] for each in listed]), np.int64)
        candidates = Candidates(predicates, predicate, own + predicates.root[predicate])
        spans = np.fromiter(chain.from_iterable([each["span"] for each in listed]), float)
        boundary = np.array([each.get("boundary", 1) for each in listed], float)
        own_node, node = predicates.node[predicate], candidates.node
        is_sound = (own >= 0) & (node < treebank.roots[predicates.sentence + 1][predicate])
        is_sound &= (node >= own_node) | (treebank.afters[node] <= own_node)
        is_sound &= (candidates.span == spans.reshape(-1, 2).T).all(axis=0)
        if not (is_sound & (boundary >= 0) & (boundary <= 1)).all():
            raise ValueError
        structures = None
        if needed.structure:
            structures = Column(np.arange(len(listed)), [each["ast"] for each in listed])
            if not all(text.startswith("(") for text in structures.values):
                raise ValueError
        features = _features(predicates, lists, needed.features) if needed.features else {}
    return replace(candidates, structures=structures, features=features, boundary=boundary)


def _features(
    predicates: Predicates, lists: list[list[Fields]], names: list[str]
) -> dict[str, Column[str]]:
    from srltk.kernels.forests.cells import distinct_cells
    from srltk.kernels.numbering import distinct

    listings = [row.fields["prepared"]["features"] for row in predicates.rows]
    if len(set(listings)) == 1:
        offered, texts = listings[0].split(), [each["features"] for own in lists for each in own]
    else:  # files that were prepared apart have been mixed
        offered, texts = names, []
        for listing, own in zip(listings, lists, strict=True):
            places = _places(listing, *names)
            cells = (each["features"].split(SEPARATOR) for each in own)
            texts += [SEPARATOR.join([row[place] for place in places]) for row in cells]
    if any(text.count(SEPARATOR) != len(offered) - 1 for text in texts):
        raise ValueError
    text = SEPARATOR.join([*texts, ""])
    pairs, numbers = distinct_cells(text, SEPARATOR, len(texts) * len(offered))
    columns = {}
    for name in names:
        used, codes = distinct(numbers[offered.index(name) :: len(offered)].copy())
        columns[name] = Column(codes, [pairs[at].partition("=")[2] for at in used.tolist()])
    return columns


@lru_cache(maxsize=64)
def _places(listing: str, *names: str) -> list[int]:
    return list(map(listing.split().index, names))


def read_probabilities(predicates: Predicates) -> Candidates:
    """All that the search needs. A predicate that no role model has seen gets the role ARG."""
    candidates, given = read_candidates(predicates, Preparation()), []
    with _as_written():
        for row in predicates.rows:
            listed = row.fields["candidates"]
            if not all("boundary" in each for each in listed):
                name = name_of(row.sentence.record)
                raise PipeError(f"{name} has no boundary probabilities; run 'srltk classify' first")
            if "roles" in row.fields["prepared"] or any("roles" in each for each in listed):
                given += [each.get("roles", {}) for each in listed]
            else:
                given += [{ANY_ROLE: 1}] * len(listed)
        rows = np.arange(len(given)).repeat(list(map(len, given)))
        roles = Column.of(chain.from_iterable(given))
        found = _probabilities(chain.from_iterable(map(dict.values, given)))
    return replace(candidates, roles=Roles(rows, roles, found))


def _probabilities(numbers: Iterable[float]) -> Any:
    found = np.fromiter(numbers, float)
    if not ((found >= 0) & (found <= 1)).all():
        raise ValueError
    return found


def read_labellings(
    predicates: Predicates, needed: Preparation, stage: str = "nbest-viterbi"
) -> Labellings:
    """Their table of candidates has just those that they use, with what is needed of them."""
    rows = predicates.rows
    nbests = [require(row, row.fields, "nbest", stage) for row in rows]
    if needed != Preparation():
        check_preparation(predicates, needed)
    lists, chosen, roles, given, count = [], [], [], [], 0
    with _as_written():
        for row, nbest in zip(rows, nbests, strict=True):
            pairs = [pair for labelling in nbest for pair in labelling["nodes"]]
            used = sorted({node for node, _ in pairs})
            if "candidates" in row.fields:
                by_node = {each["node"]: each for each in row.fields["candidates"]}
            else:  # as after `label --keep-nbest`
                starts, ends = row.sentence.tree.starts, row.sentence.tree.ends
                by_node = {
                    node: {"node": node, "span": [starts[node], ends[node]]} for node in used
                }
            places = {node: count + place for place, node in enumerate(used)}
            lists.append([by_node[node] for node in used])
            chosen += [places[node] for node, _ in pairs]
            roles += [role for _, role in pairs]
            given += [by_node[node].get("roles", {}).get(role, 1) for node, role in pairs]
            count += len(used)
        listed = list(chain.from_iterable(nbests))
        logs = np.array([labelling["log_probability"] for labelling in listed], float)
        sizes = np.array([len(labelling["nodes"]) for labelling in listed], np.int64)
        choices = Roles(np.array(chosen, np.int64), Column.of(roles), _probabilities(given))
        if not all(nbests):
            raise ValueError
    predicate = np.arange(len(rows)).repeat(list(map(len, nbests)))
    return Labellings(_candidates(predicates, lists, needed), predicate, logs, sizes, choices)
