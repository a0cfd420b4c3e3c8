"""What the experiments start from, and the Markdown that they print."""

from collections.abc import Iterable, Sequence
from textwrap import fill

from srltk.formats.records import Record
from srltk.srl.batch import Predicates
from srltk.srl.records.annotated import annotated_predicates

Splits = dict[str, list[Record]]  # annotated records under "train", "dev" and "test"


def predicates_of(records: list[Record]) -> Predicates:
    """Those that are annotated."""
    return Predicates.of(annotated_predicates(records))


def beside(ours: float, published: float | None) -> str:
    """A whole number is a count, and any other a percentage."""
    form = "," if isinstance(ours, int) else ".2f"
    return f"{ours:{form}}" + (f" ({published:{form}})" if published else "")


def paragraph(text: str) -> str:
    return fill(" ".join(text.split()), 100) + "\n"


def table(title: str, headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [headings, *rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = [f"| {' | '.join(map(str.ljust, row, widths))} |\n" for row in cells]
    return f"{paragraph(title)}\n{''.join(lines)}"
