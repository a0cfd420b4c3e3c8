"""Text cut, without a parser, into small pieces that no sentence crosses."""

import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, pairwise
from typing import NamedTuple

from srltk.formats.files import FilePath, decode_lines
from srltk.formats.releases import Member, documents
from srltk.runtime.errors import InputError

BATCH_CHARACTERS = 20_000
MAX_PIECE = 10_000
CODE_FENCE = "```"
ITEM_MARK = r"(?:[-*+•◦▪‣·–]|\#{1,6}|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)])[ \t]"
_TEXT_FILES = (".txt", ".text", ".md", ".markdown", ".rst")
_RECORD_OR_TREE = re.compile(r'\s*(\{\s*"|\([A-Z1]*\s*\([A-Z])')
_ITEM = re.compile(ITEM_MARK)
_FIRST_ITEM = re.compile(r"1[.)][ \t]+[A-Z]")
_CELL = re.compile(r"\|[-:|\s]*[^|]*(?:\|[|\s]*\Z)?")
_WHOLE_LINE = re.compile(r"#{1,6} |\||[-=*_~]{3,}$|(?:From|To|Cc|Date|Sent|Subject): ")
_UNFINISHED = re.compile(
    r"(?:[,(]|\b(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|that|Mrs?\.|Ms\.|Dr\.))$"
)
_WRAP_WIDTHS = 40, 120
_CUTS = [
    re.compile(rf"(?s).*{cut}") for cut in (r"[a-z]{4}[.!?]\s+(?=[A-Z])", r"[.!?]\s", r"\s", "")
]


class Piece(NamedTuple):
    document: str
    text: str
    start: int  # in characters, with line ends as they are
    line: int | None = None  # from 0, if the piece is a line to be taken as one sentence


def read_pieces(
    paths: Iterable[FilePath], encoding: str = "utf-8", *, by_line: bool = False
) -> Iterator[Piece]:
    """The pieces of files, of the text files in folders, or of standard input."""
    what = f"text files ({', '.join(_TEXT_FILES)})"
    files = documents(paths, lambda name: name.lower().endswith(_TEXT_FILES), what)
    for document, member in files.items():
        yield from _pieces(document, _lines(member, encoding), by_line)


def pieces_of(text: str, document: str, *, by_line: bool = False) -> Iterator[Piece]:
    return _pieces(document, StringIO(text, newline=""), by_line)


def _lines(member: Member, encoding: str) -> Iterator[str]:
    with member.open() as stream:
        for number, line in decode_lines(stream, member.path, encoding, newline=""):
            if number == 1 and _RECORD_OR_TREE.match(line):
                raise InputError(f"{member.path}:1: this is parsed already, not plain text")
            if "\0" in line:
                raise InputError(
                    f"{member.path}:{number}: not plain text, or else name its --encoding"
                )
            yield line


def _pieces(document: str, lines: Iterable[str], by_line: bool) -> Iterator[Piece]:
    start, text = 0, ""
    if by_line:
        for number, line in enumerate(lines):
            yield Piece(document, line.rstrip("\r\n"), start, number)
            start += len(line)
        return
    above = ""
    for line, below in pairwise(chain(lines, [""])):
        text += line
        cut = 0
        while len(text) - cut > MAX_PIECE:
            part = text[cut : cut + MAX_PIECE]
            part = next(match[0] for pattern in _CUTS if (match := pattern.match(part)))
            if not part.isspace():
                yield Piece(document, part, start + cut)
            cut += len(part)
        start, text = start + cut, text[cut:]
        if not below or _ends_block(text, above, line, below):
            if text.startswith("|"):
                yield from (Piece(document, m[0], start + m.start()) for m in _CELL.finditer(text))
            elif not text.isspace():
                yield Piece(document, text, start)
            start, text = start + len(text), ""
        above = line


def _ends_block(block: str, above: str, line: str, below: str) -> bool:
    """Did the writer end this line, or was it only wrapped?"""
    width = max(len(above), len(line), len(below), _WRAP_WIDTHS[0])
    length = len(line.rstrip())
    line, below = line.lstrip("> \t").strip(), below.lstrip("> \t").strip()
    if block.lstrip().startswith(CODE_FENCE):  # one alone before a gap closes a very long block
        return block.count(CODE_FENCE) > 1 or (block.strip() == CODE_FENCE and not below)
    if not line or not below or _FIRST_ITEM.match(below):
        return True
    if _WHOLE_LINE.match(line) or _WHOLE_LINE.match(below) or below.startswith(CODE_FENCE):
        return True
    had_room = length + len(below.split(maxsplit=1)[0]) < 0.8 * width or length > _WRAP_WIDTHS[1]
    if _ITEM.match(below):
        return had_room or line[-1] in ".:;!?" or bool(_ITEM.match(block.lstrip("> \t")))
    if had_room and line[-1] == "," and block.strip() == line and line.count(" ") < 3:
        return not below[0].islower()  # "Dear Ann,"
    return had_room and not below[0].islower() and not _UNFINISHED.search(line[-8:])
