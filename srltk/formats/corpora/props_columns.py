"""CoNLL-style columns: sentences of rows, and the bracket cells that mark a predicate's spans."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NoReturn, TypeVar

from srltk.formats.advice import advice_for
from srltk.formats.roles import CONTINUATION
from srltk.runtime.errors import MAX_LINE, InputError

T = TypeVar("T")
NO_LEMMA = "-"
Cells = Sequence[str]
Span = tuple[int, int]  # half-open
LabelledSpan = tuple[str, int, int]
_FIELD = re.compile(r"\S+", re.ASCII)  # a word may hold a no-break space
_BLANK_LINES = re.compile(r"\n(\s*)(?=\n)", re.ASCII)
_ROW_END = "\0"
_CELL = re.compile(r"((?:\((?:\\\*|[^*(])+)*)\*((?:[^)]*\))*)")
_TAG = re.compile(r"O|[BIESLU]-[^*]+")


class SentenceColumns:
    """One sentence, which starts at this line of the file `name`. Its text has no blank line."""

    def __init__(self, name: str, line: int, text: str) -> None:
        self.name, self.line, self.text = name, line, text
        # One split and a slice for each column take a third of the time of a split for each row.
        marked = text.replace("\n", f" {_ROW_END} ")
        self.length = length = (len(marked) - len(text)) // 2 + 1
        fields = marked.split() if marked.isascii() else _FIELD.findall(marked)
        step, extra = divmod(len(fields) + 1, length)
        if extra or step < 2 or fields[step - 1 :: step].count(_ROW_END) != length - 1:
            self._refuse_uneven_rows()
        self.columns = [fields[column::step] for column in range(step - 1)]

    def _refuse_uneven_rows(self) -> NoReturn:
        """Their cells would shift silently."""
        widths = [len(_FIELD.findall(line)) for line in self.text.split("\n")]
        usual = max(dict.fromkeys(widths), key=widths.count)
        odd = next((row for row, width in enumerate(widths) if width != usual), 0)
        raise InputError(
            f"{self.where(odd)}: {widths[odd]} columns, where line "
            f"{self.line + widths.index(usual)} of the same sentence has {usual}"
            + (f"; {self.advice()}" if self.text[0] == "#" or "*" not in self.text else "")
        )

    def where(self, row: int = 0) -> str:
        return f"{self.name}:{self.line + row}"

    def advice(self) -> str:
        return advice_for(self.text.partition("\n")[0])

    def misfit(self, expected: str) -> InputError:
        return InputError(f"{self.where()}: expected {expected}; {self.advice()}")

    @cached_property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*self.columns, strict=True))

    def spans(self, column: int) -> list[LabelledSpan]:
        return self.read(column, read_spans)

    def read(self, column: int, reader: Callable[[Cells], T]) -> T:
        """Give a column (from 0) to `read_spans`, or to a caller of it, and place any fault."""
        try:
            return reader(self.columns[column])
        except _CellError as error:
            row, cause = error.args
            raise InputError(f"{self.where(row)}: column {column + 1}: {cause}") from None


class _CellError(InputError):
    """The row and the cause of a fault, before its file and line are known."""


def read_blocks(chunks: Iterable[tuple[int, str]], name: str) -> Iterator[SentenceColumns]:
    """The sentences in `files.decode_chunks`, which one or more blank lines separate."""
    line, started = 0, "\n"  # from the end of a line 0, so that a blank first line is like others
    for _, chunk in chunks:
        if len(started) > MAX_LINE:
            raise InputError(f"{name}:{line + 1}: a sentence passes the limit of {MAX_LINE:,}")
        started += chunk
        if not _BLANK_LINES.search(f"\n{chunk}"):
            continue
        *parts, started = _BLANK_LINES.split(started)
        for text, gap in zip(parts[::2], parts[1::2], strict=True):
            if text:
                block = SentenceColumns(name, line + 1, text[1:])
                line += block.length
                yield block
            line += gap.count("\n") + 1
    if _FIELD.search(started):
        yield SentenceColumns(name, line + 1, started[1:].rstrip(" \t\n"))


def is_tag(cell: str) -> bool:
    """Is this a BIO, IOBES or BILOU tag, as other labellers write in place of brackets?"""
    return "*" not in cell and bool(_TAG.fullmatch(cell))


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


def read_spans(cells: Cells) -> list[LabelledSpan]:
    """The spans of a column, in the order that they open."""
    if is_tag(cells[0]):
        return _tagged_spans(cells)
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


def _tagged_spans(cells: Cells) -> list[LabelledSpan]:
    """A tag that should go on with a span, but has none of its label before it, starts one."""
    spans: list[LabelledSpan] = []
    unfinished = None
    for row, cell in enumerate(cells):
        if not is_tag(cell):
            raise _CellError(row, f"{cell[:30]!r} is not a tag such as 'B-A0', 'I-A0' or 'O'")
        place, _, label = cell.partition("-")
        if label:
            start = spans.pop()[1] if place in "IEL" and label == unfinished else row
            spans.append((label, start, row + 1))
        unfinished = label if place in "BI" else None
    return spans


@lru_cache(maxsize=4096)
def _read_cell(cell: str) -> tuple[list[str], list[str]] | None:
    """The labels that a cell opens, and those that its closers repeat ('' where they do not)."""
    match = _CELL.fullmatch(cell)
    return (match[1].split("(")[1:], match[2].split(")")[:-1]) if match else None
