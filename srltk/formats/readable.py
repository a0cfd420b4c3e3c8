"""A line for each predicate, for people: ``[A0 Paul] [V delivers] [A1 a talk]``."""

from collections.abc import Iterable, Iterator

from srltk.formats.corpora.columns import arguments_of, labelled_spans
from srltk.formats.corpora.props_columns import LabelledSpan
from srltk.formats.records import Record, words_of


def write_readable(records: Iterable[Record]) -> Iterator[bytes]:
    """A sentence without predicates is one line of plain words."""
    for record in records:
        labellings = [labelled_spans(arguments_of(p)) for p in record.get("predicates", [])]
        words = words_of(record)
        yield "".join(_line(words, spans) for spans in labellings or [[]]).encode()


def _line(words: list[str], spans: list[LabelledSpan]) -> str:
    text = bracketed(words, [(start, end, f"[{label}", "]") for label, start, end in spans])
    return " ".join(text.splitlines()) + "\n"


def bracketed(words: list[str], brackets: Iterable[tuple[int, int, str, str]]) -> str:
    """Each is a start, an end, an opening and a closing. Of equal spans, the last is outermost."""
    shown = list(words)
    for start, end, opening, closing in sorted(brackets, key=lambda each: each[1] - each[0]):
        shown[start] = f"{opening} {shown[start]}"
        shown[end - 1] += closing
    return " ".join(shown)
