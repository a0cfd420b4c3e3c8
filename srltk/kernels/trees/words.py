"""The words of the smoothed partial tree kernel: which nodes they are, and their vectors.

A word is a node named ``LEX##word``, as in KeLP, or a leaf without such a prefix. An ending such
as ``::n`` is its kind, and words match only within a kind.
"""

from dataclasses import replace

import numpy as np

from srltk.formats.word_vectors import DEFAULT_VECTORS, WordVectors, load_word_vectors
from srltk.kernels.forests.forest import Forest
from srltk.kernels.settings import TreeSettings
from srltk.kernels.trees.matching import Rule
from srltk.runtime.arrays import Floats
from srltk.runtime.errors import InputError

_WORD, _TYPED, _KIND = "LEX##", "##", "::"


def pinned(settings: TreeSettings) -> TreeSettings:
    """For a model: the same settings, which will find the same vectors or refuse."""
    vectors = _vectors_for(settings)
    return replace(settings, word_vectors=vectors.source, word_vectors_digest=vectors.digest)


def smoothed(rule: Rule, forest: Forest, settings: TreeSettings) -> Rule:
    """The rule in which all the words of a kind have one key."""
    vectors, labels = _vectors_for(settings), forest.nodes.labels
    found = []
    for leaf in np.flatnonzero(forest.is_leaf).tolist():
        name = forest.name(leaf).decode(errors="replace")
        if (is_marked := name.startswith(_WORD)) or _TYPED not in name[1:-1]:
            word, _, kind = name.removeprefix(_WORD).rpartition(_KIND)
            found.append((kind, word, leaf, is_marked) if word else ("", kind, leaf, is_marked))
    found.sort()
    kinds = np.unique([kind for kind, *_ in found], return_inverse=True)[1]
    rows, marks = np.full(len(forest), -1, np.int32), np.zeros(len(forest), bool)
    table = np.empty((len(found), vectors.dimensions))
    for row, (_, word, leaf, is_marked) in enumerate(found):
        rows[leaf], marks[leaf], table[row] = row, is_marked, _direction(vectors, word)
    words = np.where(forest.is_leaf | marks[labels], rows[labels], np.int32(-1))
    keys = labels.copy()
    keys[words >= 0] = len(forest) + kinds[words[words >= 0]]
    return rule._replace(keys=keys, words=words, vectors=table * np.sqrt(settings.smoothing))


def _vectors_for(settings: TreeSettings) -> WordVectors:
    try:
        vectors = load_word_vectors(settings.word_vectors or DEFAULT_VECTORS)
    except InputError as error:
        if not settings.word_vectors_digest:
            raise
        raise InputError(f"the model needs its word vectors: {error}") from None
    if settings.word_vectors_digest not in ("", vectors.digest):
        raise InputError(f"{vectors.source}: not the word vectors that the model was trained with")
    return vectors


def _direction(vectors: WordVectors, word: str) -> Floats:
    for form in (word, word.lower(), word.capitalize()):
        vector = vectors.find(form)
        if length := np.linalg.norm(vector):
            return vector / length
    return vector
