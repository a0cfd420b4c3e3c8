"""Is one system better than another on the same sentences?

Jiang and Ng (2006, section 5.2) use a chi-square test but do not give its table. Ours sets each
system's correct arguments against half its excess and missed ones, since F1 is the share of the
former. It takes arguments to be independent and ignores that both systems saw the same sentences.
The paired bootstrap (Efron and Tibshirani 1993) resamples whole sentences and assumes neither.
"""

from collections.abc import Sequence
from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from srltk.scoring.counts import Counts, Scores, Tally

SAMPLES = 10_000


class Comparison(NamedTuple):
    f1: float
    other_f1: float
    difference: float
    interval: tuple[float, float]  # the bootstrap's central 95% of the difference
    bootstrap_p: float
    chi_square: float
    chi_square_p: float


def chi_square(first: Counts, second: Counts) -> tuple[float, float]:
    """Pearson's statistic, without continuity correction, and its p-value."""
    a, b = first.correct, (first.excess + first.missed) / 2
    c, d = second.correct, (second.excess + second.missed) / 2
    margins = (a + b) * (c + d) * (a + c) * (b + d)
    statistic = (a + b + c + d) * (a * d - b * c) ** 2 / margins if margins else 0.0
    return statistic, erfc(sqrt(statistic / 2))


def compare(
    first: Sequence[Tally], second: Sequence[Tally], samples: int = SAMPLES, seed: int = 0
) -> dict[str, Comparison]:
    """Two-sided tests of the difference in F1, for each of `Scores.phases`."""
    counts = np.array([[_f1_terms(a), _f1_terms(b)] for a, b in zip(first, second, strict=True)])
    observed = _f1_difference(counts.sum(axis=0))
    resampled = _f1_difference(_resampled_sums(counts, samples, seed))
    # Centred on the observed difference, the samples show what chance alone would give.
    as_extreme = (abs(resampled - observed) >= abs(observed)).sum(axis=0)
    low, high = np.percentile(resampled, [2.5, 97.5], axis=0).tolist()
    ours, theirs = Scores(first).phases, Scores(second).phases
    return {
        phase: Comparison(
            ours[phase].f1,
            theirs[phase].f1,
            ours[phase].f1 - theirs[phase].f1,
            (low[index], high[index]),
            (int(as_extreme[index]) + 1) / (samples + 1),
            *chi_square(ours[phase], theirs[phase]),
        )
        for index, phase in enumerate(ours)
    }


def comparison_report(comparisons: dict[str, Comparison], name: str, other_name: str) -> str:
    lines = [
        f"A: {name}",
        f"B: {other_name}",
        "                   F1 A    F1 B   A - B      95% interval  bootstrap p    chi2  chi2 p",
    ]
    for phase, test in comparisons.items():
        low, high = test.interval
        lines.append(
            f"{phase:>14}   {test.f1:6.2f}  {test.other_f1:6.2f} {test.difference:+7.2f}"
            f"  {f'{low:+.2f} to {high:+.2f}':>16}  {test.bootstrap_p:11.4f}"
            f" {test.chi_square:7.2f}  {test.chi_square_p:6.4f}"
        )
    return "\n".join(lines) + "\n"


def _f1_terms(tally: Tally) -> list[tuple[float, float]]:
    """F1's numerator and denominator for each phase. Unlike F1, these add up over sentences."""
    phases = Scores([tally]).phases.values()
    return [(c.correct, c.correct + (c.excess + c.missed) / 2) for c in phases]


def _resampled_sums(counts: np.ndarray, samples: int, seed: int) -> np.ndarray:
    """[sentence, ...] -> [sample, ...]"""
    random = np.random.default_rng(seed)
    size = len(counts)
    rows = counts.reshape(size, -1)
    sums = [
        np.bincount(random.integers(size, size=size), minlength=size) @ rows for _ in range(samples)
    ]
    return np.reshape(sums, (samples, *counts.shape[1:]))


def _f1_difference(sums: np.ndarray) -> np.ndarray:
    """[..., system, phase, term] -> [..., phase]"""
    correct, total = sums[..., 0], sums[..., 1]
    f1 = np.divide(100 * correct, total, out=np.zeros_like(total), where=total > 0)
    return f1[..., 0, :] - f1[..., 1, :]
