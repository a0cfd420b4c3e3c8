"""What every display shows of a predicate: its spans, and how each compares with the gold."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from srltk.formats.records import Argument, Predicate
from srltk.scoring.counts import NO_ROLE, mistakes
from srltk.scoring.propositions import Extent, extent_of, record_arguments
from srltk.syntax.tree import Tree

# The drawing libraries recurse, and take more than linear time.
MAX_DRAWN_DEPTH = 100
MAX_DRAWN_WORDS = 400
_FAMILY = re.compile(r"(?:R-)?(A[0-2M]|A(?=[3-9A]))")


class Mark(NamedTuple):
    role: str
    family: str  # roles of one family share a colour: A0, A1, A2, A (the other core roles), AM, ""
    spans: Extent
    error: str | None  # "missed", "excess" or "wrong role"
    probability: float | None


def predicate_marks(predicate: Predicate) -> tuple[list[Mark] | None, list[Mark] | None]:
    """The gold arguments and the predicted ones; None for a side that the record lacks."""
    gold, answer = predicate.get("gold"), predicate.get("arguments")
    return (
        None if gold is None else marks(gold, answer, "missed"),
        None if answer is None else marks(answer, gold, "excess"),
    )


def marks(arguments: list[Argument], other: list[Argument] | None, unmatched: str) -> list[Mark]:
    """Arguments from left to right. Those at odds with the `other` side carry an error."""
    differences: Iterable[tuple[Extent, str, str]] = ()
    if other is not None:
        differences = mistakes(record_arguments(arguments), record_arguments(other))
    errors = {
        (role, extent): unmatched if other_role == NO_ROLE else "wrong role"
        for extent, role, other_role in differences
    }
    found = []
    for argument in arguments:
        role, extent = argument["role"], extent_of(argument["spans"])
        family = match[1] if (match := _FAMILY.match(role)) else ""
        error = errors.get((role, extent))
        found.append(Mark(role, family, extent, error, argument.get("probability")))
    return sorted(found, key=lambda mark: mark.spans)


def why_not_drawn(tree: Tree) -> str | None:
    if not tree.words:
        return "no tree: the parse failed"
    if len(tree.words) > MAX_DRAWN_WORDS:
        return f"the tree is not drawn: it has over {MAX_DRAWN_WORDS} words"
    if any(len(tree.ancestors(node)) > MAX_DRAWN_DEPTH for node in tree.tag_nodes):
        return f"the tree is not drawn: it is over {MAX_DRAWN_DEPTH} nodes deep"
    return None
