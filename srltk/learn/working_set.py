"""The general solver: decomposition (Joachims 1999) over a bounded cache of kernel rows.

Each step takes the worst violators, computes their missing rows together on all cores, and solves
for them alone by second-order SMO (Fan, Chen and Lin 2005). Examples are shrunk away only once the
cache is crowded, because until then their columns cost little to keep, or once the steps crawl.
They do if the free coefficients far outnumber a working set, and SMO then takes all cached rows.
"""

import numpy as np

from srltk.kernels.base import Kernel
from srltk.learn.problem import Problem
from srltk.learn.row_cache import RowCache
from srltk.runtime.arrays import Flags, Floats, Ints
from srltk.runtime.compiled import compiled, helper

_SET_SIZE = 384
_NEW_ROWS = 48  # per step: few enough that nearly all of them become support vectors
_SWEEPS = 200  # the solver gives up after as many steps as would visit each example this often
_SMO_STEPS = 50 * _SET_SIZE
_PATIENCE = 50  # steps, beyond those that fetching the rows takes
_RESERVE = 0.15  # an example this near to breaking its condition is taken back with those that do


def optimise(
    cache: RowCache, diagonal: Floats, problem: Problem, start: Floats, everyone: Ints, active: Ints
) -> tuple[Floats, Floats]:
    """Give the coefficients and everyone's sums Kβ. At first only the active examples move.

    `drift` bounds what the rounding of rows has done to any sum. It comes off the tolerance or, if
    it grows too large for that, the sums are computed anew.
    """
    kernel, coefficients = cache.kernel, start.copy()
    scale, cost = np.abs(diagonal).max(), (problem.upper - problem.lower).max()
    if not 1e-20 < scale < 1e20 or scale * cost > 2**20 * problem.tolerance:
        cache.stop_rounding()
    sums = np.zeros(kernel.size)
    sums[active], drift = _first_sums(cache, problem, coefficients, active)
    shrunk = [(np.setdiff1d(everyone, active, True), np.zeros(kernel.size))]  # with the β they saw
    steps = _most_steps(kernel)
    while True:
        tolerance = 0.9 * max(problem.tolerance - drift, problem.tolerance / 4)
        cache.focus(active)
        part = problem.take(active)._replace(tolerance=tolerance)
        moved, new_sums = coefficients[active], sums[active]
        steps, kept = _run(cache, part, moved, new_sums, steps - 1)
        drift += cache.rounding * np.abs(moved - coefficients[active]).sum()
        coefficients[active], sums[active] = moved, new_sums
        if kept is not None:
            shrunk.append((np.delete(active, kept), coefficients.copy()))
            active = active[kept]
            continue
        if drift > 0.75 * problem.tolerance:
            shrunk, sums, drift = [(everyone, np.zeros(kernel.size))], np.zeros(kernel.size), 0.0
        elif steps > 0 and _gap(part, moved, new_sums) > problem.tolerance - drift:
            continue
        for items, then in shrunk:
            sums[items] += _weighted_sums(kernel, coefficients - then, items)
        if steps <= 0 or not _gap(problem, coefficients, sums) > problem.tolerance - drift:
            return coefficients, sums
        if len(active) < len(everyone):
            active = near_margin(problem, coefficients, sums)
        shrunk = [(np.setdiff1d(everyone, active, True), coefficients.copy())]


def _most_steps(kernel: Kernel) -> int:
    return 1000 + _SWEEPS * kernel.size // _NEW_ROWS


def near_margin(problem: Problem, coefficients: Floats, sums: Floats) -> Ints:
    """The examples that break their condition, or nearly do; at least the nearest."""
    scores = sums + problem.best_bias(coefficients, sums)
    violations = problem.violations(coefficients, scores)
    return np.union1d(np.flatnonzero(violations > -_RESERVE), violations.argmax())


def _first_sums(
    cache: RowCache, problem: Problem, coefficients: Floats, active: Ints
) -> tuple[Floats, float]:
    """A coefficient on its bound will probably stay there, so its row is not worth keeping."""
    cache.focus(active)
    is_free = (problem.lower < coefficients) & (coefficients < problem.upper)
    by_row = np.flatnonzero((is_free[active] | (cache.places >= 0)) & (coefficients[active] != 0))
    others = coefficients.copy()
    others[active[by_row]] = 0
    sums = _weighted_sums(cache.kernel, others, active)
    cache.add_rows(by_row, coefficients[active[by_row]], sums)
    return sums, cache.rounding * np.abs(coefficients - others).sum()


def _weighted_sums(kernel: Kernel, coefficients: Floats, targets: Ints) -> Floats:
    used = np.flatnonzero(coefficients)
    if not len(used) or not len(targets):
        return np.zeros(len(targets))
    return kernel.scorer(used, targets)(coefficients[used, None])[:, 0]


def _sides(
    problem: Problem, coefficients: Floats, sums: Floats
) -> tuple[Floats, Floats, float, float]:
    """The residuals of those that can rise and of those that can fall, and the worst of each."""
    residuals = problem.targets - sums
    rising = np.where(coefficients < problem.upper, residuals, -np.inf)
    falling = np.where(coefficients > problem.lower, residuals, np.inf)
    top, bottom = rising.max(initial=-np.inf), falling.min(initial=np.inf)
    if not problem.biased:
        top, bottom = max(top, -bottom), min(bottom, -top)
    return rising, falling, top, bottom


def _gap(problem: Problem, coefficients: Floats, sums: Floats) -> float:
    """The largest violation, at the best bias."""
    *_, top, bottom = _sides(problem, coefficients, sums)
    return (top - bottom) / 2


def _run(
    cache: RowCache, problem: Problem, coefficients: Floats, sums: Floats, steps: int
) -> tuple[int, Ints | None]:
    """Work in place until optimal, or until it pays to go on with only the examples given back."""
    chosen, first_step = np.empty(0, np.int64), steps
    share = min(_SET_SIZE, len(cache.rows)) // 3 if len(cache.rows) < len(sums) else _SET_SIZE // 3
    while steps > 0:
        rising, falling, top, bottom = _sides(problem, coefficients, sums)
        if not top - bottom > 2 * problem.tolerance:
            break
        may_move = (rising > bottom) | (falling < top)
        middle, is_cached = (top + bottom) / 2, cache.places >= 0
        crawls = _most_steps(cache.kernel) - steps > _PATIENCE + np.count_nonzero(is_cached) / 16
        if (crawls or cache.is_crowded) and first_step - steps > 10 and may_move.mean() < 0.6:
            return steps, np.flatnonzero(may_move)
        chosen = np.unique(
            np.concatenate(
                [
                    _worst(rising - middle, is_cached & may_move, ~is_cached, share),
                    _worst(middle - falling, is_cached & may_move, ~is_cached, share),
                    chosen[(rising[chosen] == falling[chosen])][:share],
                ]
            )
        )
        places, before = cache.fetch(chosen), coefficients.copy()
        rest = problem._replace(
            targets=problem.targets - sums, tolerance=max(problem.tolerance, (top - bottom) / 20)
        )
        if crawls and not cache.is_full:
            _move_all_cached(cache, rest, coefficients)
            sums[:] = problem.targets - rest.targets
            steps -= len(sums) // _SET_SIZE
        else:
            block, moved = cache.block(places, chosen), coefficients[chosen]
            _smo(block, np.arange(len(chosen)), rest.take(chosen), moved, np.empty(len(chosen)))
            changed = np.flatnonzero(moved != coefficients[chosen])
            cache.add_rows(chosen[changed], (moved - coefficients[chosen])[changed], sums)
            coefficients[chosen] = moved
        steps = 0 if np.array_equal(coefficients, before) else steps - 1
    return steps, None


def _move_all_cached(cache: RowCache, rest: Problem, coefficients: Floats) -> None:
    is_cached = cache.places >= 0
    lower, upper = (np.where(is_cached, bound, coefficients) for bound in (rest.lower, rest.upper))
    part = rest._replace(lower=lower, upper=upper)
    _smo(cache.rows, cache.places.clip(0), part, coefficients, np.empty(len(coefficients)))


def _worst(violations: Floats, cached: Flags, uncached: Flags, count: int) -> Ints:
    """The worst on one side: many whose rows are at hand, and a few whose rows are worth it."""
    worthwhile = uncached & (violations > violations.max() / 4)
    picked, new = [], min(_NEW_ROWS, count) // 2
    for among, most in ((cached, count - new), (worthwhile, new)):
        items = np.flatnonzero(among & (violations > -np.inf))
        if len(items) > most:
            items = items[np.argpartition(-violations[items], most)[:most]]
        picked.append(items)
    return np.concatenate(picked)


@compiled
def _smo(rows: Floats, places: Ints, p: Problem, coefficients: Floats, diagonal: Floats) -> None:
    """Example i has the row `places[i]`. `p.targets` holds the residuals, kept up to date."""
    residuals = p.targets
    for i in range(len(diagonal)):
        diagonal[i] = rows[places[i], i]
    for _ in range(_SMO_STEPS):
        if p.biased:
            i, j = _best_pair(rows, places, diagonal, p, coefficients)
            if j < 0:
                return
            step = (residuals[i] - residuals[j]) / _curvature(rows[places[i]], diagonal, i, j)
            step = min(step, p.upper[i] - coefficients[i], coefficients[j] - p.lower[j])
            _move(rows[places[i]], p, coefficients, i, step)
            _move(rows[places[j]], p, coefficients, j, -step)
        else:
            i = _best_single(p, coefficients)
            if i < 0:
                return
            _move(rows[places[i]], p, coefficients, i, residuals[i] / max(diagonal[i], 1e-300))


@helper
def _best_pair(
    rows: Floats, places: Ints, diagonal: Floats, p: Problem, coefficients: Floats
) -> tuple[int, int]:
    residuals = p.targets
    i, top = -1, -np.inf
    for k in range(len(residuals)):
        if residuals[k] > top and coefficients[k] < p.upper[k]:
            i, top = k, residuals[k]
    row, j, best, widest = rows[places[i]], -1, 0.0, 0.0
    for k in range(len(residuals)):
        gap = top - residuals[k]
        if gap > 0 and coefficients[k] > p.lower[k]:
            widest = max(widest, gap)
            gain = gap * gap / _curvature(row, diagonal, i, k)
            if gain > best:
                j, best = k, gain
    return i, j if widest > p.tolerance else -1


@helper
def _best_single(p: Problem, coefficients: Floats) -> int:
    i, worst = -1, p.tolerance / 2
    for k in range(len(coefficients)):
        residual = p.targets[k]
        can_move = coefficients[k] < p.upper[k] if residual > 0 else coefficients[k] > p.lower[k]
        if can_move and abs(residual) > worst:
            i, worst = k, abs(residual)
    return i


@helper
def _curvature(row: Floats, diagonal: Floats, i: int, j: int) -> float:
    return max(diagonal[i] + diagonal[j] - 2.0 * row[j], 1e-12)  # a sigmoid's can be negative


@helper
def _move(row: Floats, p: Problem, coefficients: Floats, i: int, step: float) -> None:
    old = coefficients[i]
    if step >= p.upper[i] - old:
        coefficients[i] = p.upper[i]
    elif step <= p.lower[i] - old:
        coefficients[i] = p.lower[i]
    else:
        coefficients[i] += step
    moved = coefficients[i] - old
    for k in range(len(row)):
        p.targets[k] -= moved * row[k]
