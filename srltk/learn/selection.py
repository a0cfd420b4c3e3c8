"""Greedy forward selection of features (Jiang and Ng 2006, Algorithm 2)."""

from collections.abc import Callable, Iterator, Sequence


def forward_selection(
    start: Sequence[str],
    candidates: Sequence[str],
    scores_of: Callable[[list[list[str]]], Sequence[float]],
) -> Iterator[tuple[list[str], float]]:
    """The starting set with its score, and again after each feature that strictly improves it.

    `scores_of` is given all of a round's sets at once. Of equal candidates the first wins.
    """
    chosen = list(start)
    [best] = scores_of([chosen])
    yield chosen, best
    while trials := [[*chosen, name] for name in candidates if name not in chosen]:
        scores = scores_of(trials)
        if max(scores) <= best:
            return
        best = max(scores)
        chosen = trials[scores.index(best)]
        yield chosen, best
