"""Named sets of features, and the combined features of Jiang and Ng (2006, Tables 1 and 3)."""

import os
from pathlib import Path

from srltk.runtime.errors import InputError
from srltk.srl.features import constituent, dependency, predicate, relation  # noqa: F401  (they register)
from srltk.srl.features.registry import FEATURES, Feature, conjunction

# These describe the other arguments, so they are added while roles are assigned.
NEIGHBOUR_FEATURES = {"n1": "neighbouring argument", "n2": "neighbouring category"}

_COMBINED = {
    "b31": "b1&b3",
    "b32": "b1&b4",
    "b33": "b1&b5",
    "b34": "b1&b6",
    "a11": "a1&a2",
    "a12": "a1&a3",
    "a13": "a1&a5",
    "a14": "a3&a4",
    "a15": "a1&a6",
    "a16": "a1&a7",
}

# A set lists features, conjunctions such as b1&b3, and other sets.
SETS = {
    "b11": "b11FW b11LW b11FP b11LP",
    "b12": "b12L b12R",
    "b13": "b13LH b13LP b13RH b13RP",
    "b15": "b15H b15P",
    "b17": "b17H b17P",
    "basic": "b1 b2 b3 b4 b5 b6",
    "baseline": "basic b11 b12 b13 b14 b15 b16 b17 b18 b19 b20 b21 b31 b32 b33 b34",
    "additional": "a1 a2 a3 a4 a5 a6 a7 a11 a12 a13 a14 a15 a16 n1 n2",
    "nombank": "baseline additional",
    "baseline-identification": "basic b11FW b11LW b12L b13RH b13RP b14 b15H b18 b20 b32 b33 b34",
    "baseline-classification": """
        basic b11 b12 b13LH b13LP b13RP b14 b15 b16 b17P b20 b31 b32 b33 b34""",
    "identification": "baseline-identification a1 a5 a6 a11 a12 a14",
    "classification": "baseline-classification a1 a3 a6 a11 a14 a16 n1 n2",
    "standard": """
        basic b11 b17H b20 word head-tag governor voice compressed-path undirected-path distance
        syntactic-frame""",
    "common": """
        b1 b6 b12 head marker content-type before previous-word projected-path outline-path gap
        sisters-between subject-rank slot""",
    "verb-boundary": """
        common b3 b11FP b15H tag production length after next-marker complements controller
        top-controller frame""",
    "verb-role": """
        common b2 b11LW b14 first content ending word voice next-word complements class meaning-A0
        meaning-A2""",
    "noun-common": "common b2 b11LW content word next-word is-head a2 nomlex meaning-A0 meaning-A1",
    "noun-boundary": """
        noun-common b14 b15H first ending after dependents markers controller top-controller frame
        frame-slot content-class""",
    "noun-role": "noun-common b14 first ending content-stem top-controller class meaning-A2",
    "verb": "verb-boundary verb-role clause",
    "parsed-boundary": """
        verb-boundary first content tags-around auxiliary markers link predicate-relation
        relations""",
    "parsed-role": "verb-role relation predicate-relation relations",
    "parsed": "parsed-boundary parsed-role clause",
    "noun": "noun-boundary noun-role clause",
}


def feature_names(choice: str) -> list[str]:
    """Expand a list of sets and features, or a file of one such as select-features writes."""
    if choice not in (*SETS, *FEATURES, *_COMBINED) and os.path.isfile(choice):
        choice = Path(choice).read_text(encoding="utf-8-sig")
    names: list[str] = []
    for name in choice.replace(",", " ").split():
        if name in SETS:
            names += feature_names(SETS[name])
        elif name in NEIGHBOUR_FEATURES or feature(name):
            names.append(name)
    return list(dict.fromkeys(names))


def feature(name: str) -> Feature:
    parts = _COMBINED.get(name, name).split("&")
    if len(parts) > 1:
        return conjunction(*map(feature, parts))
    if name not in FEATURES:
        raise InputError(f"no feature, set or file is named {name!r}; see extract-features --list")
    return FEATURES[name]
