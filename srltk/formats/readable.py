"""A line for each predicate, for people: ``[A0 Paul] [V delivers] [A1 a talk]``."""

from collections.abc import Iterable, Iterator

from srltk.formats.corpora.columns import arguments_of
from srltk.formats.records import PredicateFields, Record, detail
from srltk.formats.roles import CONTINUATION
from srltk.formats.writing import COLOUR_CODE, Writing


def is_clutter(predicate: PredicateFields) -> bool:
    """An auxiliary, a predicate without arguments, or the "made" of "made a proposal"."""
    arguments = predicate.get("arguments", predicate.get("gold"))
    is_bare = arguments is not None and all(each["role"] == "AM-PRR" for each in arguments)
    return is_bare or bool(detail(predicate, "auxiliary"))


def worth_reading(record: Record) -> list[PredicateFields]:
    return [each for each in record.get("predicates", ()) if not is_clutter(each)]


def write_readable(records: Iterable[Record]) -> Iterator[bytes]:
    """A sentence without predicates is one line of plain words."""
    for record in records:
        writing = Writing(record)
        lines = [readable_line(writing, predicate) for predicate in worth_reading(record)]
        text = "\n".join(lines) or " ".join(writing.text.split())
        yield f"{COLOUR_CODE.sub('', text)}\n".encode()


def readable_line(writing: Writing, predicate: PredicateFields) -> str:
    """A user's own text stays as it was written, and shows what the roles mean."""
    brackets = []
    for argument in arguments_of(predicate):
        meaning = f" {argument['meaning']}:" if writing.offsets and "meaning" in argument else ""
        for piece, (start, end) in enumerate(sorted(argument["spans"])):
            label = CONTINUATION + argument["role"] if piece else argument["role"] + meaning
            brackets.append((start, end, f"[{label}", "]"))
    words = _with_brackets(writing.written_words(), brackets)
    text = "".join(map(str.__add__, writing.gaps(), [*words, ""]))
    return " ".join(text.split() if writing.offsets else text.splitlines())


def marked_sentence(words: list[str], brackets: Iterable[tuple[int, int, str, str]]) -> str:
    """Each is a start, an end, an opening and a closing. Of equal spans, the last is outermost."""
    return " ".join(_with_brackets(words, brackets))


def _with_brackets(words: list[str], brackets: Iterable[tuple[int, int, str, str]]) -> list[str]:
    shown = list(words)
    for start, end, opening, closing in sorted(brackets, key=lambda each: each[1] - each[0]):
        shown[start] = f"{opening} {shown[start]}"
        shown[end - 1] += closing
    return shown
