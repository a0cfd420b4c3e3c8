"""Reading SVM-light-TK example lines, straight from bytes into arrays.

    line    = label [qid:N] [cost:X] [forest] [vectors] [# comment]
    forest  = "|BT|" [tree] {"|BT|" [tree]} "|ET|"
    vectors = {index:value} {"|BV|" {index:value}} ["|EV|" anything]

Trees are only located here; `kernels.forests` reads them.
"""

import codecs
import io
import os
import re
import select
import stat
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple

import numpy as np

from srltk.formats import kelp
from srltk.runtime.arrays import Bytes, Floats, Ints
from srltk.runtime.compiled import compiled, cut_to, helper
from srltk.runtime.errors import MAX_LINE, InputError

BLOCK_BYTES = 2**24
_FAULTS = (
    "",
    "the label is not a number",
    "the forest has no |ET|",
    "expected index:value",
    "a feature index is a whole number from 1, of at most 18 digits",
    "the value is not a number that fits 32 bits",
    "trees must come first on the line, in one forest",
    "qid: takes a whole number, and cost: a number that is not negative",
)
_LABEL, _NO_END, _PAIR, _INDEX, _VALUE, _LATE_TREE, _EXTRA = range(1, len(_FAULTS))
_BT, _ET, _BV, _EV, _QID, _COST = (
    tuple(word) for word in (b"|BT|", b"|ET|", b"|BV|", b"|EV|", b"qid:", b"cost")
)
_LF, _CR, _SPACE, _HASH, _PLUS, _MINUS, _POINT, _ZERO, _COLON, _E, _BAR = b"\n\r #+-.0:e|"
_LONE_LABEL = re.compile(rb"[^\s|#(][^\s|#]*")
_LARGEST_VALUE = float(np.finfo(np.float32).max)


class Lines(NamedTuple):
    """Example e has the trees `tree_starts[e]` to `tree_starts[e + 1]`, and vectors likewise."""

    line_numbers: Ints
    labels: Floats
    queries: Ints  # qid:, or 0
    costs: Floats  # cost:, or 1
    tree_starts: Ints
    tree_spans: Ints  # (trees, 2): where each is in the text; blank for an empty tree
    vector_starts: Ints
    pair_starts: Ints  # into `indices` and `values`, for each vector
    indices: Ints
    values: Floats


class Block(NamedTuple):
    name: str
    text: bytes
    lines: Lines

    def where(self, example: int) -> str:
        return f"{self.name}:{self.lines.line_numbers[example]}"


class BadLine(InputError):
    """Raised by an edit of some lines, with the faulty one's place among them."""

    def __init__(self, cause: str, position: int = 0) -> None:
        super().__init__(cause)
        self.position = position


def stream_blocks(
    stream: IO[bytes],
    name: str,
    first_line: int = 1,
    edit: Callable[[bytes], bytes] = bytes,
    patient: bool = False,
    unlabelled: bool = False,
) -> Iterator[Block]:
    """Large blocks; but unless `patient`, a lone line as soon as its writer pauses.

    With `unlabelled`, a line may start with its forest, and then has the label 0.
    """
    for text in _whole_lines(stream, name, patient):
        if first_line == 1:
            text = text.removeprefix(codecs.BOM_UTF8)
        try:
            block, first_line = _parse(edit(text), name, first_line, unlabelled)
        except BadLine as error:
            raise InputError(f"{name}:{first_line + error.position}: {error}") from None
        if _LONE_LABEL.fullmatch(text, text.rfind(b"\n") + 1):
            raise InputError(f"{name}:{first_line - 1}: the input is cut off after a label")
        if len(block.lines.labels):
            yield block


def parse_block(text: bytes, name: str, first_line: int = 1) -> Block:
    return _parse(text, name, first_line, False)[0]


def _whole_lines(stream: IO[bytes], name: str, patient: bool) -> Iterator[bytes]:
    patient = patient or not _is_live(stream)
    pieces: list[bytes] = []
    size = 0
    while piece := stream.read1(BLOCK_BYTES):  # type: ignore[attr-defined]
        pieces.append(piece)
        size += len(piece)
        wait = 0 if piece.find(b"\n") == len(piece) - 1 else 0.002  # a lone line wants its answer
        if size < BLOCK_BYTES and (patient or select.select([stream], [], [], wait)[0]):
            continue
        if end := piece.rfind(b"\n") + 1:
            yield b"".join([*pieces[:-1], memoryview(piece)[:end]])
            pieces, size = [piece[end:]], len(piece) - end
        elif size > BLOCK_BYTES + MAX_LINE:
            raise InputError(f"{name}: a line is longer than the limit of {MAX_LINE:,} bytes")
    yield b"".join(pieces)


def _is_live(stream: IO[bytes]) -> bool:
    """Whether a writer may be waiting for its answer, as on a pipe that is not compressed."""
    try:
        return not stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
    except io.UnsupportedOperation:
        return False


def _parse(text: bytes, name: str, first_line: int, unlabelled: bool) -> tuple[Block, int]:
    data = np.frombuffer(text, np.uint8)
    counts = np.zeros(256, np.int64)
    _count_bytes(data, counts)
    rows, markers, pairs = counts[_LF] + counts[_CR] + 1, counts[_BAR] // 2, counts[_COLON]
    out = Lines(
        np.empty(rows, np.int64),
        np.empty(rows),
        np.zeros(rows, np.int64),
        np.ones(rows),
        np.zeros(rows + 1, np.int64),
        np.empty((markers, 2), np.int64),
        np.zeros(rows + 1, np.int64),
        np.zeros(rows + markers + 1, np.int64),
        np.empty(pairs, np.int64),
        np.empty(pairs),
    )
    rows, line, fault, at = _scan(data, first_line, unlabelled, out)
    if fault:
        raise InputError(f"{name}:{line}: {_explain(fault, text[at : at + 400].splitlines()[0])}")
    trees, vectors = out.tree_starts[rows], out.vector_starts[rows]
    pairs = out.pair_starts[vectors]
    lengths = (rows, rows, rows, rows, rows + 1, trees, rows + 1, vectors + 1, pairs, pairs)
    block = Block(name, text, Lines(*cut_to(out, lengths)))
    _sort_vectors(block)
    return block, line


def other_format(text: bytes) -> str:
    """What the start of something that is no example line seems to be, if anything."""
    if b"\0" in text:
        return "this is binary or UTF-16; example lines are in an encoding that extends ASCII"
    if text.startswith(b"{"):
        return "this is a record, not an example line; stages write those with '--to tk'"
    if text.startswith(b"("):
        return (
            "this is a bare tree, as in SVM-light-TK 1.0, which put |STD| after it; "
            "an example line is 'LABEL |BT| TREE |ET| FEATURES'"
        )
    if kelp.MARKER.search(text):
        return "this is a line of KeLP's; 'srltk train-svm' and 'srltk classify' read those"
    return ""


def _explain(fault: int, text: bytes) -> str:
    if fault in (_LABEL, _PAIR) and (other := other_format(text)):
        return other
    if fault == _NO_END:
        return f"{_FAULTS[fault]}; is the input cut off?"
    found = b"".join(text[:40].split()[:1]).decode(errors="replace")
    is_text = fault == _PAIR and found.isalpha()
    remedy = "; 'srltk parse --to grct' makes trees of text" if is_text else ""
    return f"{_FAULTS[fault]}: {found!r}{remedy}"


def _sort_vectors(block: Block) -> None:
    """Pairs may come in any order, but an index only once."""
    *_, vector_starts, pair_starts, indices, values = block.lines
    is_first = np.zeros(len(indices) + 1, bool)
    is_first[pair_starts] = True
    if (is_first[1:-1] | (indices[1:] > indices[:-1])).all():
        return
    vectors = np.repeat(np.arange(len(pair_starts) - 1), np.diff(pair_starts))
    order = np.lexsort((indices, vectors))
    indices[:], values[:] = indices[order], values[order]
    for pair in np.flatnonzero(~is_first[1:-1] & (indices[1:] == indices[:-1]))[:1]:
        example = int(np.searchsorted(vector_starts, vectors[pair], "right")) - 1
        raise InputError(f"{block.where(example)}: feature index {indices[pair]} occurs twice")


@compiled
def _count_bytes(text: Bytes, counts: Ints) -> None:
    line_feeds = returns = bars = colons = 0
    for at in range(len(text)):
        line_feeds += text[at] == _LF
        returns += text[at] == _CR
        bars += text[at] == _BAR
        colons += text[at] == _COLON
    counts[_LF], counts[_CR], counts[_BAR], counts[_COLON] = line_feeds, returns, bars, colons


@compiled
def _scan(text: Bytes, line: int, unlabelled: bool, out: Lines) -> tuple[int, int, int, int]:
    """Give the number of examples, the line reached, and any fault with its position."""
    rows = at = 0
    while at < len(text):
        end = at
        for byte in text[at:]:
            if byte <= _CR and (byte == _LF or byte == _CR):  # noqa: SIM109
                break
            end += 1
        row = text[:end]
        at = _skip_blanks(row, at)
        if at < end and row[at] != _HASH:
            out.line_numbers[rows] = line
            fault, at = _scan_example(row, at, rows, unlabelled, out)
            if fault:
                return rows, line, fault, at
            rows += 1
        at = end + 1 + (end + 1 < len(text) and text[end] == _CR and text[end + 1] == _LF)
        line += 1
    return rows, line, 0, at


@helper
def _scan_example(
    row: Bytes, start: int, example: int, unlabelled: bool, out: Lines
) -> tuple[int, int]:
    out.labels[example], at = _number(row, start)
    if unlabelled and _is_at(row, start, _BT):
        out.labels[example], at = 0.0, start
    if at < 0:
        return _LABEL, start
    trees, vectors = out.tree_starts[example], out.vector_starts[example]
    pairs = out.pair_starts[vectors]
    has_vectors = False
    while True:
        start = at = _skip_blanks(row, at)
        if at == len(row) or row[at] == _HASH:
            break
        if _is_at(row, at, _BT):
            if has_vectors or trees > out.tree_starts[example]:
                return _LATE_TREE, start
            while _is_at(row, at, _BT):
                out.tree_spans[trees, 0] = at + 4
                at = _end_of_tree(row, at + 4)
                if at < 0:
                    return _NO_END, start
                out.tree_spans[trees, 1] = at
                trees += 1
            at += 4
        elif _is_at(row, at, _QID):
            out.queries[example], at = _digits(row, at + 4)
            if not 4 < at - start <= 22 or not _ends_token(row, at):
                return _EXTRA, start
        elif _is_at(row, at, _COST) and at + 4 < len(row) and row[at + 4] == _COLON:
            out.costs[example], at = _number(row, at + 5)
            if at < 0 or out.costs[example] < 0:
                return _EXTRA, start
        else:
            has_vectors = True
            if _is_at(row, at, _EV):
                break
            if _is_at(row, at, _BV):
                vectors += 1
                out.pair_starts[vectors] = pairs
                at += 4
                continue
            fault, at = _scan_pair(row, at, pairs, out)
            if fault:
                return fault, start
            pairs += 1
    vectors += has_vectors
    out.pair_starts[vectors] = pairs
    out.tree_starts[example + 1], out.vector_starts[example + 1] = trees, vectors
    return 0, at


@helper
def _scan_pair(row: Bytes, start: int, pair: int, out: Lines) -> tuple[int, int]:
    index, at = _digits(row, start)
    if at == start or at == len(row) or row[at] != _COLON:
        return _PAIR, at
    if index < 1 or at - start > 18:
        return _INDEX, at
    value, at = _number(row, at + 1)
    if at < 0 or abs(value) > _LARGEST_VALUE:
        return _VALUE, at
    out.indices[pair], out.values[pair] = index, np.float32(value)
    return 0, at


@helper
def _end_of_tree(row: Bytes, at: int) -> int:
    for byte in row[at:]:
        if byte == _BAR and (_is_at(row, at, _BT) or _is_at(row, at, _ET)):
            return at
        at += 1
    return -1


@helper
def _number(row: Bytes, at: int) -> tuple[float, int]:
    """A finite decimal that fills its token, and the position after it; or position -1."""
    sign, at = _sign(row, at)
    mantissa = exponent = digits = 0
    after_point = False
    while at < len(row):
        digit = int(np.int64(row[at])) - _ZERO
        if 0 <= digit <= 9:
            digits += 1
            if mantissa < 10**17:
                mantissa = 10 * mantissa + digit
            else:
                exponent += 1
            exponent -= after_point
        elif row[at] == _POINT and not after_point:
            after_point = True
        else:
            break
        at += 1
    if at < len(row) and row[at] | _SPACE == _E:
        exponent_sign, start = _sign(row, at + 1)
        power, at = _digits(row, start)
        exponent += exponent_sign * power
        digits *= start < at <= start + 4
    value = float(sign * mantissa)
    if exponent:
        scale = 10.0 ** float(abs(exponent))
        value = value * scale if exponent > 0 else value / scale
    return value, at if digits and np.isfinite(value) and _ends_token(row, at) else -1


@helper
def _sign(row: Bytes, at: int) -> tuple[int, int]:
    if at < len(row) and row[at] == _MINUS:
        return -1, at + 1
    return 1, at + (at < len(row) and row[at] == _PLUS)


@helper
def _digits(row: Bytes, at: int) -> tuple[int, int]:
    value = 0
    while at < len(row) and _ZERO <= row[at] <= _ZERO + 9:
        value = 10 * value + int(np.int64(row[at])) - _ZERO
        at += 1
    return value, at


@helper
def _ends_token(row: Bytes, at: int) -> bool:
    return at == len(row) or row[at] <= _SPACE or row[at] == _BAR or row[at] == _HASH


@helper
def _skip_blanks(row: Bytes, at: int) -> int:
    while at < len(row) and 0 < row[at] <= _SPACE:
        at += 1
    return at


@helper
def _is_at(row: Bytes, at: int, word: tuple[int, ...]) -> bool:
    if at + 4 > len(row) or row[at] != word[0]:
        return False
    return row[at + 1] == word[1] and row[at + 2] == word[2] and row[at + 3] == word[3]
