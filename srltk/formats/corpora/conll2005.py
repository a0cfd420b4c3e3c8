"""The CoNLL-2005 layers, pasted into one file or each in its own: words, syntax, then props.

Users paste whichever layers they need, so the columns are told apart by what they hold.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest

from srltk.formats.corpora.columns import (
    lemma_predicates,
    marked_rows,
    read_sentence,
    sentences,
    syntax_columns,
    write_columns,
)
from srltk.formats.corpora.props import props_table
from srltk.formats.corpora.props_columns import Cells, SentenceColumns
from srltk.formats.files import FilePath
from srltk.formats.records import PredicateFields, Record
from srltk.formats.releases import by_document, plain_file
from srltk.runtime.errors import InputError

_ROOTS = ("(S1(", "(S1*", "(TOP(", "(TOP*", "(ROOT(", "(ROOT*")
_EXPECTED = "words, then tags and a full parse, then any props"


def read_conll2005(paths: Iterable[FilePath], encoding: str = "utf-8") -> Iterator[Record]:
    """Files are whole corpora if the first has a parse, and layers of one corpus otherwise."""
    members = by_document([plain_file(path) for path in paths])
    files = [sentences(member, encoding) for member in members.values()]
    first = next(files[0], None)
    if first:
        files[0] = chain([first], files[0])
    if first and _parse_column(first) is None:
        files = [_pasted(files)]
        members = by_document([*members.values()][:1])
    for document, blocks in zip(members, files, strict=True):
        for number, block in enumerate(blocks):
            yield _record(block, f"{document}:{number}")


def _pasted(layers: list[Iterator[SentenceColumns]]) -> Iterator[SentenceColumns]:
    for blocks in zip_longest(*layers):
        first = next(filter(None, blocks))
        if None in blocks:
            raise InputError(f"{first.where()}: layer {blocks.index(None) + 1} has ended already")
        for block in blocks:
            if block.length != first.length:
                raise InputError(
                    f"{block.where()}: the sentence has {block.length} rows here "
                    f"and {first.length} at {first.where()}"
                )
        rows = map(" ".join, zip(*(block.text.split("\n") for block in blocks), strict=True))
        yield SentenceColumns(
            " + ".join(block.name for block in blocks), first.line, "\n".join(rows)
        )


def _record(block: SentenceColumns, sentence_id: str) -> Record:
    if block.rows[0][2:3] == ("0",) and len(block.rows[0]) > 7:
        raise InputError(f"{block.where()}: these columns need --from conll2012")
    parse = _parse_column(block)
    columns = block.columns
    plain = [index for index, column in enumerate(columns) if index and not _has_cells(column)]
    if parse is None or not plain or plain[0] > parse:
        raise block.misfit(_EXPECTED)
    if any("(V*" in cell for column in columns[1 : max(parse, plain[-1])] for cell in column):
        raise block.misfit(_EXPECTED)
    tags = max(index for index in plain if index < parse)
    record = read_sentence(block, sentence_id, columns[0], tags, parse)
    if plain[-1] > parse:
        record["predicates"] = lemma_predicates(block, plain[-1])
        _add_senses(record["predicates"], columns[plain[-1] - 1])
    return record


def _parse_column(block: SentenceColumns) -> int | None:
    """Chunks, clauses, entities and arguments look like parse bits, but are shallower."""
    depths = {
        index: (column[0].startswith(_ROOTS), "".join(column).count("("))
        for index, column in enumerate(block.columns)
        if index >= 2 and _has_cells(column) and _is_one_bracket(column)
    }
    return max(depths, key=depths.__getitem__, default=None)


def _has_cells(column: Cells) -> bool:
    return "*" in column[0] and "*" in column[-1]


def _is_one_bracket(column: Cells) -> bool:
    depth = 0
    for cell in column[:-1]:
        depth += cell.count("(") - cell.count(")")
        if depth <= 0:
            return False
    return column[0].startswith("(")


def _add_senses(predicates: list[PredicateFields], column: Cells) -> None:
    """The column before the lemmas, if it numbers their senses."""
    if marked_rows(column) == [predicate["token"] for predicate in predicates]:
        for predicate in predicates:
            if (sense := column[predicate["token"]]).isalnum():
                predicate["gold_roleset"] = f"{predicate['lemma']}.{sense}"


def write_conll2005(records: Iterable[Record]) -> Iterator[bytes]:
    return write_columns(records, _columns)


def _columns(
    record: Record, predicates: list[PredicateFields], arguments: list[Cells]
) -> list[Cells]:
    return [*syntax_columns(record, "S1"), *props_table(record, predicates, arguments)]
