"""The dependency parses that some sentences of a treebank have beside their trees."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from srltk.runtime.arrays import Ints
from srltk.syntax.column import Column
from srltk.syntax.treebank import NULL

Parse = tuple[list[int], list[str]]  # each word's head, which is itself at a root, and its label
_DOUBLINGS = 11  # enough for the longest sentence that is labelled


def parse_in(given: Any, length: int) -> Parse | None:
    """From a record's "dependencies". A user's own field of that name may mean anything."""
    heads, labels = map(given.get, ("heads", "labels")) if type(given) is dict else (None, None)
    if type(heads) is list is type(labels) and len(heads) == len(labels) == length:
        is_typed = {*map(type, heads)} == {int} and {*map(type, labels)} == {str}
        return (heads, labels) if is_typed and 0 <= min(heads) <= max(heads) < length else None
    return None


class Arcs(NamedTuple):
    """A row for each token of a treebank. Those of a sentence without a parse have the head -1."""

    heads: Ints
    labels: Column[str]
    depths: Ints

    @staticmethod
    def of(parses: Iterable[tuple[int, Parse]], size: int) -> "Arcs":
        """Each parse comes with its sentence's first token."""
        heads, labels = np.full(size, -1), [NULL] * size
        for first, (own_heads, own_labels) in parses:
            place = slice(first, first + len(own_heads))
            heads[place], labels[place] = own_heads, own_labels
            heads[place] += first
        depths, above = ((heads != np.arange(size)) & (heads >= 0)).astype(np.int64), heads
        for _ in range(_DOUBLINGS):
            depths, above = depths + depths[above], above[above]
        return Arcs(heads, Column.of(labels), depths)
