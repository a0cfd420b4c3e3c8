"""The one spelling of roles, CoNLL-2005's, whatever the corpus."""

import re
from functools import cache, lru_cache

from srltk.runtime.messages import note

PREDICATE = "V"
SUPPORT = "Support"
CONTINUATION, REFERENCE = "C-", "R-"
# Of the roles that mean the same whatever the predicate.
MEANINGS = {
    "AM-ADJ": "description",
    "AM-ADV": "comment or condition",
    "AM-CAU": "cause",
    "AM-COM": "companion",
    "AM-CXN": "construction",
    "AM-DIR": "direction",
    "AM-DIS": "discourse marker",
    "AM-EXT": "extent",
    "AM-GOL": "goal",
    "AM-LOC": "place",
    "AM-LVB": "light verb",
    "AM-MNR": "manner",
    "AM-MOD": "modal",
    "AM-NEG": "negation",
    "AM-PNC": "purpose",
    "AM-PRD": "secondary predicate",
    "AM-PRP": "purpose",
    "AM-PRR": "what is done",
    "AM-REC": "reciprocal",
    "AM-TMP": "time",
    "Support": "support verb",
}
_NAMED = {PREDICATE: PREDICATE, SUPPORT.upper(): SUPPORT}
_ANY_SPELLING = re.compile(r"((?:[CR]-)*)A(?:RG)?(?:([0-9A])(?:-.*)?|(M(?:-.+)?))")
_NEAR_MISS = re.compile(r"(?:[BICR][-_])*(?:A(?:RG)?(?:[-_ ]?[0-9OIL]+|M[-_ ].*)|ARG[-_ ].*)")
_SHORT = re.compile(r"((?:[CR]-)*)A([0-9A]|M(?:-.+)?)")


@cache
def normal_role(label: str) -> str:
    """``ARG2-to`` and ``a2`` are ``A2``, and ``R-ARGM-LOC`` is ``R-AM-LOC``.

    Other labels stay as they are, with one warning for a likely slip such as ``AO``.
    """
    capitals = label.strip().upper()
    if match := _ANY_SPELLING.fullmatch(capitals):
        return f"{match[1]}A{match[2] or match[3]}"
    if _NEAR_MISS.fullmatch(capitals):
        note(f"{label!r} counts as a role of its own; is it a slip for one such as A0 or AM-TMP?")
    return _NAMED.get(capitals, label)


@lru_cache(maxsize=1024)
def long_role(role: str) -> str:
    """The spelling of CoNLL-2012: ``ARG0``, ``R-ARGM-LOC``."""
    match = _SHORT.fullmatch(role)
    return f"{match[1]}ARG{match[2]}" if match else role


def is_core(role: str) -> bool:
    """A0 to A5 and AA, whose meanings are the frame's."""
    return len(role) == 2 and role[0] == "A"


def head_role(role: str) -> str:
    """The role that ``C-A1`` continues or ``R-A1`` refers to. Any other is its own."""
    return role[2:] if role[:2] in (CONTINUATION, REFERENCE) else role
