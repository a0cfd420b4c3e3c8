"""Hash tables that give each distinct name, subtree and production one number."""

import numpy as np

from srltk.kernels.forests.nodes import Dag, Nodes, child_span, has_children
from srltk.runtime.arrays import Bytes, Ids, Ints
from srltk.runtime.compiled import compiled, helper, mix, span, top_bits


def empty_table(entries: int) -> Ids:
    return np.full(2 << entries.bit_length(), -1, np.int32)


@compiled
def fill_table(nodes: Nodes, count: int, table: Ids) -> None:
    for node in range(count):
        slot = nodes.hashes[node] & (len(table) - 1)
        while table[slot] >= 0:
            slot = (slot + 1) & (len(table) - 1)
        table[slot] = node


@compiled
def intern_dag(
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
            leaves[label] = intern_name(name, nodes, count, table)
            count += leaves[label] == count
        stack[0], top, length = leaves[label], 1, len(name) + 3
        for child in dag.children[span(dag.child_starts, node)]:
            stack[top] = numbers[child]
            top += 1
            length += lengths[child]
        numbers[node] = intern_node(stack[:top], nodes, count, table) if top > 1 else stack[0]
        count += numbers[node] == count
        lengths[node] = length
    return count


@helper
def intern_name(name: Bytes, nodes: Nodes, count: int, table: Ids) -> int:
    slot, code = _name_slot(name, nodes, table)
    if table[slot] < 0:
        table[slot], nodes.labels[count], nodes.hashes[count] = count, count, code
        _append(name, nodes.names, nodes.name_starts, count)
        nodes.child_starts[count + 1] = nodes.child_starts[count]
    return table[slot]


@helper
def intern_node(parts: Ids, nodes: Nodes, count: int, table: Ids) -> int:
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


@compiled
def find_productions(nodes: Nodes, table: Ids, parts: Ids, productions: Ids) -> None:
    for node in range(len(productions)):
        slot = _production_slot(
            parts[: _list_parts(nodes, node, nodes.labels, parts)], nodes, table
        )
        if table[slot] < 0:
            table[slot] = node
        productions[node] = table[slot]


@compiled
def find(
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
