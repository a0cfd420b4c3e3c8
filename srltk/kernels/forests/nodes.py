"""The arrays of a forest, and the walks over them that compiled code shares.

Names are byte strings. Each name is interned as a leaf, and a node's label is the leaf with its
name. A node's number is higher than those of its children, so counting up is a bottom-up walk.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from srltk.runtime.arrays import Bytes, Flags, Ids, Ints, starts_of
from srltk.runtime.compiled import compiled, helper, span

EMPTY = -1  # the root of an empty tree


class Nodes(NamedTuple):
    """Node n has `children[child_starts[n]:child_starts[n + 1]]`; a leaf has a name likewise."""

    labels: Ids
    child_starts: Ints
    children: Ids
    name_starts: Ints
    names: Bytes
    hashes: Ids


class Dag(NamedTuple):
    """Trees in arrays, with children before their parents. Equal subtrees may recur."""

    name_starts: Ints
    names: Bytes
    labels: Ids  # for each node, the number of its name
    child_starts: Ints
    children: Ids

    @staticmethod
    def of(names: Sequence[bytes], labels: Ints, child_starts: Ints, children: Ints) -> "Dag":
        starts, text = end_to_end(names)
        return Dag(
            starts,
            np.frombuffer(text, np.uint8).copy(),
            labels.astype(np.int32),
            child_starts.astype(np.int64),
            children.astype(np.int32),
        )


def end_to_end(texts: Sequence[bytes]) -> tuple[Ints, bytes]:
    """A line break becomes a blank, because trees are stored and written a line each."""
    starts = starts_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    return starts, b"".join(texts).replace(b"\n", b" ").replace(b"\r", b" ")


def with_room(nodes: Nodes, count: int, room: int) -> Nodes:
    """A copy of the first nodes, with room for more, at 4 children and 8 bytes of name each."""
    children, names = nodes.child_starts[count], nodes.name_starts[count]
    used = (count, count + 1, children, count + 1, names, count)
    arrays: tuple[np.ndarray, ...] = nodes
    grown = []
    for array, length, each in zip(arrays, used, (1, 1, 4, 1, 8, 1), strict=True):
        grown.append(np.empty(length + each * room, array.dtype))
        grown[-1][:length] = array[:length]
    return Nodes(*grown)


@helper
def child_span(nodes: Nodes, node: int) -> slice:
    return span(nodes.child_starts, node)


@helper
def has_children(nodes: Nodes, node: int) -> bool:
    return nodes.labels[node] != node


@helper
def list_tree(nodes: Nodes, root: int, queue: Ids) -> int:
    """List every occurrence of a node in a tree, parents first, and give their number."""
    queue[0] = root
    at, end = 0, 1
    while at < end:
        for child in nodes.children[child_span(nodes, queue[at])]:
            queue[end] = child
            end += 1
        at += 1
    return end


@compiled
def spread_down(nodes: Nodes, reached: Flags) -> None:
    for node in range(len(reached) - 1, -1, -1):
        if reached[node]:
            for child in nodes.children[child_span(nodes, node)]:
                reached[child] = True
