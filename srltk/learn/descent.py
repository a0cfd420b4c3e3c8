"""Dual coordinate descent with shrinking (Hsieh et al. 2008), on explicit features.

Their method has no bias. SVM-light's bias is unregularised, so Σβ = 0 must hold, and the method of
multipliers gives that: with S = Σβ, score with bias + ρS, add ρ to the diagonal, and move the bias
by ρS after each epoch.
"""

from typing import NamedTuple

import numpy as np

from srltk.kernels.design import Design
from srltk.learn.problem import Problem
from srltk.runtime.compiled import Floats, Ints, compiled, helper, mix, top_bits

_PENALTY = 0.05  # ρ, for a normalised kernel and C = 1
_OVERSHOOT = 1.3  # successive over-relaxation
_ENTRIES_PER_CALL = 1e9  # a compiled call cannot be interrupted, so keep each short


class _State(NamedTuple):
    coefficients: Floats
    weights: Floats  # for each feature, its product with Σ βᵢ·row i
    order: Ints  # the examples that take part; those not yet shrunk come first


def descend(
    design: Design, diagonal: Floats, problem: Problem, start: Floats, bias: float, passes: int
) -> tuple[Floats, float, Floats, bool]:
    """Give the coefficients, the bias, the sums Kβ, and whether the passes were enough."""
    order = np.flatnonzero(problem.lower < problem.upper)
    state = _State(start.copy(), np.zeros(design.feature_count), order)
    _add_rows(design, start, state.weights)
    penalty = 0.0
    if problem.biased and len(order):
        cost = np.median((problem.upper - problem.lower)[order])
        penalty = _PENALTY * max(np.median(diagonal[order]), 1 / cost)
    visits, active, converged = passes * len(order), len(order), not len(order)
    per_call = int(_ENTRIES_PER_CALL * (len(start) + 1) / (len(design.entries) + 1))
    while visits > 0 and not converged:
        bias, active, spent, converged = _descend(
            design, diagonal, problem, state, penalty, bias, active, min(visits, per_call)
        )
        visits -= spent
    sums = np.empty(len(start))
    _dot_rows(design, state.weights, sums)
    return state.coefficients, bias, sums, converged


@compiled
def _descend(
    design: Design,
    diagonal: Floats,
    p: Problem,
    state: _State,
    penalty: float,
    bias: float,
    active: int,
    visits: int,
) -> tuple[float, int, int, bool]:
    """Stop only when an epoch over all the examples finds them within the tolerance."""
    coefficients, weights, order = state
    total = 0.0
    for coefficient in coefficients:
        total += coefficient
    random, spent, last_worst, goal = visits, 0, np.inf, np.inf
    while spent < visits:
        random = _shuffle(order[:active], random)
        is_full, worst, at = active == len(order), 0.0, 0
        spent += active + 1
        negligible = max(
            p.tolerance / 2, min(last_worst, 1.0) / 32
        )  # most steps would be this small
        while at < active:
            i = order[at]
            residual = p.targets[i] - _dot(design, i, weights) - bias - penalty * total
            old = coefficients[i]
            if (old < p.upper[i]) if residual > 0 else (old > p.lower[i]):
                worst = max(worst, abs(residual))
                if abs(residual) > negligible:
                    step = _OVERSHOOT * residual / max(diagonal[i] + penalty, 1e-300)
                    coefficients[i] = min(max(old + step, p.lower[i]), p.upper[i])
                    total += coefficients[i] - old
                    _add(design, i, coefficients[i] - old, weights)
            elif abs(residual) > min(last_worst, 1.0) / 2:
                active -= 1
                order[at], order[active] = order[active], i
                continue
            at += 1
        bias += penalty * total
        last_worst = max(worst, abs(penalty * total) / _PENALTY)
        if is_full:
            if last_worst <= p.tolerance:
                return bias, active, spent, True
            goal = max(p.tolerance * 0.8, min(last_worst, 1.0) / 20)
        elif last_worst <= goal or np.isinf(goal):
            active = len(order)
    return bias, active, spent, False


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
        even = odd = 0.0  # two sums, because one would wait on its own additions
        for at in range(len(run) // 2):
            even += weights[run[2 * at]]
            odd += weights[run[2 * at + 1]]
        if len(run) % 2:
            even += weights[run[len(run) - 1]]
        total += scales[term] * (even + odd)
    return total


@helper
def _add(design: Design, row: int, amount: float, weights: Floats) -> None:
    starts, runs, scales = design.rows
    plain = len(design.weights)
    for term in range(starts[row], starts[row + 1]):
        step = amount * scales[term]
        for f in design.entries[design.run_spans[runs[term], 0] : design.run_spans[runs[term], 1]]:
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
def _dot_rows(design: Design, weights: Floats, sums: Floats) -> None:
    for row in range(len(sums)):
        sums[row] = _dot(design, row, weights)
