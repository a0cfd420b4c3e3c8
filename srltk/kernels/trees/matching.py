"""Tree kernels by dynamic programming: one tree against any part of the DAG.

K(a, b) = Σ Δ(m, n) over the nodes m of a and n of b, and Δ is 0 unless m and n have the same key.

- Productions (Collins and Duffy 2002; Moschitti 2006a): Δ = λ·Π(σ + Δ of the k-th children).
- Subsequences (Moschitti 2006b): Δ = μ·(λ² + Σ λ^gaps·ΠΔ over pairs of child subsequences). As in
  SVM-light-TK, only skipped children are charged for, not the whole span. The smoothed kernel
  (Croce, Moschitti and Basili 2011) gives words of one kind one key, and multiplies their Δ by σ.
- Strings: that sum alone, for the two roots, with Δ = 1 for children of equal names.

Values that would overflow are computed by the same code on their logarithms: `logs` is then True,
and otherwise None, which Numba compiles away.
"""

from typing import NamedTuple

import numpy as np

from srltk.kernels.forests.forest import Forest
from srltk.kernels.forests.nodes import Nodes, child_span, has_children, list_tree
from srltk.runtime.arrays import Flags, Floats, Ids, Ints
from srltk.runtime.compiled import compiled, helper

PRODUCTIONS, SUBSEQUENCES, STRINGS = range(3)
LEAST_SIMILARITY = 0.01  # below which two words do not match
Logs = bool | None


class Rule(NamedTuple):
    family: int
    keys: Ids  # -1 for a node that matches nothing
    counted: Flags  # whether a node is in the outer sum
    decay: float  # λ
    mu: float
    sigma: float
    mismatch: float  # the factor for children with different keys; σ in the papers
    longest: int  # of a child subsequence, or 0 for no limit
    single_nodes: bool  # whether fragments of one node count, under SUBSEQUENCES
    single: float  # Δ of such a fragment: μλ²
    leaf: float  # the same if either node is a leaf, with the terminal factor
    words: Ids  # the row of a node's vector, or -1; rows rise with keys
    vectors: Floats  # their products are the σ of different words; 0 for an unknown word


class _Scratch(NamedTuple):
    """Indexed by node or key. Δ(m, n) is `deltas[offsets[n] + ranks[m]]`."""

    heads: Ids  # the left tree's last node with a key, plus 1; 0 between trees
    links: Ids  # the node before it with that key, plus 1
    ranks: Ids  # a left node's place among those with its key
    counts: Ids  # how often it occurs in the left tree; 0 between trees
    seen: Flags  # False between trees
    offsets: Ints
    totals: Floats  # K(left tree, subtree at n)
    left: Ids
    right: Ids
    rows: Floats  # for the subsequence sums
    deltas: Floats


def match_pairs(forest: Forest, rule: Rule, left: Ints, right: Ints, logs: Logs) -> Floats:
    """K(left[i], right[i]) for each i."""
    out = np.empty(len(left))
    scratch, done = _scratch(forest, rule), 0
    while (done := _pairs(forest.nodes, rule, left, right, done, scratch, out, logs)) < len(left):
        scratch = scratch._replace(deltas=np.empty(4 * len(scratch.deltas)))
    return out


def match_rows(
    forest: Forest, rule: Rule, left: Ints, right: Ints, under_right: Ids, logs: Logs
) -> Floats:
    """K(left[i], right[j]). `under_right` lists the right trees' nodes in rising order."""
    out = np.empty((len(left), len(right)))
    scratch, done = _scratch(forest, rule), 0
    given = forest.nodes, rule, left, right, under_right
    while (done := _rows(*given, done, scratch, out, logs)) < len(left):
        scratch = scratch._replace(deltas=np.empty(4 * len(scratch.deltas)))
    return out


def _scratch(forest: Forest, rule: Rule) -> _Scratch:
    size, longest = len(forest), forest.longest
    return _Scratch(
        np.zeros(2 * size, np.int32),  # the keys of words follow those of nodes
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.zeros(size, np.int32),
        np.zeros(size, bool),
        np.empty(size, np.int64),
        np.empty(size),
        np.empty(longest, np.int32),
        np.empty(longest, np.int32),
        np.empty((longest + 2) * max(rule.longest, 1)),
        np.empty(4 * size),
    )


@compiled
def _pairs(
    nodes: Nodes,
    rule: Rule,
    left: Ints,
    right: Ints,
    first: int,
    s: _Scratch,
    out: Floats,
    logs: Logs,
) -> int:
    for at in range(first, len(left)):
        if rule.family == STRINGS:
            out[at] = _subsequences(nodes, rule, left[at], right[at], s, logs)
            continue
        count = 0
        for node in s.left[: list_tree(nodes, right[at], s.left)][::-1]:
            if not s.seen[node]:
                s.seen[node], s.right[count] = True, node
                count += 1
        for node in s.right[:count]:
            s.seen[node] = False
        if not _match(nodes, rule, left[at], s.right[:count], s, logs):
            return at
        out[at] = s.totals[right[at]]
    return len(left)


@compiled
def _rows(
    nodes: Nodes,
    rule: Rule,
    left: Ints,
    right: Ints,
    under_right: Ids,
    first: int,
    s: _Scratch,
    out: Floats,
    logs: Logs,
) -> int:
    for row in range(first, len(left)):
        if rule.family == STRINGS:
            for column in range(len(right)):
                out[row, column] = _subsequences(nodes, rule, left[row], right[column], s, logs)
            continue
        if not _match(nodes, rule, left[row], under_right, s, logs):
            return row
        for column in range(len(right)):
            out[row, column] = s.totals[right[column]]
    return len(left)


@helper
def _match(nodes: Nodes, rule: Rule, root: int, right: Ids, s: _Scratch, logs: Logs) -> bool:
    """Fill `totals` for the right nodes, children first. False if `deltas` is too small."""
    left = s.left[: list_tree(nodes, root, s.left)]
    for m in left:
        key = rule.keys[m]
        if key >= 0:
            if s.counts[m] == 0:
                s.links[m] = s.heads[key]
                s.ranks[m] = s.ranks[s.heads[key] - 1] + 1 if s.heads[key] else 0
                s.heads[key] = m + 1
            s.counts[m] += 1
    used, fits = 0, True
    for n in right:
        total = _lift(0.0, logs)
        if rule.keys[n] >= 0 and s.heads[rule.keys[n]]:
            m = s.heads[rule.keys[n]] - 1
            s.offsets[n] = used
            used += s.ranks[m] + 1
            if used > len(s.deltas):
                fits = False
                break
            while m >= 0:
                delta, share = _delta(nodes, rule, m, n, s, logs)
                s.deltas[s.offsets[n] + s.ranks[m]] = delta
                total = _plus(total, _times(_lift(float(s.counts[m]), logs), share, logs), logs)
                m = s.links[m] - 1
            if not rule.counted[n]:
                total = _lift(0.0, logs)
        for child in nodes.children[child_span(nodes, n)]:
            total = _plus(total, s.totals[child], logs)
        s.totals[n] = total
    for m in left:
        if rule.keys[m] >= 0:
            s.heads[rule.keys[m]] = s.counts[m] = 0
    return fits


@helper
def _delta(
    nodes: Nodes, rule: Rule, m: int, n: int, s: _Scratch, logs: Logs
) -> tuple[float, float]:
    """Δ(m, n), and the part of it that goes into K."""
    if rule.family == SUBSEQUENCES:
        larger = _times(_lift(rule.mu, logs), _subsequences(nodes, rule, m, n, s, logs), logs)
        single = rule.single if has_children(nodes, m) and has_children(nodes, n) else rule.leaf
        delta = _plus(_lift(single, logs), larger, logs)
        if rule.words[m] != rule.words[n]:
            delta = _times(delta, _lift(_similarity(rule, m, n), logs), logs)
        return delta, delta if rule.single_nodes else larger
    delta = _lift(rule.decay, logs)
    left, right = nodes.children[child_span(nodes, m)], nodes.children[child_span(nodes, n)]
    for at in range(len(left)):
        a, b = left[at], right[at]
        if has_children(nodes, a) and has_children(nodes, b):
            factor = _lift(rule.mismatch, logs)
            if rule.keys[a] == rule.keys[b] and rule.keys[a] >= 0:
                factor = _plus(_lift(rule.sigma, logs), s.deltas[s.offsets[b] + s.ranks[a]], logs)
            delta = _times(delta, factor, logs)
    return delta, delta


@helper
def _similarity(rule: Rule, m: int, n: int) -> float:
    first, second, product = rule.vectors[rule.words[m]], rule.vectors[rule.words[n]], 0.0
    for at in range(len(first)):
        product += first[at] * second[at]
    return product if product >= LEAST_SIMILARITY else 0.0


@helper
def _child_delta(rule: Rule, a: int, b: int, s: _Scratch, logs: Logs) -> float:
    if rule.family == STRINGS:
        return _lift(1.0, logs)
    return s.deltas[s.offsets[b] + s.ranks[a]]


@helper
def _subsequences(nodes: Nodes, rule: Rule, m: int, n: int, s: _Scratch, logs: Logs) -> float:
    """Σ λ^gaps·ΠΔ.

    `ending` sums the pairs of subsequences that end at children i and j. `reach[j]` sums those
    that end at or before (i, j), decayed by the children skipped since; `run` is row i's share.
    """
    left, right = nodes.children[child_span(nodes, m)], nodes.children[child_span(nodes, n)]
    if 0 < rule.longest < min(len(left), len(right)):
        return _short_subsequences(nodes, rule, left, right, s, logs)
    zero, one, decay = _lift(0.0, logs), _lift(1.0, logs), _lift(rule.decay, logs)
    total, reach = zero, s.rows
    for i in range(len(left)):
        a = left[i]
        key, run, diagonal = rule.keys[a], zero, zero
        for j in range(len(right)):
            run = _times(decay, run, logs)
            if rule.keys[right[j]] == key:
                delta = _child_delta(rule, a, right[j], s, logs)
                ending = _times(delta, _plus(one, diagonal, logs), logs)
                total, run = _plus(total, ending, logs), _plus(run, ending, logs)
            diagonal = reach[j] if i else zero
            reach[j] = _plus(run, _times(decay, diagonal, logs), logs)
    return total


@helper
def _short_subsequences(
    nodes: Nodes, rule: Rule, left: Ids, right: Ids, s: _Scratch, logs: Logs
) -> float:
    """The same sum with a limit on length, so with running sums for each length.

    Here `reach` holds what ends in column j of an earlier row, and `before` gathers the columns to
    the left. That is needed only up to a row's last match, and most rows have none.
    """
    zero, decay = _lift(0.0, logs), _lift(rule.decay, logs)
    width, total = rule.longest, zero
    reach = s.rows[: len(right) * width]
    before = s.rows[len(reach) : len(reach) + width]
    reach[:] = zero
    for a in left:
        key, last = rule.keys[a], -1
        for j in range(len(right)):
            if rule.keys[right[j]] == key:
                last = j
        before[:] = zero
        for j in range(last + 1):
            column = reach[j * width : (j + 1) * width]
            delta, is_match = zero, rule.keys[right[j]] == key
            if is_match:
                delta = _child_delta(rule, a, right[j], s, logs)
            shorter = _lift(1.0, logs)
            for length in range(width):
                ending, shorter = _times(delta, shorter, logs), before[length]
                before[length] = _plus(_times(decay, shorter, logs), column[length], logs)
                column[length] = _plus(_times(decay, column[length], logs), ending, logs)
                total = _plus(total, ending, logs)
        rest = reach[(last + 1) * width :]
        for at in range(len(rest)):
            rest[at] = _times(decay, rest[at], logs)
    return total


@helper
def _lift(value: float, logs: Logs) -> float:
    return value if logs is None else np.log(value)


@helper
def _plus(a: float, b: float, logs: Logs) -> float:
    return a + b if logs is None else np.logaddexp(a, b)


@helper
def _times(a: float, b: float, logs: Logs) -> float:
    return a * b if logs is None else a + b
