"""CoNLL-style columns: sentences of rows, and the bracket cells that mark a predicate's spans."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache

from srltk.errors import InputError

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
        """The spans of a column (from 0), in the order that they open."""
        spans: list[LabelledSpan] = []
        unclosed: list[int] = []
        row = 0
        try:
            for row, cell in enumerate(self.columns[column]):
                if cell == "*":
                    continue
                openers, closers = _read_cell(cell)
                for label in openers:
                    unclosed.append(len(spans))
                    spans.append((label, row, row))
                for repeated in closers:
                    if not unclosed:
                        raise _CellError(f"{cell!r} closes a span that was never opened")
                    index = unclosed.pop()
                    label, start, _ = spans[index]
                    if repeated and repeated != label:
                        raise _CellError(f"{cell!r} closes {repeated}, but {label} is open")
                    spans[index] = (label, start, row + 1)
            if unclosed:
                label, row, _ = spans[unclosed[-1]]
                raise _CellError(f"the span '({label}' is never closed")
        except _CellError as error:
            raise InputError(f"{self.where(row)}: column {column + 1}: {error}") from None
        return spans


class _CellError(Exception):
    """A fault in one cell, before its place is known."""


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


@lru_cache(maxsize=4096)
def _read_cell(cell: str) -> tuple[list[str], list[str]]:
    """The labels that a cell opens, and those that its closers repeat ('' where they do not)."""
    match = _CELL.fullmatch(cell)
    if not match:
        raise _CellError(f"{cell[:30]!r} is not a cell such as '(A0*', '*', '*)' or '(V*)'")
    return match[1].split("(")[1:], match[2].split(")")[:-1]
