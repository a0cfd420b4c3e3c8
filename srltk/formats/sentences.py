"""Input that may be records or bare trees, told apart by each file's first line."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from srltk.formats.brackets import numbered_trees, tree_files, tree_record
from srltk.formats.files import FilePath
from srltk.formats.records import Record, parse_record

# Other JSON goes to the tree reader, which refuses the whole file and names its format.
_RECORD = re.compile(r'\s*\{(.*"tree"|(?!\s*\n|.*"(trees|parse|sentences|verbs)"))')


def sentence_texts(paths: Iterable[FilePath], encoding: str) -> Iterator[tuple[str, str, str]]:
    """Each sentence's place, unparsed text and, for a tree, the id that it is to have."""
    for document, member in tree_files(paths).items():
        name = member.path
        lines = (line for line in member.lines(encoding) if not line[1].isspace())
        if (first := next(lines, None)) is None:
            continue
        if _RECORD.match(first[1]):
            yield from ((f"{name}:{number}", line, "") for number, line in chain([first], lines))
        else:
            yield from numbered_trees(chain([first], lines), name, document)


def parse_sentence(where: str, text: str, tree_id: str) -> Record:
    return tree_record(where, text, tree_id) if tree_id else parse_record(where, text)


def read_sentences(paths: Iterable[FilePath], encoding: str) -> Iterator[Record]:
    return (parse_sentence(*each) for each in sentence_texts(paths, encoding))
