"""What every display shows of a predicate: its spans, and how each compares with the gold."""

import re
from typing import NamedTuple

from srltk.formats.records import Argument, Predicate
from srltk.formats.writing import Writing
from srltk.scoring.counts import NO_ROLE, ROLES_APART, mistakes
from srltk.scoring.propositions import Extent, extent_of, record_arguments
from srltk.syntax.tree import Tree

# Beyond these no drawing can be read. NLTK's also recurses, and takes more than linear time.
MAX_DRAWN_DEPTH = 100
MAX_DRAWN_WORDS = 400
_FAMILY = re.compile(r"(?:R-)?(A[0-2M]|A(?=[3-9A]))")


class Mark(NamedTuple):
    role: str
    family: str  # roles of one family share a colour: A0, A1, A2, A (the other core roles), AM, ""
    spans: Extent
    text: str
    meaning: str | None
    probability: float | None
    error: str | None  # the scorer's two kinds: "missed" in the gold, "excess" in an answer
    mislabelled: bool  # an error whose words the other side marks too, with another role


def is_clutter(predicate: Predicate) -> bool:
    """An auxiliary, or a predicate known to have no arguments, unless the gold shows an error."""
    sides = [
        record_arguments(predicate[side]) for side in ("gold", "arguments") if side in predicate
    ]
    if any(side != sides[0] for side in sides):
        return False
    return bool(predicate.get("auxiliary")) or set() in sides


def own_spans(predicate: Predicate, *, gold: bool) -> Extent:
    """The predicate's own words, in the gold or in the answer."""
    token = predicate["token"]
    spans = predicate.get("gold_predicate_spans" if gold else "spans")
    return extent_of(spans or [[token, token + 1]])


def marks(
    arguments: list[Argument], other: list[Argument] | None, error: str, writing: Writing
) -> list[Mark]:
    """Arguments from left to right. Those at odds with the `other` side carry the `error`."""
    own = record_arguments(arguments)
    differences = mistakes(own, own if other is None else record_arguments(other))
    errors = {
        (role, extent): other_role != NO_ROLE and ROLES_APART.isdisjoint((role, other_role))
        for extent, role, other_role in differences
    }
    found = {}  # as in scoring, an argument that is listed twice counts once
    for argument in arguments:
        role, extent = key = argument["role"], extent_of(argument["spans"])
        found[key] = Mark(
            role=role,
            family=match[1] if (match := _FAMILY.match(role)) else "",
            spans=extent,
            text=writing.phrase(extent),
            meaning=argument.get("meaning"),
            probability=argument.get("probability"),
            error=error if key in errors else None,
            mislabelled=errors.get(key, False),
        )
    return sorted(found.values(), key=lambda mark: mark.spans)


def why_not_drawn(tree: Tree) -> str | None:
    if len(tree.words) > MAX_DRAWN_WORDS:
        return f"the tree is not drawn: it has over {MAX_DRAWN_WORDS} words"
    if any(len(tree.ancestors(node)) > MAX_DRAWN_DEPTH for node in tree.tag_nodes):
        return f"the tree is not drawn: it is over {MAX_DRAWN_DEPTH} nodes deep"
    return None
