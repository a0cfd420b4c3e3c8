"""Bracketed trees from a treebank or any parser, one to a line or pretty-printed."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from srltk.formats.files import FilePath
from srltk.formats.records import Record
from srltk.formats.releases import Member, documents
from srltk.runtime.errors import MAX_LINE, InputError, located
from srltk.syntax.tree import escape, parse_tree

_TREE_FILES = (".mrg", ".parse", ".tree", ".trees", ".ptb")
_COPYRIGHT_BANNER = "*x*"
_CORENLP_FAILURE = "SENTENCE_SKIPPED_OR_UNPARSABLE"
_NAMED_TREE = re.compile(r"\s*([^\s(]\S*)\s+([0-9]+)\s+(\(.*)")


class TreeText(NamedTuple):
    where: str
    text: str
    id: str | None = None


def read_brackets(paths: Iterable[FilePath], encoding: str = "utf-8") -> Iterator[Record]:
    for document, member in tree_files(paths).items():
        for tree in numbered_trees(member.lines(encoding), member.path, document):
            yield tree_record(*tree)


def write_brackets(records: Iterable[Record]) -> Iterator[bytes]:
    for record in records:
        yield f"{parse_tree(record['tree']).text}\n".encode()


def tree_files(treebanks: Iterable[FilePath]) -> dict[str, Member]:
    return documents(
        treebanks,
        lambda name: name.lower().endswith(_TREE_FILES),
        f"tree files ({', '.join(_TREE_FILES)})",
    )


def tree_record(where: str, text: str, sentence_id: str) -> Record:
    with located(where):
        return {"id": sentence_id, "tree": parse_tree(text).text}


def flat_tree(words: Iterable[str]) -> str:
    """A tree for words whose syntax is unknown."""
    return f"(X {' '.join(f'(XX {escape(word)})' for word in words)})"


def numbered_trees(
    lines: Iterable[tuple[int, str]], name: str, document: str
) -> Iterator[tuple[str, str, str]]:
    """Each tree's place, text and id. One without an id is numbered within its file."""
    for number, tree in enumerate(trees_with_ids(lines, name)):
        yield tree.where, tree.text, tree.id or f"{document}:{number}"


def trees_with_ids(lines: Iterable[tuple[int, str]], name: str) -> Iterator[TreeText]:
    """Lines of document, sentence number and tree; or bare trees, which have no id."""
    lines = (line for line in lines if not line[1].isspace())
    first = next(lines, None)
    if first is None:
        return
    if not _NAMED_TREE.match(first[1]):
        yield from (TreeText(*tree) for tree in tree_texts(chain([first], lines), name))
        return
    for number, line in chain([first], lines):
        where = f"{name}:{number}"
        match = _NAMED_TREE.match(line)
        if not match:
            raise InputError(f"{where}: expected a document, a sentence number and a tree")
        yield TreeText(where, match[3], f"{match[1]}:{match[2]}")


def tree_texts(lines: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[str, str]]:
    """Each tree's ``file:line`` and text, unparsed, so that it is cheap to skip or hand on."""
    parts: list[str] = []
    first = depth = size = 0
    for number, line in lines:
        line = line.strip(" \t\n")
        if not parts:
            if not line or line.startswith(_COPYRIGHT_BANNER):
                continue
            if line == _CORENLP_FAILURE:
                line = "(())"
            if line[0] != "(":
                raise InputError(f"{name}:{number}: {_why_not_a_tree(line)}")
            first, depth, size = number, 0, 0
        parts.append(line)
        depth += line.count("(") - line.count(")")
        size += len(line)
        if depth <= 0:
            yield f"{name}:{first}", " ".join(parts)
            parts.clear()
        elif size > MAX_LINE:
            break
    if parts:
        raise InputError(
            f"{name}:{first}: the tree that starts here is never closed; "
            "is it cut off, or is a '(' in a word not written -LRB-?"
        )


def _why_not_a_tree(line: str) -> str:
    if line[0] == "{":
        return "this is a record, not a tree; read it with --from jsonl"
    if line[0] == ")":
        return "the tree before this line has a ')' too many"
    if "|BT|" in line:
        return "this is an SVM-light-TK line, not a tree; svm_learn and svm_classify read those"
    return (
        f"a tree starts with '(', not {line[:20]!r}; 'srltk parse' makes trees from text, "
        "and 'srltk convert --help' lists the other formats"
    )
