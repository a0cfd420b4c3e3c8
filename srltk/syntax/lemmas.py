"""Lemmas, from lemminflect's dictionary and its rules for unknown words."""

import sys
from collections.abc import Callable
from functools import cache, lru_cache

_PARTS_OF_SPEECH = {"verb": "VERB", "noun": "NOUN", "adjective": "ADJ"}
_CLITIC_VERBS = {"'s": "be", "'re": "be", "'m": "be", "'ve": "have", "'d": "have"}


def kind_of(tag: str) -> str:
    """The kind of predicate that a word with this tag would be."""
    return {"VB": "verb", "NN": "noun", "JJ": "adjective"}.get(tag[:2], "other")


@lru_cache(maxsize=2**16)
def lemmas_of(word: str, kind: str) -> tuple[str, ...]:
    """The possible lemmas, likeliest first."""
    word = word.lower()
    if kind == "verb" and word in _CLITIC_VERBS:
        return (_CLITIC_VERBS[word],)
    if kind not in _PARTS_OF_SPEECH:
        return (word,)
    return tuple(filter(None, _lemmatiser()(word, _PARTS_OF_SPEECH[kind]))) or (word,)


@cache
def _lemmatiser() -> Callable[[str, str], tuple[str, ...]]:
    """lemminflect imports spaCy if it can, which takes a second, for hooks that we do not use."""
    sys.meta_path.insert(0, _WithoutSpacy)
    try:
        from lemminflect import getLemma
    finally:
        sys.meta_path.remove(_WithoutSpacy)
    return getLemma


class _WithoutSpacy:
    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "spacy":
            raise ModuleNotFoundError(name)
