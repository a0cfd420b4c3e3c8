"""The general solver: decomposition (Joachims 1999) over a bounded cache of kernel rows.

Each step takes the worst violators, computes their missing rows together on all cores, and solves
for them alone by second-order SMO (Fan, Chen and Lin 2005). Examples are shrunk away only once the
cache is full, because until then their columns cost nothing more to keep.
"""

import numpy as np

from srltk.kernels.base import Kernel, fill_rows
from srltk.learn.problem import Problem
from srltk.runtime.compiled import Flags, Floats, Ints, compiled, helper
from srltk.runtime.threads import in_threads, slices

CACHE_BYTES = 2**30
_SET_SIZE = 384
_NEW_ROWS = 48  # per step: few enough that nearly all of them become support vectors
_SWEEPS = 200  # the solver gives up after as many steps as would visit each example this often
_SMO_STEPS = 50 * _SET_SIZE


class RowCache:
    """Rows of the kernel among some of its items. The least recently used rows make way."""

    def __init__(self, kernel: Kernel, items: Ints) -> None:
        self.kernel, self.items, self.compute = kernel, items, kernel.against(items)
        capacity = min(len(items), max(CACHE_BYTES // (8 * len(items) + 1), _SET_SIZE))
        self.rows = np.empty((capacity, len(items)))
        self.places = np.full(len(items), -1)
        self.owners, self.last_used = np.full(capacity, -1), np.zeros(capacity, np.int64)
        self.clock = 0

    @property
    def is_full(self) -> bool:
        return len(self.rows) < len(self.items) and bool(self.last_used.all())

    def fetch(self, wanted: Ints) -> Ints:
        """Where these rows are, having computed those that were missing."""
        self.clock += 1
        is_there = self.places[wanted] >= 0
        self.last_used[self.places[wanted[is_there]]] = self.clock
        if len(missing := wanted[~is_there]):
            free = np.argsort(self.last_used, kind="stable")[: len(missing)]
            self.places[self.owners[free[self.owners[free] >= 0]]] = -1
            self.places[missing], self.owners[free], self.last_used[free] = (
                free,
                missing,
                self.clock,
            )
            fill_rows(self.compute, self.items[missing], self.rows, free)
        return self.places[wanted]

    def add_rows(self, wanted: Ints, amounts: Floats, sums: Floats) -> None:
        for batch in slices(len(wanted), _SET_SIZE):
            places, steps = self.fetch(wanted[batch]), amounts[batch]
            in_threads(
                lambda part: _add_rows(self.rows, places, steps, part.start, sums[part]),  # noqa: B023
                slices(len(sums), 2**21 // len(places)),
            )

    def restricted(self, kept: Ints) -> "RowCache":
        smaller = RowCache(self.kernel, self.items[kept])
        held = np.flatnonzero(self.places[kept] >= 0)[: len(smaller.rows)]
        for place, item in enumerate(held):
            np.take(self.rows[self.places[kept[item]]], kept, out=smaller.rows[place], mode="clip")
        smaller.places[held], smaller.owners[: len(held)] = np.arange(len(held)), held
        smaller.last_used[: len(held)] = smaller.clock = 1
        return smaller


def optimise(whole: RowCache, problem: Problem, start: Floats) -> tuple[Floats, Floats]:
    """Give the coefficients and the sums Kβ. `whole` caches rows among all the examples."""
    kernel, coefficients = whole.kernel, problem.feasible(start)
    sums, support = np.zeros(kernel.size), np.flatnonzero(coefficients)
    whole.add_rows(support, coefficients[support], sums)
    steps = 1000 + _SWEEPS * kernel.size // _NEW_ROWS
    while steps > 0:
        cache, shrunk = whole, []
        while True:
            active = cache.items
            moved, new_sums = coefficients[active], sums[active]
            steps, kept = _run(cache, problem.take(active), moved, new_sums, steps)
            coefficients[active], sums[active] = moved, new_sums
            if kept is None:
                break
            shrunk.append((np.delete(active, kept), coefficients.copy()))
            cache = cache.restricted(kept)
        if not shrunk:
            break
        for items, then in shrunk:
            changed = np.flatnonzero(coefficients != then)
            changes = (coefficients - then)[changed, None]
            sums[items] += kernel.scorer(changed, items)(changes)[:, 0]
    return coefficients, sums


def _run(
    cache: RowCache, problem: Problem, coefficients: Floats, sums: Floats, steps: int
) -> tuple[int, Ints | None]:
    """Work in place until optimal, or until it pays to go on with only the examples given back."""
    chosen, first_step = np.empty(0, np.int64), steps
    while steps > 0:
        residuals = problem.targets - sums
        rising = np.where(coefficients < problem.upper, residuals, -np.inf)
        falling = np.where(coefficients > problem.lower, residuals, np.inf)
        top, bottom = rising.max(initial=-np.inf), falling.min(initial=np.inf)
        if not problem.biased:
            top, bottom = max(top, -bottom), min(bottom, -top)
        if not top - bottom > 2 * problem.tolerance:
            break
        may_move = (rising > bottom) | (falling < top)
        if cache.is_full and first_step - steps > 10 and may_move.mean() < 0.6:
            return steps, np.flatnonzero(may_move)
        middle, is_cached = (top + bottom) / 2, cache.places >= 0
        chosen = np.unique(
            np.concatenate(
                [
                    _worst(rising - middle, is_cached & may_move, ~is_cached),
                    _worst(middle - falling, is_cached & may_move, ~is_cached),
                    chosen[(rising[chosen] == falling[chosen])][: _SET_SIZE // 3],
                ]
            )
        )
        places, moved = cache.fetch(chosen), coefficients[chosen]
        tolerance = max(problem.tolerance, (top - bottom) / 20)
        part = problem.take(chosen)._replace(targets=residuals[chosen], tolerance=tolerance)
        _smo(cache.rows[np.ix_(places, chosen)], part, moved, np.empty(len(chosen)))
        changed = np.flatnonzero(moved != coefficients[chosen])
        cache.add_rows(chosen[changed], (moved - coefficients[chosen])[changed], sums)
        coefficients[chosen] = moved
        steps = steps - 1 if len(changed) else 0
    return steps, None


def _worst(violations: Floats, cached: Flags, uncached: Flags) -> Ints:
    """The worst on one side: many whose rows are at hand, and a few whose rows are worth it."""
    worthwhile = uncached & (violations > violations.max() / 4)
    picked = []
    for among, most in ((cached, _SET_SIZE // 3 - _NEW_ROWS // 2), (worthwhile, _NEW_ROWS // 2)):
        items = np.flatnonzero(among & (violations > -np.inf))
        if len(items) > most:
            items = items[np.argpartition(-violations[items], most)[:most]]
        picked.append(items)
    return np.concatenate(picked)


@compiled
def _smo(gram: Floats, p: Problem, coefficients: Floats, diagonal: Floats) -> None:
    """`p.targets` holds the residuals, and is kept up to date."""
    residuals = p.targets
    for i in range(len(diagonal)):
        diagonal[i] = gram[i, i]
    for _ in range(_SMO_STEPS):
        if p.biased:
            i, j = _best_pair(gram, diagonal, p, coefficients)
            if j < 0:
                return
            step = (residuals[i] - residuals[j]) / _curvature(gram, diagonal, i, j)
            step = min(step, p.upper[i] - coefficients[i], coefficients[j] - p.lower[j])
            _move(gram, p, coefficients, i, step)
            _move(gram, p, coefficients, j, -step)
        else:
            i = _best_single(p, coefficients)
            if i < 0:
                return
            _move(gram, p, coefficients, i, residuals[i] / max(diagonal[i], 1e-300))


@helper
def _best_pair(gram: Floats, diagonal: Floats, p: Problem, coefficients: Floats) -> tuple[int, int]:
    residuals = p.targets
    i, top = -1, -np.inf
    for k in range(len(residuals)):
        if residuals[k] > top and coefficients[k] < p.upper[k]:
            i, top = k, residuals[k]
    j, best, widest = -1, 0.0, 0.0
    for k in range(len(residuals)):
        gap = top - residuals[k]
        if gap > 0 and coefficients[k] > p.lower[k]:
            widest = max(widest, gap)
            gain = gap * gap / _curvature(gram, diagonal, i, k)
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
def _curvature(gram: Floats, diagonal: Floats, i: int, j: int) -> float:
    return max(diagonal[i] + diagonal[j] - 2 * gram[i, j], 1e-12)  # a sigmoid's can be negative


@helper
def _move(gram: Floats, p: Problem, coefficients: Floats, i: int, step: float) -> None:
    old = coefficients[i]
    if step >= p.upper[i] - old:
        coefficients[i] = p.upper[i]
    elif step <= p.lower[i] - old:
        coefficients[i] = p.lower[i]
    else:
        coefficients[i] += step
    row, moved = gram[i], coefficients[i] - old
    for k in range(len(row)):
        p.targets[k] -= moved * row[k]


@compiled
def _add_rows(rows: Floats, places: Ints, amounts: Floats, first: int, sums: Floats) -> None:
    for at in range(len(places)):
        row, amount = rows[places[at]][first:], amounts[at]
        for column in range(len(sums)):
            sums[column] += amount * row[column]
