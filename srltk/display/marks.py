"""What every display shows of a predicate: its spans, and how each compares with the gold."""

import re
from typing import NamedTuple

from srltk.formats.readable import is_clutter
from srltk.formats.records import Argument, PredicateFields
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


def is_hidden(predicate: PredicateFields) -> bool:
    """Clutter, unless the gold shows an error in it."""
    sides = [
        record_arguments(predicate[side]) for side in ("gold", "arguments") if side in predicate
    ]
    return is_clutter(predicate) and sides[:1] == sides[-1:]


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
