"""Features of how the candidate stands to the predicate.

Names such as b5 are Jiang and Ng's (2006). The other paths, the distance and the syntactic frame
are the standard verb features of Moschitti, Pighin and Basili's polynomial models.
"""

import re

from srltk.srl.features.constituent import marker
from srltk.srl.features.context import DOWN, NULL, UP, Pair
from srltk.srl.features.predicate import yes_or_no
from srltk.srl.features.registry import of_pair
from srltk.syntax.heads import PUNCTUATION

_REPEATED_STEP = re.compile(f"([{UP}{DOWN}][^{UP}{DOWN}]+)\\1+(?=[{UP}{DOWN}]|$)")


@of_pair("b5")
def path(p: Pair) -> str:
    return p.path


@of_pair("b6")
def side(p: Pair) -> str:
    return p.side


@of_pair("b18")
def category_and_path_length(p: Pair) -> str:
    return f"{p.sentence.labels[p.node]}-{p.steps + p.height + 1}"


@of_pair("b20")
def partial_path(p: Pair) -> str:
    return p.ascent


@of_pair("b21")
def path_to_highest_noun_phrase(p: Pair) -> str:
    labels = p.target.spine_labels
    top = max((height for height, label in enumerate(labels) if label == "NP"), default=None)
    if top is None:
        return NULL
    if top >= p.height:
        return UP.join([p.ascent, *labels[p.height + 1 : top + 1]])
    return DOWN.join([p.ascent, *reversed(labels[top : p.height])])


@of_pair("a3")
def is_predicate(p: Pair) -> str:
    return yes_or_no(p.side == "self")


@of_pair("a5")
def is_inside_noun_phrase(p: Pair) -> str:
    return yes_or_no(0 <= p.target.noun_phrase <= p.target.spine[p.height])


@of_pair("a7")
def has_verb_between(p: Pair) -> str:
    s, token = p.sentence, p.target.token
    if p.side == "left":
        return yes_or_no(s.verbs_before[token] > s.verbs_before[s.tree.ends[p.node]])
    return yes_or_no(s.verbs_before[s.tree.starts[p.node]] > s.verbs_before[token + 1])


@of_pair("compressed-path")
def compressed_path(p: Pair) -> str:
    return _REPEATED_STEP.sub(r"\1", p.path)


@of_pair("undirected-path")
def undirected_path(p: Pair) -> str:
    return p.path.replace(UP, " ").replace(DOWN, " ")


@of_pair("distance")
def tree_distance(p: Pair) -> int:
    return p.steps + p.height


@of_pair("syntactic-frame")
def syntactic_frame(p: Pair) -> str:
    """The NPs round the predicate, with the candidate among them (Xue and Palmer 2004)."""
    s, t = p.sentence, p.target
    shown = {t.node: "v", p.node: s.labels[p.node].upper()}
    for phrase in t.spine[1 : t.projection + 2]:
        for child in s.tree.children[phrase]:
            if s.labels[child] == "NP" and child not in t.heights:
                shown.setdefault(child, "np")
    return "_".join([shown[node] for node in sorted(shown)])


@of_pair("projected-path")
def projected_path(p: Pair) -> str:
    """The path down to the predicate's whole phrase, so that auxiliaries do not lengthen it."""
    t = p.target
    if p.height <= t.projection:
        return p.ascent + ("" if p.height == 1 else "+")
    return p.path[: len(p.path) - len(t.descents[t.projection])]


@of_pair("outline-path")
def outline_path(p: Pair) -> str:
    """The path with runs of one label merged, showing the subjects and objects that it passes."""
    t = p.target
    return f"{p.ascent}{t.levels[p.height].outline} {p.side}{'+' * (1 < p.height <= t.projection)}"


@of_pair("subject-rank")
def subject_rank(p: Pair) -> str:
    """How many subjects are nearer to the predicate, and whether the candidate is in one."""
    level = p.target.levels[p.height]
    return f"{min(level.subjects, 2)} {yes_or_no(level.subject == p.top)}"


@of_pair("top-controller")
def highest_governor(p: Pair) -> str:
    return p.target.levels[p.height].governor


@of_pair("sisters-between")
def sisters_between(p: Pair) -> str:
    if p.side == "self":
        return NULL
    s, stop, passed = p.sentence, p.target.spine[p.height - 1], list[str]()
    following = s.right_sisters if p.side == "left" else s.left_sisters
    node = following[p.top]
    while node != stop and len(passed) < 3:
        if s.labels[node] not in PUNCTUATION:
            passed.append(s.labels[node])
        node = following[node]
    return " ".join(passed)


@of_pair("slot")
def slot(p: Pair) -> str:
    """Such as "sell active right PP-to", which all but names the role."""
    return f"{p.target.lemma} {p.target.voice} {p.side} {marker(p.sentence, p.node)}"


@of_pair("gap")
def gap(p: Pair) -> int:
    tree, token = p.sentence.tree, p.target.token
    words = token - tree.ends[p.node] if p.side == "left" else tree.starts[p.node] - token - 1
    return max(words, 0).bit_length()
