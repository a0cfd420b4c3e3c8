"""CoNLL-2005 props: a lemma or ``-``, then a column for each predicate. There are no words."""

from collections.abc import Iterable, Iterator

from srltk.formats import releases
from srltk.formats.brackets import flat_tree, read_brackets
from srltk.formats.corpora.columns import (
    lemma_column,
    lemma_predicates,
    sentences,
    write_columns,
)
from srltk.formats.corpora.documents import Documents
from srltk.formats.corpora.props_columns import Cells, SentenceColumns, is_tag
from srltk.formats.files import FilePath
from srltk.formats.records import PredicateFields, Record, words_of
from srltk.runtime.errors import InputError

_PLACEHOLDER = "_"


def read_props(
    paths: Iterable[FilePath],
    treebank: FilePath | None = None,
    encoding: str = "utf-8",
    documents: Documents | None = None,
) -> Iterator[Record]:
    """Sentences take the treebank's trees in order, or else flat trees of placeholder words."""
    trees = read_brackets([] if treebank is None else [treebank], encoding)
    if treebank and documents:
        trees = documents.select(trees)
    files = releases.documents(paths, lambda name: name.endswith(".props"), "*.props files")
    for document, member in files.items():
        for number, block in enumerate(sentences(member, encoding)):
            if not all("*" in cell or is_tag(cell) for cell in block.rows[0][1:]):
                raise block.misfit("a lemma or '-', then cells such as '(A0*' and '*'")
            predicates = lemma_predicates(block, 0)
            if treebank is not None:
                record = _fitting(next(trees, None), block)
            else:
                record = {"id": f"{document}:{number}", "tree": _placeholder(block)}
            yield {**record, "predicates": predicates}
    if extra := next(trees, None):
        raise InputError(f"{treebank}: the trees from {extra['id']} on have no props")


def _fitting(record: Record | None, block: SentenceColumns) -> Record:
    if record is None:
        raise InputError(f"{block.where()}: there are more sentences than trees")
    length = len(words_of(record))
    if length == 0:  # a failed parse keeps its annotation, so that it counts as missed
        return {**record, "tree": _placeholder(block)}
    if length != block.length:
        raise InputError(
            f"{block.where()}: the sentence has {block.length} rows, "
            f"but its tree, {record['id']}, has {length} words"
        )
    return record


def _placeholder(block: SentenceColumns) -> str:
    return flat_tree([_PLACEHOLDER] * block.length)


def write_props(records: Iterable[Record]) -> Iterator[bytes]:
    return write_columns(records, props_table)


def props_table(
    record: Record, predicates: list[PredicateFields], arguments: list[Cells]
) -> list[Cells]:
    return [lemma_column(record, predicates), *arguments]
