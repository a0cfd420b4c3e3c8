"""Input that may be records or bare trees, told apart by each file's first character."""

from collections.abc import Iterable, Iterator
from itertools import chain

from srltk.formats.brackets import tree_record, tree_texts
from srltk.formats.files import FilePath, display_name, read_lines
from srltk.formats.records import Record, parse_record
from srltk.formats.releases import document_name


def sentence_texts(paths: Iterable[FilePath], encoding: str) -> Iterator[tuple[str, str, str]]:
    """Each sentence's place, unparsed text and, for a tree, the id that it is to have."""
    for path in paths:
        name = display_name(path)
        lines = (line for line in read_lines(path, encoding) if not line[1].isspace())
        if (first := next(lines, None)) is None:
            continue
        if first[1].lstrip().startswith(("{", "[")):
            yield from ((f"{name}:{number}", line, "") for number, line in chain([first], lines))
        else:
            for number, (where, text) in enumerate(tree_texts(chain([first], lines), name)):
                yield where, text, f"{document_name(name)}:{number}"


def parse_sentence(where: str, text: str, tree_id: str) -> Record:
    return tree_record(where, text, tree_id) if tree_id else parse_record(where, text)
