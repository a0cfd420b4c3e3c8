"""The exact n best sets of disjoint spans, in one pass from left to right.

Each option is a span with a gain. It may also have bit masks: it `sets` some bits, `needs` some to
have been set by earlier options, and `forbids` others. Two partial answers that end alike and agree
on the bits that later options look at have the same futures, so keeping the n best of each such
state loses nothing.
"""

from typing import NamedTuple

import numpy as np

from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.compiled import compiled, helper


class Options(NamedTuple):
    """Problem p has the rows `starts[p]` to `starts[p + 1]`, in order of `end`."""

    starts: Ints
    start: Ints
    end: Ints
    gain: Floats
    sets: Ints
    needs: Ints
    forbids: Ints


class Answers(NamedTuple):
    """For each problem the best first. Each has `sizes` of the `chosen` options, left to right."""

    problem: Ints
    score: Floats
    sizes: Ints
    chosen: Ints


class _Pool(NamedTuple):
    """Partial answers, in lists that are each sorted by score."""

    score: Floats
    state: Ints
    option: Ints  # the last, or -1
    previous: Ints  # the partial answer that it extends
    states: Ints  # scratch for `_extend`: the states met so far,
    counts: Ints  # how often,
    best: Floats  # and their best scores


def best_answers(options: Options, base: Floats, n: int, margin: float) -> Answers:
    """`base` is each problem's score with no option. Answers further than `margin` behind go."""
    room, listed = 16 * n + 256, len(base) * min(n, 16)
    scratch = np.empty((3, len(options.gain) + 1), np.int64)
    while True:
        state, option, previous, states, counts = np.empty((5, room), np.int64)
        pool = _Pool(np.empty(room), state, option, previous, states, counts, np.empty(room))
        problem, sizes = np.empty((2, listed), np.int64)
        out = Answers(problem, np.empty(listed), sizes, np.empty(4 * listed, np.int64))
        count, chosen = _search(options, base, n, margin, pool, scratch, out)
        if count >= 0:
            return Answers(problem[:count], out.score[:count], sizes[:count], out.chosen[:chosen])
        room, listed = (4 * room, listed) if chosen else (room, 4 * listed)


@compiled
def _search(
    options: Options, base: Floats, n: int, margin: float, pool: _Pool, scratch: Ints, out: Answers
) -> tuple[int, int]:
    """How many answers and chosen options there are, or -1 and whether the pool is what filled."""
    count = chosen = 0
    for problem in range(len(base)):
        first, stop = options.starts[problem], options.starts[problem + 1]
        # The list from before option k is `firsts[k]` to `stops[k]` of the pool.
        firsts, stops, live = scratch[0], scratch[1], scratch[2]
        live[stop] = 0
        for option in range(stop - 1, first - 1, -1):
            live[option] = live[option + 1] | options.needs[option] | options.forbids[option]
        pool.score[0], pool.state[0], pool.option[0] = base[problem], 0, -1
        firsts[first], stops[first] = 0, 1
        for option in range(first, stop):
            before = option
            while before > first and options.end[before - 1] > options.start[option]:
                before -= 1
            if 2 * stops[option] - firsts[option] + stops[before] - firsts[before] > len(
                pool.score
            ):
                return -1, 1
            firsts[option + 1] = stops[option]
            stops[option + 1] = _extend(options, option, before, n, margin, pool, scratch)
        for answer in range(firsts[stop], stops[stop]):
            size, at = 0, answer
            while pool.option[at] >= 0:
                size, at = size + 1, pool.previous[at]
            if count == len(out.score) or chosen + size > len(out.chosen):
                return -1, 0
            out.problem[count], out.score[count] = problem, pool.score[answer]
            out.sizes[count], at = size, answer
            for place in range(chosen + size - 1, chosen - 1, -1):
                out.chosen[place], at = pool.option[at], pool.previous[at]
            count, chosen = count + 1, chosen + size
    return count, chosen


@helper
def _extend(
    options: Options, option: int, before: int, n: int, margin: float, pool: _Pool, scratch: Ints
) -> int:
    """Merge the latest list with an earlier one that takes the option, and say where that stops."""
    without, without_stop = scratch[0, option], scratch[1, option]
    taking, taking_stop = scratch[0, before], scratch[1, before]
    gain, needs = options.gain[option], options.needs[option]
    checked = needs | options.forbids[option]
    top, met = without_stop, 0
    while without < without_stop or taking < taking_stop:
        if taking < taking_stop and pool.state[taking] & checked != needs:
            taking += 1
            continue
        if taking == taking_stop or (
            without < without_stop and pool.score[without] >= pool.score[taking] + gain
        ):
            score, state = pool.score[without], pool.state[without]
            pool.option[top], pool.previous[top] = pool.option[without], pool.previous[without]
            without += 1
        else:
            score, state = pool.score[taking] + gain, pool.state[taking] | options.sets[option]
            pool.option[top], pool.previous[top] = option, taking
            taking += 1
        state &= scratch[2, option + 1]
        at = 0
        while at < met and pool.states[at] != state:
            at += 1
        if at == met:
            pool.states[at], pool.counts[at], pool.best[at] = state, 0, score
            met += 1
        if pool.counts[at] < n and score >= pool.best[at] - margin:
            pool.score[top], pool.state[top] = score, state
            pool.counts[at] += 1
            top += 1
    return top
