"""Mining the tree fragments that two or more nodes share, which makes the SST kernel linear.

Δ(m, n) counts common fragments. A fragment that one node alone has only tells that node from the
others, so all those make one private feature; and fragments that the same nodes have can be merged.
What is left is a few dozen features for each tree, and nothing is approximated.

A task is a fragment under construction: a weight, a row for each node at which it is rooted, and a
column for each open slot, holding the node found there. A slot with the same node c in every row
multiplies the weight by 1 + Δ(c, c). Any other slot starts a task for each production that several
rows have there. A task is itself the fragment that stops at all its slots.

Near-duplicate trees make that exponential, so a task of g rows may spend about g² entries, its
descendants' included. Past that they are all replaced by one dense g × g block of Δ products.
Finding that out at every level would be slow, so a task that looks like one is a block at once.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from srltk.kernels.base import NoExplicitForm
from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.nodes import Nodes, child_span, has_children
from srltk.runtime.arrays import Bytes, Floats, Ids, Ints, starts_of
from srltk.runtime.compiled import compiled, cut_to, helper, span
from srltk.runtime.errors import MAX_DEPTH
from srltk.runtime.threads import core_count, in_threads

SOURCE, TARGET, BOTH = 1, 2, 3
# Mining gives up, and kernel rows take over, where features would not be the smaller thing.
_MOST_ENTRIES, _MOST_ENTRIES_PER_NODE = 2**26, 256
_SAMPLES = 3
_TASK = np.dtype(
    [
        ("base", np.int64),  # in the arena: the rows' roots, then a column for each slot
        ("rows", np.int64),
        ("slots", np.int64),
        ("weight", np.float64),
        ("parent", np.int64),
        ("features_before", np.int64),  # or -1 until the task starts
        ("spent_before", np.int64),
    ]
)
_Task = Any  # one of those records


class Fragments(NamedTuple):
    """Δ(m, n) for m ≠ n is the sum of what the features that have both give them.

    Feature f has the nodes `members[starts[f]:starts[f + 1]]`. It gives each pair its weight or, if
    `block_starts[f + 1]` is above `block_starts[f]`, the pair's cell in that square of `blocks`.
    """

    starts: Ints
    members: Ids
    weights: Floats
    block_starts: Ints
    blocks: Floats


class Grammar(NamedTuple):
    nodes: Nodes
    keys: Ids
    own_deltas: Floats  # Δ(n, n)
    decay: float


class Others(NamedTuple):
    """The nodes of any forest, each with its key and its twin in a grammar, or -1."""

    nodes: Nodes
    keys: Ids
    twins: Ids


class Path(NamedTuple):
    """The stack of one Δ."""

    pairs: Ints  # (depth, 3): the two nodes and the next child
    products: Floats

    @staticmethod
    def room() -> "Path":
        return Path(np.empty((MAX_DEPTH + 2, 3), np.int64), np.empty(MAX_DEPTH + 2))


class _Work(NamedTuple):
    sides: Bytes  # a fragment matters if a SOURCE node and a TARGET node have it
    same: Others
    counting: Grammar  # in which Δ counts fragments, and a whole common subtree is one
    tasks: np.ndarray
    arena: Ids
    heads: Ids  # by key: the last row that has it in the slot at hand, plus 1; else 0
    links: Ids  # by row: the row before it with the same key, plus 1
    path: Path


def own_deltas(forest: Forest, keys: Ids, decay: float, sigma: float) -> Floats:
    """Δ(n, n) for every node."""
    deltas = np.empty(len(forest))
    _own_deltas(forest.nodes, keys, decay, sigma, deltas)
    return deltas


def no_fragments() -> Fragments:
    return _room_for(0)


def mine(forest: Forest, keys: Ids, deltas: Floats, sides: Bytes, decay: float) -> Fragments:
    """The shared fragments rooted at nodes whose side is not 0."""
    roots = np.flatnonzero((sides > 0) & (keys >= 0)).astype(np.int32)
    roots = roots[np.argsort(keys[roots].astype(np.int64) << 32 | roots)]
    groups = np.append(np.flatnonzero(np.diff(keys[roots], prepend=-1)), len(roots))
    grammar = Grammar(forest.nodes, keys, deltas, decay)
    allowed = _MOST_ENTRIES + _MOST_ENTRIES_PER_NODE * len(roots)
    shares = 4 * core_count() if len(roots) > 10_000 else 1
    cuts = np.searchsorted(groups, np.linspace(0, len(roots), shares + 1))
    pieces = [groups[first : last + 1] for first, last in pairwise(cuts)]
    mined = in_threads(lambda piece: _mine_groups(grammar, sides, roots, piece, allowed), pieces)
    return _joined([part for parts in mined for part in parts])


def _mine_groups(
    grammar: Grammar, sides: Bytes, roots: Ids, groups: Ints, allowed: int
) -> list[Fragments]:
    parts = [no_fragments()]
    room = 2**16 + 32 * int(groups[-1] - groups[0])
    while len(groups) > 1:
        work = _Work(
            sides,
            Others(grammar.nodes, grammar.keys, np.arange(len(sides), dtype=np.int32)),
            grammar._replace(own_deltas=np.ones(len(sides)), decay=1.0),
            np.empty(room // 8, _TASK),
            np.empty(room, np.int32),
            np.zeros(len(grammar.keys), np.int32),
            np.empty(len(roots), np.int32),
            Path.room(),
        )
        out = _room_for(room)
        done, count = _mine(grammar, roots, groups, work, out)
        lengths = (count + 1, out.starts[count], count, count + 1, out.block_starts[count])
        parts.append(Fragments(*cut_to(out, lengths)))
        groups = groups[done:]
        allowed -= len(parts[-1].members) + len(parts[-1].blocks)
        if len(groups) > 1 and room > allowed:
            raise NoExplicitForm
        room *= 4
    return parts


def _room_for(entries: int) -> Fragments:
    features = entries // 2
    return Fragments(
        np.zeros(features + 1, np.int64),
        np.empty(entries, np.int32),
        np.empty(features),
        np.zeros(features + 1, np.int64),
        np.empty(entries),
    )


def _joined(parts: list[Fragments]) -> Fragments:
    return Fragments(
        starts_of(np.concatenate([np.diff(part.starts) for part in parts])),
        np.concatenate([part.members for part in parts]),
        np.concatenate([part.weights for part in parts]),
        starts_of(np.concatenate([np.diff(part.block_starts) for part in parts])),
        np.concatenate([part.blocks for part in parts]),
    )


@compiled
def _own_deltas(nodes: Nodes, keys: Ids, decay: float, sigma: float, deltas: Floats) -> None:
    for node in range(len(deltas)):
        deltas[node] = decay if keys[node] >= 0 else 0.0
        for child in nodes.children[child_span(nodes, node)]:
            if has_children(nodes, child):
                deltas[node] *= sigma + deltas[child]


@compiled
def _mine(g: Grammar, roots: Ids, groups: Ints, work: _Work, out: Fragments) -> tuple[int, int]:
    """Mine production after production. Give how many fitted, and the number of features."""
    count = 0
    for group in range(len(groups) - 1):
        rows = roots[span(groups, group)]
        sides = 0
        for node in rows:
            sides |= work.sides[node]
        if len(rows) > 1 and sides == BOTH:
            new_count = _mine_production(g, rows, work, out, count)
            if new_count < 0:
                return group, count
            count = new_count
    return len(groups) - 1, count


@helper
def _mine_production(g: Grammar, roots: Ids, work: _Work, out: Fragments, count: int) -> int:
    """Depth first. A started task stays on the stack, under its subtasks, until they are done."""
    tasks, size, slots = (
        work.tasks,
        len(roots),
        len(g.nodes.children[child_span(g.nodes, roots[0])]),
    )
    if size * (slots + 1) > len(work.arena):
        return -1
    for row in range(size):
        work.arena[row] = roots[row]
        copy_children(g.nodes, roots[row], work.arena[size + row :], size)
    _set_task(tasks[0], 0, size, slots, g.decay, -1)
    top = spent = 0
    while top >= 0:
        task = tasks[top]
        if task.features_before >= 0:
            if spent - task.spent_before <= task.rows * task.rows:
                top -= 1
                continue
        elif top > 0 and spent - tasks[task.parent].spent_before > tasks[task.parent].rows ** 2:
            top = task.parent
            continue
        else:
            task.features_before, task.spent_before = count, spent
            _close_settled_slots(g, task, work.arena)
            if task.rows > 2 and not _would_overspend(task, work):
                top, spent = _expand(g, top, spent, work, out, count)
                if top < 0:
                    return -1
                count += 1
                continue
        count, spent = task.features_before + 1, task.spent_before + task.rows * (task.rows - 1)
        if not _emit_block(g, task, work, out, task.features_before):
            return -1
        top -= 1
    return count


@helper
def _would_overspend(task: _Task, work: _Work) -> bool:
    """Whether a few pairs of rows all share so many fragments that the budget will not last."""
    for at in range(min(_SAMPLES, task.rows - 1)):
        i = at * task.rows // (2 * _SAMPLES)
        if _product(work.counting, task, i, task.rows - 1 - at, work) <= 8 + task.rows / 16:
            return False
    return True


@helper
def _product(g: Grammar, task: _Task, i: int, j: int, work: _Work) -> float:
    value = 1.0
    for slot in range(task.slots):
        column = work.arena[column_of(task, slot)]
        value *= 1 + delta(g, column[i], work.same, column[j], work.path)
    return value


@helper
def _expand(
    g: Grammar, at: int, spent: int, work: _Work, out: Fragments, feature: int
) -> tuple[int, int]:
    """Emit task `at` and push its subtasks. Give the new top, or -1 if something is full."""
    task = work.tasks[at]
    if not _emit(task, work.arena, out, feature, 0):
        return -1, spent
    spent += task.rows
    top = at
    for slot in range(task.slots):
        column = work.arena[column_of(task, slot)]
        for row in range(task.rows):
            key = g.keys[column[row]]
            if key >= 0 and has_children(g.nodes, column[row]):
                work.links[row], work.heads[key] = work.heads[key], row + 1
        for node in column:
            key = g.keys[node]
            if key >= 0 and work.heads[key]:
                last, work.heads[key] = work.heads[key] - 1, 0
                if top >= 0:
                    top = _push(g, at, slot, last, top, work)
        if top < 0:
            break
    return top, spent


@helper
def _close_settled_slots(g: Grammar, task: _Task, arena: Ids) -> None:
    open_slots = 0
    for slot in range(task.slots):
        column = arena[column_of(task, slot)]
        if not is_constant(column):
            if open_slots < slot:
                kept = arena[column_of(task, open_slots)]
                for row in range(task.rows):
                    kept[row] = column[row]
            open_slots += 1
        elif has_children(g.nodes, column[0]):
            task.weight *= 1 + g.own_deltas[column[0]]
    task.slots = open_slots


@helper
def _push(g: Grammar, at: int, slot: int, last: int, top: int, work: _Work) -> int:
    """Start a subtask for the chain of rows that ends at `last`, if they share anything of use."""
    task, arena = work.tasks[at], work.arena
    size, sides, row = 0, 0, last
    while row >= 0:
        size += 1
        sides |= work.sides[arena[task.base + row]]
        row = work.links[row] - 1
    if size < 2 or sides != BOTH:
        return top
    column = arena[column_of(task, slot)]
    later = task.slots - slot - 1
    slots = later + len(g.nodes.children[child_span(g.nodes, column[last])])
    base = work.tasks[top].base + work.tasks[top].rows * (work.tasks[top].slots + 1)
    if top + 1 == len(work.tasks) or base + size * (slots + 1) > len(arena):
        return -1
    row = last
    for place in range(base + size - 1, base - 1, -1):
        arena[place] = arena[task.base + row]
        for other in range(1, later + 1):
            arena[place + other * size] = arena[task.base + (slot + 1 + other) * task.rows + row]
        copy_children(g.nodes, column[row], arena[place + (later + 1) * size :], size)
        row = work.links[row] - 1
    _set_task(work.tasks[top + 1], base, size, slots, task.weight * g.decay, at)
    return top + 1


@helper
def _set_task(task: _Task, base: int, rows: int, slots: int, weight: float, parent: int) -> None:
    task.base, task.rows, task.slots, task.weight = base, rows, slots, weight
    task.parent, task.features_before = parent, -1


@helper
def column_of(task: _Task, slot: int) -> slice:
    """Where a slot's nodes are in the arena. The roots are slot -1."""
    start = task.base + (slot + 1) * task.rows
    return slice(start, start + task.rows)


@helper
def is_constant(nodes: Ids) -> bool:
    row = 1
    while row < len(nodes) and nodes[row] == nodes[0]:
        row += 1
    return row == len(nodes)


@helper
def copy_children(nodes: Nodes, node: int, row: Ids, stride: int) -> None:
    children = nodes.children[child_span(nodes, node)]
    for slot in range(len(children)):
        row[slot * stride] = children[slot]


@helper
def _emit(task: _Task, arena: Ids, out: Fragments, feature: int, cells: int) -> bool:
    start = out.starts[feature]
    if start + task.rows > len(out.members) or out.block_starts[feature] + cells > len(out.blocks):
        return False
    for row in range(task.rows):
        out.members[start + row] = arena[task.base + row]
    out.starts[feature + 1], out.weights[feature] = start + task.rows, task.weight
    out.block_starts[feature + 1] = out.block_starts[feature] + cells
    return True


@helper
def _emit_block(g: Grammar, task: _Task, work: _Work, out: Fragments, feature: int) -> bool:
    """Two rows need no block: their one product is a weight, and private features do the rest."""
    size = task.rows
    if not _emit(task, work.arena, out, feature, size * size if size > 2 else 0):
        return False
    block = out.blocks[out.block_starts[feature] :]
    for i in range(size):
        for j in range(i + (size == 2), size):
            value = task.weight * _product(g, task, i, j, work)
            if size == 2:
                out.weights[feature] = value
            else:
                block[i * size + j] = block[j * size + i] = value
    return True


@helper
def delta(g: Grammar, m: int, x: Others, n: int, stack: Path) -> float:
    """Δ(m, n) for an n among the others, by the plain recursion."""
    path, products = stack
    depth = 0
    while True:
        if g.keys[m] != x.keys[n] or g.keys[m] < 0 or not has_children(g.nodes, m):
            value = 0.0
        elif m == x.twins[n]:
            value = g.own_deltas[m]
        else:
            path[depth, 0], path[depth, 1], path[depth, 2], products[depth] = m, n, 0, g.decay
            depth += 1
            value = 0.0
        while depth:
            products[depth - 1] *= 1 + value
            left, at = g.nodes.children[child_span(g.nodes, path[depth - 1, 0])], path[depth - 1, 2]
            if at < len(left):
                m, n = left[at], x.nodes.children[child_span(x.nodes, path[depth - 1, 1])][at]
                path[depth - 1, 2] += 1
                break
            depth -= 1
            value = products[depth]
        if depth == 0:
            return value
