"""A predicate's arguments as the scorer compares them, from a record or from a props column."""

import re
from collections.abc import Iterable
from functools import lru_cache

from srltk.formats.corpora.props_columns import Cells, LabelledSpan, Span, join_pieces, read_spans
from srltk.formats.records import Argument, PredicateFields, own_spans
from srltk.formats.roles import PREDICATE

Extent = tuple[Span, ...]
Arguments = set[tuple[str, Extent]]
_FLAT_SPAN = re.compile(r"(?!C-)([^*)\\ ]+)((?:\* )*\*)\) (?:\* )*")


def extent_of(spans: Iterable[list[int]]) -> Extent:
    return tuple(sorted([(start, end) for start, end in spans]))


def record_arguments(arguments: Iterable[Argument]) -> Arguments:
    return {(argument["role"], extent_of(argument["spans"])) for argument in arguments}


def predicate_arguments(predicate: PredicateFields, field: str) -> Arguments:
    """A predicate's "gold" or "arguments", with the V that records leave implicit."""
    arguments = record_arguments(predicate.get(field, ()))
    arguments.add((PREDICATE, extent_of(own_spans(predicate, gold=field == "gold"))))
    return arguments


@lru_cache(maxsize=1024)  # most of a system's columns repeat the gold ones just read
def flat_arguments(column: str) -> Arguments | None:
    """`column_arguments` of the cells between these spaces, if no span has pieces or nests.

    That is nearly always so, and this takes a step for each span, not for each cell.
    """
    before, *pieces = f"{column} ".split("(")
    start = len(before) // 2
    if before != "* " * start:
        return None
    arguments: Arguments = set()
    for role, length, rows in map(_flat_span, pieces):
        if not length:
            return None
        arguments.add((role, ((start, start + length),)))
        start += rows
    return arguments


@lru_cache(maxsize=2**15)
def _flat_span(piece: str) -> tuple[str, int, int]:
    """From the text after a '(': the role, the span's length, and the rows until the next one."""
    match = _FLAT_SPAN.fullmatch(piece)
    return (match[1], match[2].count("*"), piece.count(" ")) if match else ("", 0, 0)


def column_arguments(cells: Cells) -> Arguments:
    spans = read_spans(cells)
    previous_end = 0
    for _, start, end in spans:
        if start < previous_end:
            return _nested_arguments(spans)
        previous_end = end
    return {(role, tuple(pieces)) for role, pieces in join_pieces(spans)}


def _nested_arguments(spans: list[LabelledSpan]) -> Arguments:
    """What srl-eval.pl makes of spans inside spans.

    Of spans with the same ends only the innermost counts, and a span's children stand for its
    pieces. Its own ends must match as well, so they are added where the pieces do not show them.
    """
    innermost = {(start, end): label for label, start, end in spans}
    children: dict[Span, list[Span]] = {span: [] for span in innermost}
    around: list[Span] = []
    for span in innermost:
        while around and around[-1][1] <= span[0]:
            around.pop()
        if around:
            children[around[-1]].append(span)
        around.append(span)
    arguments = set()
    for role, (head, *rest) in join_pieces((label, *span) for span, label in innermost.items()):
        pieces = (children[head] or [head]) + rest
        ends = (head[0], (rest or [head])[-1][1])
        if ends != (pieces[0][0], pieces[-1][1]):
            pieces.insert(0, ends)
        arguments.add((role, tuple(pieces)))
    return arguments
