"""Walking the predicates of records, and what the stages have done to them so far."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from srltk.formats.records import Predicate, Record
from srltk.runtime.errors import InputError
from srltk.syntax.lemmas import kind_of, lemmas_of
from srltk.syntax.tree import Tree, parse_tree

Candidate = dict[str, Any]


def predicates_in(records: Iterable[Record]) -> Iterator[tuple[Record, Tree, Predicate]]:
    for record in records:
        if predicates := record.get("predicates"):
            tree = parse_tree(record["tree"])
            for predicate in predicates:
                yield record, tree, predicate


def completed(records: list[Record]) -> list[Record]:
    """Fill in the kind and lemma of each predicate that a user named by its token alone."""
    for record in records:
        require(record, record, "predicates", "find-predicates")
    for _, tree, predicate in predicates_in(records):
        token = predicate["token"]
        if "kind" not in predicate:
            kind = kind_of(tree.tags[token])
            predicate["kind"] = "verb" if kind == "other" else kind
        if "lemma" not in predicate:
            predicate["lemma"] = lemmas_of(tree.words[token], predicate["kind"])[0]
    return records


def only(records: Iterable[Record], wanted: Callable[[Predicate], bool]) -> list[Record]:
    """A view of the records with some of their predicates, which are shared and not copied."""
    return [
        record | {"predicates": predicates}
        for record in records
        if (predicates := list(filter(wanted, record.get("predicates", ()))))
    ]


def has_gold_arguments(records: list[Record]) -> bool:
    return any(predicate["gold"] for record in records for predicate in record["predicates"])


def annotated(records: Iterable[Record]) -> list[Record]:
    """A view of the predicates that there is something to learn from."""
    view = only(records, lambda predicate: "gold" in predicate)
    if not has_gold_arguments(view):
        raise InputError('nothing to learn from: the input is empty, or has no "gold" arguments')
    return view


def require(record: Record, holder: dict[str, Any], field: str, stage: str) -> Any:
    """A field that an earlier stage should have added."""
    if field not in holder:
        raise InputError(f"{name_of(record)} has no \"{field}\"; run 'srltk {stage}' first")
    return holder[field]


def candidates_of(record: Record, predicate: Predicate) -> list[Candidate]:
    return require(record, predicate, "candidates", "extract-ast")


def name_of(record: Record) -> str:
    return f"record {record['id']}" if "id" in record else "a record"
