"""The one spelling of roles, CoNLL-2005's, whatever the corpus."""

import re
from functools import lru_cache

PREDICATE = "V"
SUPPORT = "Support"
_LONG = re.compile(r"((?:[CR]-)*)ARG(?:([0-9A])(?:-.*)?|(M(?:-.+)?))")
_SHORT = re.compile(r"((?:[CR]-)*)A([0-9A]|M(?:-.+)?)")


@lru_cache(maxsize=1024)
def short_role(label: str) -> str:
    """``ARG2-to`` is ``A2`` and ``R-ARGM-LOC`` is ``R-AM-LOC``. Other labels stay as they are."""
    match = _LONG.fullmatch(label)
    return f"{match[1]}A{match[2] or match[3]}" if match else label


@lru_cache(maxsize=1024)
def long_role(role: str) -> str:
    """The spelling of CoNLL-2012: ``ARG0``, ``R-ARGM-LOC``."""
    match = _SHORT.fullmatch(role)
    return f"{match[1]}ARG{match[2]}" if match else role
