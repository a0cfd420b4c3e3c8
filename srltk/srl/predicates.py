"""Walking the predicates of records, and what the stages have done to them so far."""

from collections.abc import Iterable, Iterator
from typing import Any

from srltk.errors import InputError
from srltk.formats.records import Predicate, Record
from srltk.syntax.lemmas import kind_of, lemmas_of
from srltk.syntax.tree import Tree, parse_tree

Candidate = dict[str, Any]


def predicates_in(records: Iterable[Record]) -> Iterator[tuple[Record, Tree, Predicate]]:
    for record in records:
        if predicates := record.get("predicates"):
            tree = parse_tree(record["tree"])
            for predicate in predicates:
                yield record, tree, predicate


def complete(tree: Tree, predicate: Predicate) -> None:
    """Fill in the kind and lemma of a predicate that a user named by its token alone."""
    token = predicate["token"]
    if "kind" not in predicate:
        kind = kind_of(tree.tags[token])
        predicate["kind"] = "verb" if kind == "other" else kind
    if "lemma" not in predicate:
        predicate["lemma"] = lemmas_of(tree.words[token], predicate["kind"])[0]


def require(record: Record, holder: dict[str, Any], field: str, stage: str) -> Any:
    """A field that an earlier stage should have added."""
    if field not in holder:
        raise InputError(f"{name_of(record)} has no \"{field}\"; run 'srltk {stage}' first")
    return holder[field]


def candidates_of(record: Record, predicate: Predicate) -> list[Candidate]:
    return require(record, predicate, "candidates", "extract-ast")


def name_of(record: Record) -> str:
    return f"record {record['id']}" if "id" in record else "a record"
