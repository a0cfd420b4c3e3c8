"""A line for each predicate, for people: ``[A0 Paul] [V delivers] [A1 a talk]``."""

from collections.abc import Iterable, Iterator

from srltk.formats.columns import arguments_of, labelled_spans
from srltk.formats.props_columns import LabelledSpan
from srltk.formats.records import Record, words_of


def write_readable(records: Iterable[Record]) -> Iterator[bytes]:
    """A sentence without predicates is one line of plain words."""
    for record in records:
        labellings = [labelled_spans(arguments_of(p)) for p in record.get("predicates", [])]
        words = words_of(record)
        yield "".join(_line(words, spans) for spans in labellings or [[]]).encode()


def _line(words: list[str], spans: list[LabelledSpan]) -> str:
    shown = list(words)
    for label, start, end in sorted(spans, key=lambda span: span[2] - span[1]):
        shown[start] = f"[{label} {shown[start]}"
        shown[end - 1] += "]"
    return " ".join(" ".join(shown).splitlines()) + "\n"
