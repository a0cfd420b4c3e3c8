"""Many trees as one DAG, with an integer for each distinct subtree.

Names are byte strings. Each name is interned as a leaf, and a node's label is the leaf with its
name. A node's number is higher than those of its children, so counting up is a bottom-up walk.
"""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from srltk.runtime.compiled import (
    Bytes,
    Flags,
    Floats,
    Ids,
    Ints,
    compiled,
    helper,
    mix,
    span,
    starts_of,
    top_bits,
)
from srltk.runtime.errors import MAX_CHILDREN, MAX_DEPTH, InputError

EMPTY = -1  # the root of an empty tree
_OPEN, _CLOSE, _SPACE = b"() "
_FAULTS = (
    "a tree must start with '('",
    "the tree lacks a closing ')'",
    "the tree has a ')' too many, or more text after its end",
    f"the tree is deeper than the limit of {MAX_DEPTH:,}",
    f"a node has more children than the limit of {MAX_CHILDREN:,}",
)
_NO_OPEN, _NO_CLOSE, _SURPLUS, _TOO_DEEP, _TOO_WIDE = range(-2, -2 - len(_FAULTS), -1)


class BadTree(InputError):
    def __init__(self, cause: str, position: int = 0) -> None:
        super().__init__(cause)
        self.position = position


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


class Forest:
    """It never changes: adding trees gives a new forest, in which the old numbers still hold."""

    def __init__(self, nodes: Nodes | None = None, longest: int = 1) -> None:
        ids, starts = np.empty(0, np.int32), np.zeros(1, np.int64)
        self.nodes = nodes or Nodes(ids, starts, ids, starts, np.empty(0, np.uint8), ids)
        self.longest = longest  # in bytes, so also a bound on the nodes of any one tree
        # Kernels keep values by node here for the forests that grow from this one, batch by batch.
        self.memo: dict[Hashable, Floats] = {}
        self.base_memo, self.base_size = self.memo, len(self)

    def __len__(self) -> int:
        return len(self.nodes.labels)

    def __reduce__(self) -> tuple[type, tuple[Nodes, int]]:
        """A copy leaves the caches behind."""
        return Forest, (self.nodes, self.longest)

    def plus(self, text: bytes, spans: Ints) -> tuple["Forest", Ints]:
        """Add the trees at these (start, end) positions of the text, and give their roots."""
        data = np.frombuffer(text, np.uint8)
        longest = int(np.max(spans[:, 1] - spans[:, 0], initial=self.longest))
        stack, marks = np.empty(longest, np.int32), np.empty(MAX_DEPTH + 1, np.int64)
        roots = np.empty(len(spans), np.int64)
        nodes, count, done = self.nodes, len(self), 0
        while done < len(spans):
            nodes = _with_room(nodes, count, max(count, len(text) // 64) + 4 * longest)
            table = _empty_table(len(nodes.labels))
            _fill_table(nodes, count, table)
            done, count = _intern(data, spans, done, roots, nodes, count, table, stack, marks)
            if count < 0:
                raise BadTree(_FAULTS[_NO_OPEN - count], done)
        return self._grown(nodes, count, longest), roots

    def plus_dag(self, dag: Dag) -> tuple["Forest", Ints]:
        """Add every node of the DAG, and give their numbers here."""
        room = max(len(dag.labels) + len(dag.name_starts), len(dag.children), len(dag.names) // 4)
        nodes = _with_room(self.nodes, len(self), room)
        table = _empty_table(len(self) + 2 * len(dag.labels))
        _fill_table(nodes, len(self), table)
        numbers, lengths = np.empty((2, len(dag.labels)), np.int64)
        leaves = np.full(len(dag.name_starts), -1, np.int32)
        stack = np.empty(1 + np.diff(dag.child_starts).max(initial=0), np.int32)
        if len(stack) - 1 > MAX_CHILDREN:
            raise BadTree(_FAULTS[_NO_OPEN - _TOO_WIDE])
        count = _intern_dag(dag, nodes, len(self), table, leaves, stack, numbers, lengths)
        return self._grown(nodes, count, int(lengths.max(initial=self.longest))), numbers

    def _grown(self, nodes: Nodes, count: int, longest: int) -> "Forest":
        grown = Forest(_with_room(nodes, count, 0), longest)
        grown.base_memo, grown.base_size = self.memo, len(self)
        return grown

    @property
    def dag(self) -> Dag:
        n = self.nodes
        return Dag(n.name_starts, n.names, n.labels, n.child_starts, n.children)

    @cached_property
    def is_leaf(self) -> Flags:
        return self.nodes.child_starts[1:] == self.nodes.child_starts[:-1]

    @property
    def productions(self) -> Ids:
        """For each node, the first one with the same label over the same child labels."""
        return self._productions_and_table[0]

    @cached_property
    def _productions_and_table(self) -> tuple[Ids, Ids]:
        productions, table = np.empty(len(self), np.int32), _empty_table(len(self))
        _find_productions(self.nodes, table, np.empty(self.longest, np.int32), productions)
        return productions, table

    @cached_property
    def _table(self) -> Ids:
        table = _empty_table(len(self))
        _fill_table(self.nodes, len(self), table)
        return table

    def find(self, other: "Forest") -> tuple[Ids, Ids]:
        """For the other's nodes, here: twins, and the productions of inner ones; or -1."""
        twins, productions = np.empty((2, len(other)), np.int32)
        tables = self._table, self._productions_and_table[1]
        parts = np.empty(other.longest, np.int32)
        _find(self.nodes, *tables, other.nodes, parts, twins, productions)
        return twins, productions

    def below(self, roots: Ints) -> Flags:
        """Which nodes are in these trees."""
        reached = np.zeros(len(self), bool)
        reached[roots] = True
        _spread_down(self.nodes, reached)
        return reached

    def name(self, node: int) -> bytes:
        label = self.nodes.labels[node]
        return self.nodes.names[slice(*self.nodes.name_starts[label : label + 2])].tobytes()

    def children(self, node: int) -> Ids:
        return self.nodes.children[slice(*self.nodes.child_starts[node : node + 2])]

    def named(self, name: bytes) -> Flags:
        """Which nodes have this name."""
        alike = np.flatnonzero(np.diff(self.nodes.name_starts) == len(name))
        return np.isin(
            self.nodes.labels, [leaf for leaf in alike.tolist() if self.name(leaf) == name]
        )

    def texts(self, roots: Ints, bracket_leaves: bool = False) -> list[bytes]:
        """Trees as SVM-light-TK writes them: ``(NP (D a)(N b))``, or ``(NP (D (a))(N (b)))``."""
        out = np.empty(3 * self.longest + 2**20, np.uint8)
        stack = np.empty(2 * self.longest, np.int64)
        texts: list[bytes] = []
        while len(texts) < len(roots):
            rest = roots[len(texts) :]
            end = _render(self.nodes, rest, bracket_leaves, 3 * self.longest, stack, out)
            texts += out[: end - 1].tobytes().split(b"\n")
        return texts


def _empty_table(entries: int) -> Ids:
    return np.full(2 << entries.bit_length(), -1, np.int32)


def _with_room(nodes: Nodes, count: int, room: int) -> Nodes:
    children, names = nodes.child_starts[count], nodes.name_starts[count]
    used = (count, count + 1, children, count + 1, names, count)
    arrays: tuple[np.ndarray, ...] = nodes
    grown = []
    for array, length, each in zip(arrays, used, (1, 1, 4, 1, 8, 1), strict=True):
        grown.append(np.empty(length + each * room, array.dtype))
        grown[-1][:length] = array[:length]
    return Nodes(*grown)


@compiled
def _intern(
    text: Bytes,
    spans: Ints,
    first: int,
    roots: Ints,
    nodes: Nodes,
    count: int,
    table: Ids,
    stack: Ids,
    marks: Ints,
) -> tuple[int, int]:
    """Give the number of trees done, and the number of nodes or a fault."""
    for tree in range(first, len(spans)):
        piece = text[spans[tree, 0] : spans[tree, 1]]
        if (
            count + 2 * len(piece) > len(nodes.labels)
            or nodes.child_starts[count] + len(piece) > len(nodes.children)
            or nodes.name_starts[count] + len(piece) > len(nodes.names)
        ):
            return tree, count
        roots[tree], count = _read_tree(piece, nodes, count, table, stack, marks)
        if roots[tree] < EMPTY:
            return tree, roots[tree]
    return len(spans), count


@compiled
def _intern_dag(
    dag: Dag,
    nodes: Nodes,
    count: int,
    table: Ids,
    leaves: Ids,
    stack: Ids,
    numbers: Ints,
    lengths: Ints,
) -> int:
    """Give the number of nodes. `lengths` gets each tree's length as text."""
    for node in range(len(numbers)):
        label = dag.labels[node]
        name = dag.names[span(dag.name_starts, label)]
        if leaves[label] < 0:
            leaves[label] = _intern_name(name, nodes, count, table)
            count += leaves[label] == count
        stack[0], top, length = leaves[label], 1, len(name) + 3
        for child in dag.children[span(dag.child_starts, node)]:
            stack[top] = numbers[child]
            top += 1
            length += lengths[child]
        numbers[node] = _intern_node(stack[:top], nodes, count, table) if top > 1 else stack[0]
        count += numbers[node] == count
        lengths[node] = length
    return count


@compiled
def _fill_table(nodes: Nodes, count: int, table: Ids) -> None:
    for node in range(count):
        slot = nodes.hashes[node] & (len(table) - 1)
        while table[slot] >= 0:
            slot = (slot + 1) & (len(table) - 1)
        table[slot] = node


@helper
def _read_tree(
    text: Bytes, nodes: Nodes, count: int, table: Ids, stack: Ids, marks: Ints
) -> tuple[int, int]:
    """`stack` has the label and the children so far of each open node; `marks` says where."""
    at = top = depth = 0
    while at < len(text):
        byte = text[at]
        if byte <= _SPACE:
            at += 1
            continue
        if depth == 0 and (top or byte != _OPEN):
            return (_SURPLUS if top else _NO_OPEN), count
        if byte == _CLOSE:
            depth -= 1
            if top - marks[depth] - 1 > MAX_CHILDREN:
                return _TOO_WIDE, count
            if top - marks[depth] > 1:
                node = _intern_node(stack[marks[depth] : top], nodes, count, table)
                count += node == count
                top = marks[depth] + 1
                stack[top - 1] = node
            at += 1
            continue
        is_label = byte == _OPEN
        if is_label:
            if depth > MAX_DEPTH:
                return _TOO_DEEP, count
            marks[depth] = top
            depth += 1
            at += 1
            while at < len(text) and text[at] <= _SPACE:
                at += 1
        end = _end_of_name(text, at, is_label)
        stack[top] = _intern_name(text[at:end], nodes, count, table)
        count += stack[top] == count
        top += 1
        at = end
    if depth:
        return _NO_CLOSE, count
    return (int(stack[0]) if top else EMPTY), count


@helper
def _end_of_name(text: Bytes, at: int, is_label: bool) -> int:
    """A label ends at a blank. A bare word runs to the next bracket, less trailing blanks."""
    end = at
    for byte in text[at:]:
        at += 1
        if byte > _CLOSE or _SPACE < byte < _OPEN:
            end = at
        elif is_label or byte >= _OPEN:
            break
    return end


@helper
def _intern_name(name: Bytes, nodes: Nodes, count: int, table: Ids) -> int:
    slot, code = _name_slot(name, nodes, table)
    if table[slot] < 0:
        table[slot], nodes.labels[count], nodes.hashes[count] = count, count, code
        _append(name, nodes.names, nodes.name_starts, count)
        nodes.child_starts[count + 1] = nodes.child_starts[count]
    return table[slot]


@helper
def _intern_node(parts: Ids, nodes: Nodes, count: int, table: Ids) -> int:
    """`parts` are a label and then the children."""
    slot, code = _node_slot(parts, nodes, table)
    if table[slot] < 0:
        table[slot], nodes.labels[count], nodes.hashes[count] = count, parts[0], code
        _append(parts[1:], nodes.children, nodes.child_starts, count)
        nodes.name_starts[count + 1] = nodes.name_starts[count]
    return table[slot]


@helper
def _name_slot(name: Bytes, nodes: Nodes, table: Ids) -> tuple[int, int]:
    """Where the name is in the table or would go, and its hash."""
    code = _hash(name)
    slot = code & (len(table) - 1)
    while table[slot] >= 0:
        node = table[slot]
        if nodes.hashes[node] == code and nodes.labels[node] == node:  # noqa: SIM102
            if _equal(name, nodes.names[span(nodes.name_starts, node)]):
                break
        slot = (slot + 1) & (len(table) - 1)
    return slot, code


@helper
def _node_slot(parts: Ids, nodes: Nodes, table: Ids) -> tuple[int, int]:
    code = _hash(parts)
    slot = code & (len(table) - 1)
    while table[slot] >= 0:
        node = table[slot]
        if nodes.hashes[node] == code and nodes.labels[node] == parts[0]:  # noqa: SIM102
            if _equal(parts[1:], nodes.children[child_span(nodes, node)]):
                break
        slot = (slot + 1) & (len(table) - 1)
    return slot, code


@helper
def _production_slot(labels: Ids, nodes: Nodes, table: Ids) -> int:
    slot = _hash(labels) & (len(table) - 1)
    while table[slot] >= 0:
        children = nodes.children[child_span(nodes, table[slot])]
        if nodes.labels[table[slot]] == labels[0] and len(children) == len(labels) - 1:
            at = 0
            while at < len(children) and nodes.labels[children[at]] == labels[at + 1]:
                at += 1
            if at == len(children):
                break
        slot = (slot + 1) & (len(table) - 1)
    return slot


@helper
def _hash(parts: Ids | Bytes) -> int:
    code = 1
    for part in parts:
        code = mix(code, part)
    return top_bits(code)


@helper
def _equal(first: Ids | Bytes, second: Ids | Bytes) -> bool:
    if len(first) != len(second):
        return False
    at = 0
    while at < len(first) and first[at] == second[at]:
        at += 1
    return at == len(first)


@helper
def _append(run: Ids | Bytes, store: Ids | Bytes, starts: Ints, count: int) -> None:
    for at in range(len(run)):
        store[starts[count] + at] = run[at]
    starts[count + 1] = starts[count] + len(run)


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
def _find_productions(nodes: Nodes, table: Ids, parts: Ids, productions: Ids) -> None:
    for node in range(len(productions)):
        slot = _production_slot(
            parts[: _list_parts(nodes, node, nodes.labels, parts)], nodes, table
        )
        if table[slot] < 0:
            table[slot] = node
        productions[node] = table[slot]


@compiled
def _find(
    nodes: Nodes, table: Ids, rules: Ids, other: Nodes, parts: Ids, twins: Ids, productions: Ids
) -> None:
    for node in range(len(twins)):
        if has_children(other, node):
            count = _list_parts(other, node, twins, parts)
            twins[node] = table[_node_slot(parts[:count], nodes, table)[0]]
            for at in range(_list_parts(other, node, other.labels, parts)):
                parts[at] = twins[parts[at]]
            productions[node] = rules[_production_slot(parts[:count], nodes, rules)]
        else:
            name = other.names[span(other.name_starts, node)]
            twins[node], productions[node] = table[_name_slot(name, nodes, table)[0]], -1


@helper
def _list_parts(nodes: Nodes, node: int, numbers: Ids, parts: Ids) -> int:
    """List the numbers that a node's label and children have, and give how many they are."""
    parts[0], count = numbers[nodes.labels[node]], 1
    for child in nodes.children[child_span(nodes, node)]:
        parts[count] = numbers[child]
        count += 1
    return count


@compiled
def _spread_down(nodes: Nodes, reached: Flags) -> None:
    for node in range(len(reached) - 1, -1, -1):
        if reached[node]:
            for child in nodes.children[child_span(nodes, node)]:
                reached[child] = True


@compiled
def _render(
    nodes: Nodes, roots: Ints, bracket_leaves: bool, room: int, stack: Ints, out: Bytes
) -> int:
    """Write a line for each tree that fits. On `stack`, -1 is a ')', and -2 - n a bare leaf n."""
    end = 0
    for root in roots:
        if end + room + 1 > len(out):
            break
        stack[0], top = root, int(root != EMPTY)
        while top:
            top -= 1
            node = stack[top]
            if node == -1:
                out[end] = _CLOSE
                end += 1
                continue
            if node >= 0:
                out[end], stack[top] = _OPEN, -1
                end += 1
                top += 1
            for byte in nodes.names[
                span(nodes.name_starts, nodes.labels[node if node >= 0 else -2 - node])
            ]:
                out[end] = byte
                end += 1
            if node >= 0 and has_children(nodes, node):
                out[end] = _SPACE
                end += 1
                children = nodes.children[child_span(nodes, node)]
                for child in children[::-1]:
                    is_bare = _is_bare(nodes, child, len(children) == 1 and not bracket_leaves)
                    stack[top] = -2 - child if is_bare else child
                    top += 1
        out[end] = 10
        end += 1
    return end


@helper
def _is_bare(nodes: Nodes, node: int, preferred: bool) -> bool:
    """In brackets, a leaf with a blank in it would read as a label over a word."""
    name = nodes.names[span(nodes.name_starts, nodes.labels[node])]
    if has_children(nodes, node) or len(name) == 0:
        return False
    for byte in name:
        preferred |= byte <= _SPACE
    return preferred
