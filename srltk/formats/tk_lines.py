"""Writing SVM-light-TK example lines for another program, and reading its predictions.

Reading example lines is `tk_examples`, which needs Numba.
"""

import math
import re
from collections.abc import Iterable, Iterator, Sequence

from srltk.formats.files import display_name, read_lines
from srltk.runtime.errors import InputError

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


def read_scores(path: str, encoding: str) -> Iterator[float]:
    for number, line in read_lines(path, encoding):
        if not line.isspace():
            try:
                score = float(line)
            except ValueError:
                score = math.nan
            if not math.isfinite(score):
                raise InputError(f"{display_name(path)}:{number}: expected one number, a score")
            yield score
