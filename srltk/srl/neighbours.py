"""Jiang and Ng's features n1 and n2, which describe the three arguments on either side."""

from collections.abc import Sequence

WINDOW = 3
PARTS = {"n1": ("b3", "b4", "b5", "b6"), "n2": ("b3", "b6")}
NEEDED = PARTS["n1"]


def neighbour_pairs(
    names: Sequence[str], arguments: Sequence[Sequence[str]], roles: Sequence[str]
) -> list[str]:
    """For the argument after those that have `roles`. Each argument is its `NEEDED` pairs."""
    current, pairs = len(roles), []
    for at in range(max(current - WINDOW, 0), min(current + WINDOW + 1, len(arguments))):
        if at != current:
            values = dict(pair.split("=", 1) for pair in arguments[at])
            for name in names:
                parts = [values[part] for part in PARTS[name]] + list(roles[at : at + 1])
                pairs.append(f"{name}={'-'.join(parts)}")
    return pairs
