"""Between arguments, which are spans, and labellings, which give roles to nodes.

An argument in several pieces is a node labelled X followed by nodes labelled C-X.
"""

from collections.abc import Iterable

from srltk.formats.records import Argument, Predicate
from srltk.formats.roles import SUPPORT
from srltk.srl.structures import Labelling
from srltk.syntax.tree import Tree

CONTINUATION = "C-"
MOST_WORDS_IN_RUN = 4


def gold_labelling(tree: Tree, predicate: Predicate) -> Labelling:
    """What a classifier should learn from the annotation.

    As in Jiang and Ng (section 3.1), arguments that dominate the predicate or lie inside another
    are dropped. So are pieces that match no node.
    """
    token = predicate["token"]
    pieces = [
        (start, end, CONTINUATION * (order > 0) + argument["role"])
        for argument in predicate["gold"]
        for order, (start, end) in enumerate(sorted(argument["spans"]))
        if not start <= token < end or end - start == 1
    ]
    labelling = {}
    covered = 0
    for start, end, role in sorted(pieces, key=lambda p: (p[0], -p[1], p[2].endswith(SUPPORT))):
        if start >= covered:
            for node in _nodes_over(tree, start, end, token):
                labelling[node] = role
                role = CONTINUATION + role.removeprefix(CONTINUATION)
                covered = end
    return labelling


def _nodes_over(tree: Tree, start: int, end: int, token: int) -> list[int]:
    """The highest node over a span, or else a short run of sister words, as in a flat NP."""
    node = tree.tag_nodes[start]
    if start == token:
        return [node]
    while node > 0 and tree.starts[node - 1] == start and tree.ends[node - 1] <= end:
        node -= 1
    if tree.ends[node] == end:
        return [node]
    run = tree.tag_nodes[start:end]
    is_flat = len(run) <= MOST_WORDS_IN_RUN and len({tree.parents[word] for word in run}) == 1
    return run if is_flat else []


def arguments_of(
    tree: Tree, words: list[str], choices: Iterable[tuple[int, str, float]]
) -> list[Argument]:
    """A C-X piece joins the latest X, or else starts one. Pieces that touch are fused."""
    arguments: list[Argument] = []
    latest: dict[str, Argument] = {}
    for node, label, probability in choices:
        role = label.removeprefix(CONTINUATION)
        start, end = tree.starts[node], tree.ends[node]
        text = " ".join(words[start:end])
        if role == label or role not in latest:
            latest[role] = {
                "role": role,
                "spans": [[start, end]],
                "probability": probability,
                "text": text,
            }
            arguments.append(latest[role])
            continue
        argument = latest[role]
        argument["probability"] = min(argument["probability"], probability)
        if argument["spans"][-1][1] == start:
            argument["spans"][-1][1] = end
            argument["text"] += f" {text}"
        else:
            argument["spans"].append([start, end])
            argument["text"] += f" ... {text}"
    return arguments
