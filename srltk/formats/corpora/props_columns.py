"""CoNLL-style columns: sentences of rows, and the bracket cells that mark a predicate's spans."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TypeVar

from srltk.runtime.errors import InputError

T = TypeVar("T")
NO_LEMMA = "-"
CONTINUATION = "C-"
Span = tuple[int, int]  # half-open
LabelledSpan = tuple[str, int, int]
_FIELD = re.compile(r"\S+", re.ASCII)
_CELL = re.compile(r"((?:\((?:\\\*|[^*(])+)*)\*((?:[^)]*\))*)")


class Block:
    """One sentence: its rows of fields, and the line of the file `name` that each came from."""

    def __init__(self, name: str, lines: list[int], rows: list[list[str]]) -> None:
        self.name, self.lines, self.rows = name, lines, rows

    def where(self, row: int = 0) -> str:
        return f"{self.name}:{self.lines[row]}"

    @cached_property
    def columns(self) -> list[tuple[str, ...]]:
        """The rows turned over. They must be equally wide, or cells would shift silently."""
        try:
            return list(zip(*self.rows, strict=True))
        except ValueError:
            widths = [len(row) for row in self.rows]
            usual = max(dict.fromkeys(widths), key=widths.count)
            odd = next(row for row, width in enumerate(widths) if width != usual)
            raise InputError(
                f"{self.where(odd)}: {widths[odd]} columns, where line "
                f"{self.lines[widths.index(usual)]} of the same sentence has {usual}"
            ) from None

    def spans(self, column: int) -> list[LabelledSpan]:
        return self.read(column, read_spans)

    def read(self, column: int, reader: Callable[[tuple[str, ...]], T]) -> T:
        """Give a column (from 0) to `read_spans`, or to a caller of it, and place any fault."""
        try:
            return reader(self.columns[column])
        except _CellError as error:
            row, cause = error.args
            raise InputError(f"{self.where(row)}: column {column + 1}: {cause}") from None


class _CellError(Exception):
    """The row and the cause of a fault, before its file and line are known."""


def read_blocks(lines: Iterable[tuple[int, str]], name: str) -> Iterator[Block]:
    """Group numbered lines into sentences, which one or more blank lines separate."""
    numbers: list[int] = []
    rows: list[list[str]] = []
    for number, line in lines:
        # Only ASCII blanks separate fields: a word may hold a no-break space.
        if fields := line.split() if line.isascii() else _FIELD.findall(line):
            numbers.append(number)
            rows.append(fields)
        elif rows:
            yield Block(name, numbers, rows)
            numbers, rows = [], []
    if rows:
        yield Block(name, numbers, rows)


def join_pieces(spans: Iterable[LabelledSpan]) -> list[tuple[str, list[Span]]]:
    """Arguments as (role, pieces). ``C-X`` continues the latest ``X``, or else starts one."""
    arguments: list[tuple[str, list[Span]]] = []
    latest: dict[str, list[Span]] = {}
    for label, start, end in spans:
        role = label.removeprefix(CONTINUATION)
        if role == label or role not in latest:
            latest[role] = []
            arguments.append((role, latest[role]))
        latest[role].append((start, end))
    return arguments


def read_spans(cells: Iterable[str]) -> list[LabelledSpan]:
    """The spans of a column, in the order that they open."""
    spans: list[LabelledSpan] = []
    unclosed: list[int] = []
    for row, cell in enumerate(cells):
        if cell == "*":
            continue
        brackets = _read_cell(cell)
        if not brackets:
            raise _CellError(row, f"{cell[:30]!r} is not a cell such as '(A0*', '*' or '*)'")
        for label in brackets[0]:
            unclosed.append(len(spans))
            spans.append((label, row, row))
        for repeated in brackets[1]:
            if not unclosed:
                raise _CellError(row, f"{cell!r} closes a span that was never opened")
            index = unclosed.pop()
            label, start, _ = spans[index]
            if repeated and repeated != label:
                raise _CellError(row, f"{cell!r} closes {repeated}, but {label} is open")
            spans[index] = (label, start, row + 1)
    if unclosed:
        label, row, _ = spans[unclosed[-1]]
        raise _CellError(row, f"the span '({label}' is never closed")
    return spans


@lru_cache(maxsize=4096)
def _read_cell(cell: str) -> tuple[list[str], list[str]] | None:
    """The labels that a cell opens, and those that its closers repeat ('' where they do not)."""
    match = _CELL.fullmatch(cell)
    return (match[1].split("(")[1:], match[2].split(")")[:-1]) if match else None
