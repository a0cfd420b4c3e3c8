"""The corpus formats by name. To add one, list its reader or writer here.

A reader takes paths and an encoding; its other parameters are the options that it understands.
A writer turns records into one item of bytes for each sentence, for `files.write_items`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import nlargest
from inspect import Parameter, signature
from itertools import islice
from typing import Any

from srltk.formats.bio import write_bio
from srltk.formats.brackets import read_brackets, write_brackets
from srltk.formats.corpora.conll2005 import read_conll2005, write_conll2005
from srltk.formats.corpora.conll2012 import read_conll2012, write_conll2012
from srltk.formats.corpora.documents import Documents
from srltk.formats.corpora.ewt import read_ewt
from srltk.formats.corpora.nombank import read_nombank
from srltk.formats.corpora.parses import with_parses
from srltk.formats.corpora.propbank import read_propbank
from srltk.formats.corpora.props import read_props, write_props
from srltk.formats.files import FilePath
from srltk.formats.readable import worth_reading, write_readable
from srltk.formats.records import Record, detail, dump_record, read_records
from srltk.formats.spreadsheet import read_csv, write_csv
from srltk.runtime.errors import InputError
from srltk.runtime.sharding import Shard

READERS: dict[str, Callable[..., Iterator[Record]]] = {
    "jsonl": read_records,
    "brackets": read_brackets,
    "propbank": read_propbank,
    "nombank": read_nombank,
    "conll2005": read_conll2005,
    "conll2012": read_conll2012,
    "props": read_props,
    "ewt": read_ewt,
    "csv": read_csv,
}
WRITERS: dict[str, Callable[[Iterable[Record]], Iterator[bytes]]] = {
    "jsonl": lambda records: map(dump_record, records),
    "brackets": write_brackets,
    "props": write_props,
    "conll2005": write_conll2005,
    "conll2012": write_conll2012,
    "readable": write_readable,
    "csv": write_csv,
    "bio": write_bio,
}


def read_corpus(
    name: str,
    paths: Sequence[FilePath],
    encoding: str = "utf-8",
    documents: str | None = None,
    parses: FilePath | None = None,
    **options: Any,
) -> Iterator[Record]:
    """The records of the chosen documents, with a parser's trees if `parses` names a file."""
    if name == "props" and "treebank" not in options:  # props have no trees to replace
        options["treebank"], parses = parses, None
    chosen = None if documents is None else Documents(documents)
    if "documents" in options_of(name):
        options["documents"] = chosen
    records = READERS[name](paths, encoding=encoding, **options)
    if chosen:
        records = chosen.select(records)
    return records if parses is None else with_parses(records, parses, encoding)


def write_corpus(name: str, records: Iterable[Record], shard: Shard | None) -> Iterator[bytes]:
    """Only the first shard has a header, so that `cat` joins them."""
    items = WRITERS[name](records)
    return islice(items, 1, None) if name == "csv" and shard and shard.number > 1 else items


def options_of(name: str) -> dict[str, bool]:
    """The options that a reader understands, and whether it needs each."""
    _, *parameters = signature(READERS[name]).parameters.values()
    return {parameter.name: parameter.default is Parameter.empty for parameter in parameters}


def without_answers(record: Record) -> Record:
    """The record as writers see it before labelling, so that they write its annotation."""
    if "predicates" not in record:
        return record
    predicates = [
        {field: value for field, value in predicate.items() if field != "arguments"}
        for predicate in record["predicates"]
    ]
    return {**record, "predicates": predicates}


def least_confident(records: Iterable[Record], count: int) -> list[Record]:
    """The sentences in which the most answers are likely to be wrong, worst first."""

    def doubt(record: Record) -> float:
        confidences = (detail(predicate, "confidence") for predicate in worth_reading(record))
        return sum(1 - each for each in confidences if each is not None)

    chosen = nlargest(count, records, doubt)
    if chosen and not doubt(chosen[0]):
        raise InputError("no predicate has a \"confidence\"; run 'srltk label' first")
    return chosen
