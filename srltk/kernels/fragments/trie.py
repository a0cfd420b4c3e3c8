"""The SST kernel against fixed, weighted trees, as a trie of their fragments.

A node of the trie is a task as in `mining.py`: a fragment, with a row for each node at which it
is rooted and a column for each open slot. An input's node adds the coefficients of the task's rows,
and goes on to the subtask for the production that it has in each slot. A task that is small, or
that would not divide its rows enough, has no subtasks: the input meets each of its rows directly.
"""

from typing import Any, NamedTuple

import numpy as np

from srltk.kernels.base import NoExplicitForm
from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.nodes import Nodes, child_span
from srltk.kernels.fragments.mining import (
    Grammar,
    Others,
    Path,
    column_of,
    copy_children,
    delta,
    is_constant,
    own_deltas,
)
from srltk.kernels.numbering import Numbering, slot_of
from srltk.runtime.arrays import Floats, Ids, Ints
from srltk.runtime.compiled import add_row, compiled, helper

_FEWEST_ROWS = 4
_SLACK = 8.0  # an input's expected work may grow this much on the way down, for a fall later
_ENTRIES_PER_NODE = 96
_STEPS_PER_NODE = 200
_SETTLED = -1
_TASK = np.dtype(
    [
        ("base", np.int64),  # in the arena: the rows' roots, then a column for each slot
        ("rows", np.int32),
        ("slots", np.int32),
        ("total", np.int32),  # its row of `totals`, or -1 if it has no subtasks
        ("reach", np.int32),  # the room that it and its ancestors take on a stack
        ("slack", np.float64),
    ]
)
_Task = Any  # one of those records


class FragmentTrie(NamedTuple):
    """In a task with subtasks, a column that has one node in all rows is _SETTLED in its second."""

    grammar: Grammar
    tasks: np.ndarray
    edges: Numbering  # by task: the start of its parent's column, and its key, as one number
    arena: Ids
    coefficients: Floats  # by node: the sum over its occurrences
    totals: Floats
    reach: int

    @staticmethod
    def of(forest: Forest, decay: float, coefficients: Floats) -> "FragmentTrie":
        """`coefficients` has a row for each node, and the trie takes it over."""
        keys = np.where(forest.is_leaf, np.int32(-1), forest.productions)
        grammar = Grammar(forest.nodes, keys, own_deltas(forest, keys, decay, 1.0), decay)
        _push_down(forest.nodes, coefficients)
        roots = np.flatnonzero(~forest.is_leaf & coefficients.any(axis=1))
        room = _ENTRIES_PER_NODE * (len(roots) + 1) + len(forest.nodes.children)
        tasks, arena = np.empty(room // 4, _TASK), np.empty(room, np.int32)
        tasks[0], arena[: 2 * len(roots)] = (0, len(roots), 1, 0, 2, _SLACK), np.tile(roots, 2)
        edges, totals = np.empty(room // 4, np.int64), np.zeros((room // 16, coefficients.shape[1]))
        chains = _Chains(*np.zeros((3, len(forest)), np.int32))
        count, used, divided = _grow(grammar, coefficients, tasks, edges, arena, totals, chains)
        tasks, arena, totals = tasks[:count].copy(), arena[:used].copy(), totals[:divided].copy()
        edges_to, reach = Numbering.of(edges[:count])[0], int(tasks["reach"].max())
        return FragmentTrie(grammar, tasks, edges_to, arena, coefficients, totals, reach)

    def sums(self, own: Forest, forest: Forest, roots: Ints) -> Floats:
        """`own` is the forest that the trie was made of.

        Near-duplicates leave tasks of many rows undivided. If the inputs meet so many rows that
        mining both forests together would be quicker, it gives up.
        """
        twins, keys = own.find(forest)
        keys[~forest.below(roots)] = -1
        sums, reach = np.zeros((len(forest), self.totals.shape[1])), self.reach
        stack = _Stack(np.empty((reach, 3), np.int64), np.empty(reach), np.empty(reach, np.int32))
        budget = _STEPS_PER_NODE * (len(own) + len(forest))
        if not _sum(self, Others(forest.nodes, keys, twins), stack, Path.room(), budget, sums):
            raise NoExplicitForm
        return sums[roots]


class _Chains(NamedTuple):
    """The rows that have each key in the slot at hand. Between slots, heads and sizes are 0."""

    heads: Ids  # by key: the last such row, plus 1
    sizes: Ids
    links: Ids  # by row: the one before it, plus 1


class _Stack(NamedTuple):
    frames: Ints  # (depth, 3): a task, where its slots start, and the next one to follow
    weights: Floats
    slots: Ids  # the input's nodes there, or _SETTLED


@compiled
def _push_down(nodes: Nodes, coefficients: Floats) -> None:
    for node in range(len(coefficients) - 1, -1, -1):
        for child in nodes.children[child_span(nodes, node)]:
            add_row(coefficients, child, coefficients, node, 1.0)


@compiled
def _grow(
    g: Grammar,
    coefficients: Floats,
    tasks: np.ndarray,
    edges: Ints,
    arena: Ids,
    totals: Floats,
    chains: _Chains,
) -> tuple[int, int, int]:
    """Breadth first, so that running out of room only leaves the deepest tasks undivided.

    Task 0 has no fragment, and the roots in its slot. Give the tasks, entries and totals used.
    """
    heads, sizes, links = chains
    edges[0], count, used, divided, at = -1, 1, 2 * tasks[0].rows, 1, -1
    while at + 1 < count:
        at += 1
        task, work = tasks[at], 1.0
        if at:
            task.total = -1
            if task.rows < _FEWEST_ROWS or divided == len(totals):
                continue
            work, entries = _cost_of_dividing(g, task, arena, sizes)
            is_full = used + entries > len(arena) or count + task.rows * task.slots > len(tasks)
            if work > task.slack or is_full:
                continue
            task.total = divided
            divided += 1
            for root in arena[column_of(task, -1)]:
                add_row(totals, task.total, coefficients, root, 1.0)
            for slot in range(task.slots):
                if is_constant(arena[column_of(task, slot)]):
                    arena[column_of(task, slot).start + 1] = _SETTLED
        for slot in range(task.slots):
            if _is_settled(task, slot, arena):
                continue
            nodes = arena[column_of(task, slot)]
            for row in range(len(nodes)):
                key = g.keys[nodes[row]]
                if key >= 0:
                    links[row], heads[key], sizes[key] = heads[key], row + 1, sizes[key] + 1
            for node in nodes:
                key = g.keys[node]
                if key >= 0 and heads[key]:
                    sub, edges[count] = tasks[count], _edge(task, slot, key)
                    sub.base, sub.rows = used, sizes[key]
                    sub.slots = _copy_rows(g.nodes, task, slot, heads[key], links, sub, arena)
                    sub.reach = task.reach + sub.slots + 1
                    sub.slack = min(task.slack / work, _SLACK)
                    heads[key] = sizes[key] = 0
                    used += sub.rows * (sub.slots + 1)
                    count += 1
    return count, used, divided


@helper
def _cost_of_dividing(g: Grammar, task: _Task, arena: Ids, sizes: Ids) -> tuple[float, int]:
    """The share of the rows that one of them would meet in subtasks, and those tasks' room."""
    met = entries = 0
    for slot in range(task.slots):
        nodes = arena[column_of(task, slot)]
        if not is_constant(nodes):
            for node in nodes:
                if g.keys[node] >= 0:
                    met += 2 * sizes[g.keys[node]] + 1
                    sizes[g.keys[node]] += 1
                    entries += task.slots - slot + len(g.nodes.children[child_span(g.nodes, node)])
            for node in nodes:
                sizes[g.keys[node]] = 0
    return met / task.rows / task.rows, entries


@helper
def _is_settled(task: _Task, slot: int, arena: Ids) -> bool:
    return task.rows > 1 and arena[column_of(task, slot).start + 1] == _SETTLED


@helper
def _edge(task: _Task, slot: int, key: int) -> int:
    return column_of(task, slot).start << 31 | key


@helper
def _copy_rows(
    nodes: Nodes, task: _Task, slot: int, head: int, links: Ids, sub: _Task, arena: Ids
) -> int:
    """Give a subtask the later open slots of a chain of rows, then the children in this one."""
    slots = -1
    for source in range(-1, task.slots):
        if source < 0 or (source > slot and not _is_settled(task, source, arena)):
            row, old, new = head, arena[column_of(task, source)], arena[column_of(sub, slots)]
            for place in range(len(new)):
                new[place], row = old[row - 1], links[row - 1]
            slots += 1
    row, old = head, arena[column_of(task, slot)]
    for place in range(sub.rows):
        copy_children(nodes, old[row - 1], arena[column_of(sub, slots).start + place :], sub.rows)
        row = links[row - 1]
    return slots + len(nodes.children[child_span(nodes, old[head - 1])])


@compiled
def _sum(t: FragmentTrie, x: Others, s: _Stack, path: Path, budget: int, sums: Floats) -> bool:
    for node in range(len(sums)):
        if budget < 0:
            return False
        s.frames[0, 0] = s.frames[0, 1] = s.frames[0, 2] = top = 0
        s.weights[0], s.slots[0] = 1.0, node
        while top >= 0:
            at, start, slot = s.frames[top]
            task = t.tasks[at]
            if slot == task.slots:
                top -= 1
                continue
            s.frames[top, 2] += 1
            held = s.slots[start + slot]
            if held == _SETTLED or x.keys[held] < 0:
                continue
            at = t.edges.table[slot_of(t.edges, _edge(task, slot, x.keys[held]))] - 1
            if at < 0:
                continue
            end = first = start + task.slots
            for later in s.slots[start + slot + 1 : first]:
                s.slots[end] = later
                end += later != _SETTLED
            copy_children(x.nodes, held, s.slots[end:], 1)
            weight = s.weights[top] * t.grammar.decay
            weight = _enter(t, x, t.tasks[at], s.slots[first:], weight, path, sums, node)
            budget -= t.tasks[at].slots * (1 if t.tasks[at].total >= 0 else t.tasks[at].rows)
            if t.tasks[at].total >= 0:
                top += 1
                s.frames[top, 0], s.frames[top, 1], s.frames[top, 2] = at, first, 0
                s.weights[top] = weight
        for child in x.nodes.children[child_span(x.nodes, node)]:
            add_row(sums, node, sums, child, 1.0)
    return True


@helper
def _enter(
    t: FragmentTrie,
    x: Others,
    task: _Task,
    slots: Ids,
    weight: float,
    path: Path,
    sums: Floats,
    node: int,
) -> float:
    """Add all that needs no subtask, and give the weight with the settled slots in it."""
    is_divided, value = task.total >= 0, weight
    for row in range(1 if is_divided else task.rows):
        value = weight
        for slot in range(task.slots):
            if not is_divided or _is_settled(task, slot, t.arena):
                held = t.arena[column_of(task, slot).start + row]
                value *= 1 + delta(t.grammar, held, x, slots[slot], path)
                if is_divided:
                    slots[slot] = _SETTLED
        if is_divided:
            add_row(sums, node, t.totals, task.total, value)
        else:
            add_row(sums, node, t.coefficients, t.arena[task.base + row], value)
    return value
