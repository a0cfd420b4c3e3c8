"""Jiang and Ng's features n1 and n2, which describe the three arguments on either side."""

from collections.abc import Sequence

WINDOW = 3
NEEDED = ("b3", "b4", "b5", "b6")
_PARTS = {"n1": (0, 1, 2, 3), "n2": (0, 3)}  # places in NEEDED


def neighbour_features(
    names: Sequence[str], arguments: Sequence[Sequence[str]], roles: Sequence[str]
) -> tuple[str, ...]:
    """For the argument after those that have `roles`. Each argument is its `NEEDED` values."""
    current = len(roles)
    return tuple(
        f"{name}={'-'.join([*(arguments[at][part] for part in _PARTS[name]), *roles[at : at + 1]])}"
        for at in range(max(current - WINDOW, 0), min(current + WINDOW + 1, len(arguments)))
        if at != current
        for name in names
    )
