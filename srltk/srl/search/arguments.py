"""From labellings, which give roles to nodes, to arguments, which are spans."""

from collections.abc import Iterable, Iterator
from itertools import islice

from srltk.formats.records import Argument
from srltk.formats.roles import CONTINUATION
from srltk.srl.batch import DIGITS, Labellings


def arguments_of(labellings: Labellings) -> Iterator[list[Argument]]:
    """Those of each labelling."""
    candidates, (rows, roles, given) = labellings.candidates, labellings.choices
    probabilities = (candidates.likelihood[rows] * given).round(DIGITS).tolist()
    pieces = zip(roles.tolist(), *candidates.span[:, rows].tolist(), probabilities, strict=True)
    return (joined(islice(pieces, size)) for size in labellings.sizes.tolist())


def joined(pieces: Iterable[tuple[str, int, int, float]]) -> list[Argument]:
    """A C-X piece joins the latest X, or else starts one. Pieces that touch are fused."""
    arguments: list[Argument] = []
    latest: dict[str, Argument] = {}
    for label, start, end, probability in pieces:
        role = label.removeprefix(CONTINUATION)
        if role == label or role not in latest:
            latest[role] = {"role": role, "spans": [[start, end]], "probability": probability}
            arguments.append(latest[role])
            continue
        argument = latest[role]
        argument["probability"] = min(argument["probability"], probability)
        if argument["spans"][-1][1] == start:
            argument["spans"][-1][1] = end
        else:
            argument["spans"].append([start, end])
    return arguments
