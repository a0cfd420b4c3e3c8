"""CoNLL-2005 props: a lemma or ``-``, then a column for each predicate. There are no words."""

from collections.abc import Iterable, Iterator

from srltk.formats.brackets import flat_tree, read_brackets
from srltk.formats.corpora.columns import (
    Column,
    lemma_column,
    lemma_predicates,
    misfit,
    sentences,
    write_columns,
)
from srltk.formats.corpora.documents import Documents
from srltk.formats.corpora.props_columns import Block
from srltk.formats.files import FilePath
from srltk.formats.records import Predicate, Record, words_of
from srltk.formats.releases import document_name, members
from srltk.runtime.errors import InputError

_PLACEHOLDER = "_"


def read_props(
    paths: Iterable[FilePath],
    treebank: FilePath | None = None,
    encoding: str = "utf-8",
    documents: Documents | None = None,
) -> Iterator[Record]:
    """Sentences take the treebank's trees in order, or else flat trees of placeholder words."""
    trees = read_brackets([treebank] if treebank else [], encoding)
    if treebank and documents:
        trees = documents.select(trees)
    for path in paths:
        for member in members(path, lambda name: name.endswith(".props"), "*.props files"):
            document = document_name(member.path)
            for number, block in enumerate(sentences(member, encoding)):
                if not all("*" in cell for cell in block.rows[0][1:]):
                    raise misfit(block, "a lemma or '-', then cells such as '(A0*' and '*'")
                predicates = lemma_predicates(block, 0)
                if treebank:
                    record = _fitting(next(trees, None), block)
                else:
                    record = {"id": f"{document}:{number}", "tree": _placeholder(block)}
                yield {**record, "predicates": predicates}
    if extra := next(trees, None):
        raise InputError(f"{treebank}: the trees from {extra['id']} on have no props")


def _fitting(record: Record | None, block: Block) -> Record:
    if record is None:
        raise InputError(f"{block.where()}: there are more sentences than trees")
    length = len(words_of(record))
    if length == 0:  # a failed parse keeps its annotation, so that it counts as missed
        return {**record, "tree": _placeholder(block)}
    if length != len(block.rows):
        raise InputError(
            f"{block.where()}: the sentence has {len(block.rows)} rows, "
            f"but its tree, {record['id']}, has {length} words"
        )
    return record


def _placeholder(block: Block) -> str:
    return flat_tree([_PLACEHOLDER] * len(block.rows))


def write_props(records: Iterable[Record]) -> Iterator[bytes]:
    return write_columns(records, props_table)


def props_table(
    record: Record, predicates: list[Predicate], arguments: list[Column]
) -> list[Column]:
    return [lemma_column(record, predicates), *arguments]
