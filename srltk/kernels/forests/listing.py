"""Fragments as text. A node whose children are left out is bare, as in ``(VP (V ran) (R))``."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from srltk.kernels.forests.forest import Forest


def fragment_text(forest: Forest, root: int, expands: Callable[[int], bool]) -> str:
    """`expands` is asked in pre-order, of each node below the root, whether its children are in."""
    parts: list[bytes] = []
    stack: list[int | bytes] = [root]
    while stack:
        node = stack.pop()
        if isinstance(node, bytes):
            parts.append(node)
            continue
        parts.append(b"%b(%b" % (b" " * bool(parts), forest.name(node)))
        stack.append(b")")
        children = forest.children(node).tolist() if node == root or expands(node) else []
        if len(children) == 1 and forest.is_leaf[children[0]]:
            expands(children[0])
            stack.append(b" " + forest.name(children[0]))
        else:
            stack += reversed(children)
    return b"".join(parts).decode(errors="backslashreplace")


def subtree_text(forest: Forest, root: int) -> str:
    return fragment_text(forest, root, lambda _: True)


def list_fragments(forest: Forest, root: int, whole_subtrees: bool, most: int) -> list[str]:
    """One for each place where it occurs, from the deepest nodes up: ST's if whole, else SST's."""
    nodes = [root]
    for node in nodes:
        nodes += forest.children(node).tolist()
    inner = [node for node in reversed(nodes) if not forest.is_leaf[node]]
    if whole_subtrees:
        return [subtree_text(forest, node) for node in inner[:most]]
    counts = [0] * len(forest)  # of the fragments at each node, or `most` if there are more
    for node in np.unique(inner).tolist():
        counts[node] = min(math.prod(1 + counts[child] for child in forest.children(node)), most)
    texts = (
        _numbered(forest, counts, node, rank) for node in inner for rank in range(counts[node])
    )
    return list(islice(texts, most))


def _numbered(forest: Forest, counts: list[int], root: int, rank: int) -> str:
    """A rank has a digit for each child: 0 to stop there, or 1 + the rank of a fragment of it."""

    def digits(node: int, rank: int) -> Iterator[int]:
        for child in forest.children(node)[::-1]:
            rank, digit = divmod(rank, 1 + counts[child])
            yield digit

    def expands(node: int) -> bool:
        if digit := pending.pop():
            pending.extend(digits(node, digit - 1))
        return digit > 0

    pending = list(digits(root, rank))
    return fragment_text(forest, root, expands)
