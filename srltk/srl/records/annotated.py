"""Reading whole files of annotated records, to learn from or to score on."""

from collections.abc import Iterable

from srltk.formats.files import FilePath, display_name
from srltk.formats.records import Record, parse_record, record_lines
from srltk.runtime.errors import InputError, located
from srltk.srl.batch import Predicate
from srltk.srl.lexicon import Lexicon, build_lexicon
from srltk.srl.predicates.finding import Finder
from srltk.srl.records.limits import check_size
from srltk.srl.records.reading import read_predicates, sentences_in
from srltk.syntax.tree import parse_tree


def read_annotated(path: FilePath, encoding: str = "utf-8") -> list[Record]:
    """Checked now, while a fault can still be given its line."""
    records = []
    for where, line in record_lines([path], encoding):
        records.append(record := parse_record(where, line))
        with located(where):
            check_size(parse_tree(record["tree"]), len(record.get("predicates", ())))
    usable = (record for record in records if "skipped_because" not in record)
    if not any(each.get("gold") for record in usable for each in record.get("predicates", ())):
        name = display_name(path)
        raise InputError(f'{name}: nothing to learn from: it is empty, or has no "gold" arguments')
    return records


def named_predicates(records: Iterable[Record]) -> list[Predicate]:
    """Of the records that name any."""
    return read_predicates(sentences_in(each for each in records if "predicates" in each), Finder())


def annotated_predicates(records: Iterable[Record]) -> list[Predicate]:
    return [row for row in named_predicates(records) if row.gold is not None]


def load_lexicon(releases: Iterable[FilePath], harvest: FilePath | None, encoding: str) -> Lexicon:
    lexicon = build_lexicon(releases)
    return (
        lexicon.with_defrel(named_predicates(read_annotated(harvest, encoding)))
        if harvest
        else lexicon
    )
