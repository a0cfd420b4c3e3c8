"""The corpus formats by name. To add one, list its reader or writer here.

A reader takes paths and an encoding; its other parameters are the options that it understands.
A writer turns records into one item of bytes for each sentence, for `files.write_items`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from inspect import Parameter, signature
from typing import Any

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
from srltk.formats.readable import write_readable
from srltk.formats.records import Record, dump_record, read_records
from srltk.runtime.errors import InputError

READERS: dict[str, Callable[..., Iterator[Record]]] = {
    "jsonl": read_records,
    "brackets": read_brackets,
    "propbank": read_propbank,
    "nombank": read_nombank,
    "conll2005": read_conll2005,
    "conll2012": read_conll2012,
    "props": read_props,
    "ewt": read_ewt,
}
WRITERS: dict[str, Callable[[Iterable[Record]], Iterator[bytes]]] = {
    "jsonl": lambda records: map(dump_record, records),
    "brackets": write_brackets,
    "props": write_props,
    "conll2005": write_conll2005,
    "conll2012": write_conll2012,
    "readable": write_readable,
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
    options = {option: value for option, value in options.items() if value}
    if name == "props" and "treebank" not in options:  # props have no trees to replace
        options["treebank"], parses = parses, None
    _check_options(name, options)
    chosen = None if documents is None else Documents(documents)
    if "documents" in signature(READERS[name]).parameters:
        options["documents"] = chosen
    records = READERS[name](paths, encoding=encoding, **options)
    if chosen:
        records = chosen.select(records)
    return with_parses(records, parses, encoding) if parses else records


def _check_options(name: str, options: dict[str, Any]) -> None:
    _, *parameters = signature(READERS[name]).parameters.values()
    for option in sorted(options.keys() - {parameter.name for parameter in parameters}):
        raise InputError(f"--from {name} does not take --{option.replace('_', '-')}")
    for parameter in parameters:
        if parameter.default is Parameter.empty and parameter.name not in options:
            raise InputError(f"--from {name} needs --{parameter.name}")


def without_answers(record: Record) -> Record:
    """The record as writers see it before labelling, so that they write its annotation."""
    if "predicates" not in record:
        return record
    predicates = [
        {field: value for field, value in predicate.items() if field != "arguments"}
        for predicate in record["predicates"]
    ]
    return {**record, "predicates": predicates}
