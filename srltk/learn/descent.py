"""Dual coordinate descent (Hsieh et al. 2008), on explicit features.

Their method has no bias. SVM-light's bias is unregularised, so Σβ = 0 must hold, and the method of
multipliers gives that: with S = Σβ, score with bias + ρS, add ρ to the diagonal, and move the bias
by ρS after each epoch.

In place of their shrinking, an example is next visited when its score may have used up its room,
which is how far it was from breaking the tolerance. A clock adds up the sizes of the steps to
tell when. That guess decides only the time: descent ends when all the scores meet the tolerance.
"""

from typing import NamedTuple

import numpy as np

from srltk.kernels.design import Design
from srltk.learn.problem import Problem
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.compiled import compiled, helper, mix, prefetch, span, top_bits

_PENALTY = 0.05  # ρ, for a normalised kernel and C = 1
_OVERSHOOT = 1.3  # successive over-relaxation
_DRIFT = 0.012  # about how far a step of unit length moves a typical score, or a little more
_ENTRIES_PER_CALL = 1e9  # a compiled call cannot be interrupted, so keep each short


class _State(NamedTuple):
    coefficients: Floats
    weights: Floats  # for each feature, its product with Σ βᵢ·row i
    rooms: Floats
    dues: Floats  # on the clock
    order: Ints


def descend(
    design: Design,
    diagonal: Floats,
    problem: Problem,
    start: Floats,
    bias: float,
    passes: int,
    rough_scores: Floats | None = None,
) -> tuple[Floats, float, Floats, bool]:
    """Give the coefficients, the bias, the sums Kβ, and whether the passes were enough."""
    size, takes_part = len(start), problem.lower < problem.upper
    everyone, (rooms, dues, sums) = np.flatnonzero(takes_part), np.zeros((3, size))
    rooms[~takes_part] = dues[~takes_part] = np.inf
    coefficients, weights = problem.feasible(start), np.zeros(design.feature_count)
    state = _State(coefficients, weights, rooms, dues, np.empty(size + 1, np.int64))
    _add_rows(design, coefficients, weights)
    penalty, clock, visits = 0.0, 0.0, passes * len(everyone)
    if problem.biased and len(everyone):
        cost = np.median((problem.upper - problem.lower)[everyone])
        penalty = _PENALTY * max(np.median(diagonal[everyone]), 1 / cost)
    per_call = int(_ENTRIES_PER_CALL * (size + 1) / (len(design.entries) + 1))

    def schedule(rows: Ints, scores: Floats) -> None:
        rooms[rows] = problem.tolerance - problem.take(rows).violations(coefficients[rows], scores)
        speeds = _DRIFT * np.sqrt(diagonal[rows].clip(1e-300))
        dues[rows] = clock + (rooms[rows] - problem.tolerance / 2) / speeds

    def nearest() -> Ints:
        """What is amiss is mostly near the margin, and much cheaper to find there."""
        count = 2 * np.count_nonzero(coefficients) + len(everyone) // 16
        if count >= len(everyone):
            return everyone
        return np.flatnonzero(rooms <= np.partition(rooms, count)[count])

    checked = everyone
    if rough_scores is not None:
        schedule(everyone, rough_scores[everyone])
        checked = nearest()
    while True:
        if clock or coefficients.any():
            _dot_rows(design, checked, weights, sums)
        schedule(checked, sums[checked] + bias)
        excess = penalty / _PENALTY * abs(coefficients.sum())
        converged = bool(excess <= problem.tolerance and (rooms[checked] >= 0).all())
        if visits > 0 and not converged:
            bias, clock, spent = _descend(
                design, diagonal, problem, state, penalty, bias, clock, min(visits, per_call)
            )
            visits, checked = visits - spent - len(checked), nearest()
        elif len(checked) < len(everyone):
            checked = everyone
        else:
            _dot_rows(design, np.flatnonzero(~takes_part), weights, sums)
            return coefficients, bias, sums, converged


@compiled
def _descend(
    design: Design,
    diagonal: Floats,
    p: Problem,
    state: _State,
    penalty: float,
    bias: float,
    clock: float,
    visits: int,
) -> tuple[float, float, int]:
    """When the examples that are due are all within the tolerance, sweep all that are near it."""
    coefficients, weights, rooms, dues, order = state
    total = 0.0
    for coefficient in coefficients:
        total += coefficient
    random, spent, worst, is_sweep = visits, 0, np.inf, False
    while spent < visits:
        count, reach = 0, 3 * p.tolerance if is_sweep else -np.inf
        for i in range(len(dues)):
            order[count] = i
            count += (dues[i] <= clock) | (rooms[i] < reach)
        random = _shuffle(order[:count], random)
        spent += count + len(dues) // 100 + 1
        negligible = max(p.tolerance / 2, min(worst, 1.0) / 32)  # most steps would be this small
        worst = squares = 0.0
        for at in range(count):
            if at + 2 < count:
                _prefetch_numbers(design, diagonal, p, state, order[at + 2])
                _prefetch_entries(design, order[at + 1])
            i = order[at]
            residual = p.targets[i] - _dot(design, i, weights) - bias - penalty * total
            old, rooms[i] = coefficients[i], p.tolerance + abs(residual)
            if (old < p.upper[i]) if residual > 0 else (old > p.lower[i]):
                worst, rooms[i] = max(worst, abs(residual)), p.tolerance - abs(residual)
                if abs(residual) > negligible:
                    step = _OVERSHOOT * residual / max(diagonal[i] + penalty, 1e-300)
                    coefficients[i] = min(max(old + step, p.lower[i]), p.upper[i])
                    step, rooms[i] = coefficients[i] - old, 0.0
                    total += step
                    squares += step * step * diagonal[i]
                    _add(design, i, step, weights)
            dues[i] = clock + rooms[i] / (_DRIFT * np.sqrt(max(diagonal[i], 1e-300)))
        bias += penalty * total
        clock += np.sqrt(squares)
        if is_sweep and max(worst, abs(penalty * total) / _PENALTY) <= p.tolerance:
            break
        is_sweep = worst <= p.tolerance
    return bias, clock, spent


@helper
def _prefetch_numbers(design: Design, diagonal: Floats, p: Problem, state: _State, i: int) -> None:
    """In a random order, half the time would go in waiting for memory."""
    prefetch(diagonal, i)
    prefetch(p.targets, i)
    prefetch(p.lower, i)
    prefetch(p.upper, i)
    prefetch(state.coefficients, i)
    term = design.rows.starts[i]
    prefetch(design.rows.columns, term)
    prefetch(design.rows.values, term)


@helper
def _prefetch_entries(design: Design, row: int) -> None:
    for run in design.rows.columns[span(design.rows.starts, row)]:
        for entry in range(design.run_spans[run, 0], design.run_spans[run, 1], 16):
            prefetch(design.entries, entry)


@helper
def _shuffle(items: Ints, random: int) -> int:
    for at in range(len(items) - 1, 0, -1):
        random = mix(random, 0)
        other = top_bits(random) * (at + 1) >> 31
        items[at], items[other] = items[other], items[at]
    return random


@helper
def _dot(design: Design, row: int, weights: Floats) -> float:
    starts, runs, scales = design.rows
    total = 0.0
    for term in range(starts[row], starts[row + 1]):
        run = design.entries[design.run_spans[runs[term], 0] : design.run_spans[runs[term], 1]]
        a = b = c = d = 0.0  # four sums, because one would wait on its own additions
        for at in range(len(run) // 4):
            a += weights[run[4 * at]]
            b += weights[run[4 * at + 1]]
            c += weights[run[4 * at + 2]]
            d += weights[run[4 * at + 3]]
        for f in run[len(run) // 4 * 4 :]:
            a += weights[f]
        total += scales[term] * ((a + b) + (c + d))
    return total


@helper
def _add(design: Design, row: int, amount: float, weights: Floats) -> None:
    starts, runs, scales = design.rows
    plain = len(design.weights)
    for term in range(starts[row], starts[row + 1]):
        step = amount * scales[term]
        run = design.entries[design.run_spans[runs[term], 0] : design.run_spans[runs[term], 1]]
        if not len(design.blocks):  # without the branch, more loads are in flight at once
            for f in run:
                weights[f] += step * design.weights[f]
            continue
        for f in run:
            if f < plain:
                weights[f] += step * design.weights[f]
            else:
                first, size, start = design.block_rows[f - plain]
                members, products = weights[first : first + size], design.blocks[start:]
                for member in range(size):
                    members[member] += step * products[member]


@compiled
def _add_rows(design: Design, amounts: Floats, weights: Floats) -> None:
    for row in range(len(amounts)):
        if amounts[row]:
            _add(design, row, amounts[row], weights)


@compiled
def _dot_rows(design: Design, rows: Ints, weights: Floats, sums: Floats) -> None:
    for at in range(len(rows)):
        _prefetch_entries(design, rows[min(at + 1, len(rows) - 1)])
        sums[rows[at]] = _dot(design, rows[at], weights)
