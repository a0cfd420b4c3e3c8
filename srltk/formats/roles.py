"""The one spelling of roles, CoNLL-2005's, whatever the corpus."""

import re
from functools import cache, lru_cache

from srltk.runtime.messages import note

PREDICATE = "V"
SUPPORT = "Support"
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
