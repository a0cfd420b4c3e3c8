"""The Penn Treebank's labels, and what treebanks and parsers add to them."""

import re
from functools import lru_cache

TRACE = "-NONE-"
NOT_WORDS = (TRACE, "ID")  # historical treebanks end each tree with its id
UNKNOWN_TAG = "XX"
WRAPPERS = frozenset({"", "ROOT", "TOP", "S1"})
# With the additions of OntoNotes and the English Web Treebank.
PENN_TAGS = frozenset(
    """CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH
    VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB # $ . , : `` '' -LRB- -RRB- -LCB- -RCB- -LSB- -RSB-
    ADD AFX GW HYPH NFP XX _SP""".split()  # noqa: SIM905
)
_BINARISED = re.compile(r"@.|.+\|<")
_PARENT = re.compile(r"(?<=.)\^.+")
_CHAIN_LINK = re.compile(r"\+|::")
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=|].+")
_AUXILIARY_TAGS = {
    word: tag
    for tag, words in {
        "VB": "be",
        "VBD": "was were had did 'd",
        "VBG": "being having doing",
        "VBN": "been done",
        "VBZ": "is has does 's",
    }.items()
    for word in words.split()
}


@lru_cache(maxsize=4096)
def phrase_labels(label: str) -> tuple[str, ...]:
    """The phrases that a node stands for, outermost first: none if binarising added it."""
    if _BINARISED.match(label):
        return ()
    chain = (_FUNCTION_TAGS.sub("", link) for link in _CHAIN_LINK.split(_PARENT.sub("", label)))
    return tuple("TOP" if link in WRAPPERS else link for link in chain)


def tag_labels(label: str, word: str) -> tuple[str, ...]:
    """A word's tag, after any phrases that were collapsed into it, as in ``NP+PRP``."""
    if label in PENN_TAGS:
        return (label,)
    *phrases, tag = _CHAIN_LINK.split(_PARENT.sub("", label))
    if tag in ("AUX", "AUXG"):
        tag = _AUXILIARY_TAGS.get(word.lower(), "VBP")
    if tag not in PENN_TAGS:
        return (label,)
    return *(link for phrase in phrases for link in phrase_labels(phrase)), tag


@lru_cache(maxsize=4096)
def is_plain(label: str) -> bool:
    """Does cleaning leave this label alone, wherever it stands?"""
    if label in PENN_TAGS:
        return True
    return label not in (*NOT_WORDS, "AUX", "AUXG") and phrase_labels(label) == (label,)
