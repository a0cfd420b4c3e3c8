"""Dependencies made ready for the treebank's phrases, and the tagger's usual slips mended."""

import re
from collections.abc import Callable

from srltk.syntax.tree import unescape
from srltk.text.dependencies import RUN_ON, SUBJECTS, Dependencies
from srltk.text.spelling import CODE, EMOJI

_COMPLEMENTS = frozenset({"dobj", "attr", "acomp", "xcomp", "ccomp", "oprd"})
_REPORTING = re.compile(r"say|said|tell|told|ask|add|note|writ|wrote|explain")
_CLAUSE_ADVERBS = frozenset(
    """actually almost already also always basically certainly clearly definitely even just never
    now obviously often probably simply sometimes still usually""".split()  # noqa: SIM905
)
_BRACKET_TAGS = {
    **dict.fromkeys(["-LRB-", "-LSB-", "-LCB-", "[", "{"], "-LRB-"),
    **dict.fromkeys(["-RRB-", "-RSB-", "-RCB-", "]", "}"], "-RRB-"),
}


def repaired(sentence: Dependencies) -> Dependencies:
    words, tags, heads, labels = sentence
    tags = [
        tag if word.isalpha() else _tag_of_symbols(word, tag)
        for word, tag in zip(words, tags, strict=True)
    ]
    sentence = Dependencies(words, tags, [*heads], [*labels])
    below = sentence.dependents()
    _command(sentence, below)
    for word, label in enumerate(labels):
        if label in _REPAIRS and heads[word] >= 0:
            _REPAIRS[label](sentence, below, word)
    return sentence


def _tag_of_symbols(word: str, tag: str) -> str:
    if len(word) > 2 and tag not in ("NNP", "ADD") and CODE.fullmatch(unescape(word)):
        return "NN"
    return "NFP" if tag == "_SP" or EMOJI.match(word) else _BRACKET_TAGS.get(word, tag)


def _command(sentence: Dependencies, below: list[list[int]]) -> None:
    """The first word of "Slice the onions" is often taken for a name."""
    words, tags, heads, labels = sentence
    if heads[0] < 0 and tags[0] in ("NN", "NNP") and words[0].isalpha() and below[0]:
        noun = below[0][0]
        if tags[1] in ("DT", "PRP$") and heads[1] == noun and tags[noun] in ("NN", "NNS"):
            tags[0], labels[noun] = "VB", "dobj"


def _conjunct(sentence: Dependencies, below: list[list[int]], word: int) -> None:
    _, tags, heads, labels = sentence
    head = heads[word]
    # In "a, b and c" each conjunct hangs from the one before. Hang them all from the first,
    # unless this one shares the subject of the one before.
    subjects = {heads[other] for other in below[word] + below[head] if labels[other] in SUBJECTS}
    if labels[head] == "conj" and 0 <= heads[head] < head < word and subjects != {head}:
        for other in below[head]:
            if other == word or (labels[other] == "cc" and head < other < word):
                heads[other] = heads[head]
    # In "buy and sell [shares]" what follows the second verb serves both.
    if tags[head:word] == [tags[word], "CC"] and tags[word].startswith("VB"):
        for other in below[word]:
            if other > word and labels[other] in ("dobj", "prep", "agent", "npadvmod"):
                heads[other] = heads[word]


def _clause(sentence: Dependencies, below: list[list[int]], word: int) -> None:
    """spaCy makes "[It was late], we took a cab" a complement, like "[It was late], we said"."""
    words, tags, heads, labels = sentence
    head, label = heads[word], labels[word]
    if not tags[word][:2] == tags[head][:2] == "VB":
        return
    marks = [other for other in below[word] if labels[other] == "mark"]
    if label == "advcl" and word > head and [words[mark] for mark in marks] == ["so"]:
        labels[word], labels[marks[0]], tags[marks[0]] = RUN_ON, "advmod", "RB"
    if marks or label == "advcl" or _REPORTING.match(words[head].lower()):
        return
    is_complete = any(labels[o] in _COMPLEMENTS for o in below[head] if head < o != word)
    if word < head:
        between = tags[word:head]
        runs_on = label != "parataxis" and "''" not in between and (is_complete or ":" in between)
    else:
        start = word
        while below[start] and below[start][0] < start:
            start = below[start][0]
        is_set_off = tags[start - 1] in (",", ":", ".", "NFP")
        runs_on = label == "dep" or (is_set_off and (is_complete or label == "parataxis"))
    if runs_on:
        labels[word] = RUN_ON


def _adverb(sentence: Dependencies, below: list[list[int]], word: int) -> None:
    """In "is [just] too good" the adverb belongs to the verb."""
    words, _, heads, labels = sentence
    head = heads[word]
    opens_complement = labels[head] in ("acomp", "attr") and head > word == below[head][0]
    if opens_complement and words[word].lower() in _CLAUSE_ADVERBS:
        heads[word] = heads[head]


_REPAIRS: dict[str, Callable[[Dependencies, list[list[int]], int], None]] = {
    "conj": _conjunct,
    "advmod": _adverb,
    **dict.fromkeys(["ccomp", "advcl", "dep", "parataxis"], _clause),
}
