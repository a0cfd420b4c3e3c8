"""Bracketed trees from a treebank or any parser, one to a line or pretty-printed."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from srltk.formats.advice import advice_for
from srltk.formats.files import FilePath
from srltk.formats.records import Record
from srltk.formats.releases import Member, documents
from srltk.runtime.errors import MAX_LINE, BadInput, InputError, located
from srltk.runtime.messages import note
from srltk.syntax.tree import BLANK_TOKEN, FAILED_PARSE, Tree, escape, parse_tree

_TREE_FILES = (".mrg", ".parse", ".tree", ".trees", ".ptb")
_COPYRIGHT_BANNER = "*x*"
_CORENLP_FAILURE = "SENTENCE_SKIPPED_OR_UNPARSABLE"
_NAMED_TREE = re.compile(r"\s*([^\s(]\S*)\s+([0-9]+)\s+(\(.*)")
# A label and a bracket, a tag and its words, or a lone leaf; but not prose such as "(1) A ...".
_TREE_START = re.compile(r"\(\s*+([^\s()]*+\s*+(\(|\)?$)|[^a-z\s()]+\s|\S+ \S+\)$)")
_WRAPPER = re.compile(r"\((ROOT|TOP|S1)?\s*(\(|$)")
_MOST_LINES_AT_THE_MARGIN = 2_000


class TreeText(NamedTuple):
    where: str
    text: str
    id: str | None = None


class _Piece(NamedTuple):
    line: int
    text: str
    depth: int  # the brackets that it leaves open


def read_brackets(
    paths: Iterable[FilePath], encoding: str = "utf-8", skip_bad: bool = False
) -> Iterator[Record]:
    """A tree that is skipped keeps its place, as a failed parse."""
    bad = BadInput("tree", skip_bad)
    for document, member in tree_files(paths).items():
        for where, text, name in numbered_trees(member.lines(encoding), member.path, document):
            try:
                yield {"id": name, "tree": parse_tree(text).text}
            except InputError as error:
                bad.add(where, error)
                yield {"id": name, "tree": FAILED_PARSE}
    bad.report()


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
    named = _NAMED_TREE.match(first[1])
    if not named or not _TREE_START.match(named[3]):
        yield from (TreeText(*tree) for tree in tree_texts(chain([first], lines), name))
        return
    for number, line in chain([first], lines):
        where = f"{name}:{number}"
        match = _NAMED_TREE.match(line)
        if not match:
            raise InputError(f"{where}: expected a document, a sentence number and a tree")
        yield TreeText(where, match[3], f"{match[1]}:{match[2]}")


def tree_texts(lines: Iterable[tuple[int, str]], name: str) -> Iterator[tuple[str, str]]:
    """Each tree's ``file:line`` and text, unparsed, so that it is cheap to skip or hand on.

    A tree that is left open takes in later lines at the margin only if they close it. So a bad
    tree is one bad sentence, whether the file has a tree to a line or is pretty-printed.
    """
    pieces = _pieces(lines, name)
    ahead: deque[_Piece] = deque()
    blanks, first_blank = 0, ""
    while piece := ahead.popleft() if ahead else next(pieces, None):
        number, text, depth = piece
        if depth > 0 and not _is_readable(text):
            rest = _closing_pieces(depth, ahead, pieces)
            text = " ".join([text, *(ahead.popleft().text for _ in range(rest))])
        if " )" in text and BLANK_TOKEN.search(text):
            blanks, first_blank = blanks + 1, first_blank or f"{name}:{number}"
        yield f"{name}:{number}", text
    if blanks:
        note(f"{first_blank}: a tag without a word is not a token ({blanks:,} tree(s) have some)")


def _pieces(lines: Iterable[tuple[int, str]], name: str) -> Iterator[_Piece]:
    """Runs of lines that end where their brackets close, or before a '(' at the margin."""
    parts: list[str] = []
    first = depth = size = 0
    for number, line in lines:
        if parts and line[0] == "(":
            yield _Piece(first, " ".join(parts), depth)
            parts.clear()
        text = line.strip(" \t\n")
        if not parts:
            if not text or text.startswith(_COPYRIGHT_BANNER):
                continue
            if text == _CORENLP_FAILURE:
                text = FAILED_PARSE
            if not first and not _TREE_START.match(text):
                raise InputError(f"{name}:{number}: expected a bracketed tree; {advice_for(text)}")
            first, depth, size = number, 0, 0
        parts.append(text)
        depth += text.count("(") - text.count(")")
        size += len(text)
        if depth <= 0:
            yield _Piece(first, " ".join(parts), depth)
            parts.clear()
        elif size > MAX_LINE:
            raise InputError(f"{name}:{first}: a tree is longer than the limit of {MAX_LINE:,}")
    if parts:
        if not line.endswith("\n") and not _is_readable(" ".join(parts)):
            raise InputError(f"{name}:{first}: the last tree is cut off, or lacks a ')'")
        yield _Piece(first, " ".join(parts), depth)


def _is_readable(text: str) -> bool:
    try:
        Tree(text)
    except InputError:
        return False
    return True


def _closing_pieces(depth: int, ahead: deque[_Piece], pieces: Iterator[_Piece]) -> int:
    """How many of the pieces `ahead`, which this reads on into, close a tree: 0 if none do."""
    for count in range(_MOST_LINES_AT_THE_MARGIN):
        if count == len(ahead):
            ahead.extend(islice(pieces, 1))
        if count == len(ahead) or _WRAPPER.match(ahead[count].text):
            break
        depth += ahead[count].depth
        if depth <= 0:
            return count + 1
    return 0
