"""Writing SVM-light-TK example lines. Reading them is `tk_examples`, which needs Numba."""

import re
from collections.abc import Iterable, Sequence

Vector = Iterable[tuple[int, float]]
_MARKER = re.compile(r"\|(?=(?:BT|ET|BV|EV|BS|ES)\|)")


def example_line(label: str, trees: Sequence[str], vectors: Sequence[Vector] = ()) -> str:
    """The format has no escapes, so a word that holds a marker has its bar broken."""
    parts = [label]
    for tree in trees:
        parts += ["|BT|", _MARKER.sub("¦", tree)]
    if trees:
        parts.append("|ET|")
    for position, vector in enumerate(vectors):
        if position:
            parts.append("|BV|")
        parts += [f"{index}:{value:.8g}" for index, value in vector]
    if vectors:
        parts.append("|EV|")
    return " ".join(parts) + "\n"
