"""Choosing each predicate's candidates among the nodes that do not cover it."""

from collections.abc import Callable

import numpy as np

from srltk.runtime.arrays import Owned
from srltk.srl.batch import Candidates, Predicates
from srltk.syntax.heads import PUNCTUATION
from srltk.syntax.treebank import Treebank

_NEAR_CHILDREN = {"NP": ("NP", "PP", "SBAR", "VP"), "PP": ("NP", "PP"), "S": ("NP", "VP")}
_COMPLEMENTS = ("NP", "PP", "S", "SBAR", "ADJP")
_LIGHT_VERBS = frozenset(
    """
    do does did doing done get gets got getting gotten give gives gave giving given have has had
    having make makes made making take takes took taking taken
    """.split()  # noqa: SIM905
)


def is_verb_tag(label: str) -> bool:
    return label.startswith("VB")


def sisters_of_spine(p: Predicates) -> Owned:
    """The sisters of the predicate and of each of its ancestors."""
    rows, children = p.treebank.children(Owned.each(p.spine.items))
    return Owned(p.spine.owners[rows], children).where(children != p.spine.items[rows - 1])


def every_node(p: Predicates) -> list[Owned]:
    owners, sisters = sisters_of_spine(p)
    rows, nodes = Owned.ranges(sisters, p.treebank.afters[sisters] - sisters)
    return [Owned(owners[rows], nodes)]


def xue_palmer(p: Predicates) -> list[Owned]:
    """Xue and Palmer (2004): sisters along the spine, less conjuncts, plus a PP's children."""
    t, sisters = p.treebank, sisters_of_spine(p)
    is_coordination = t.has_child(t.labels.among("CC", "CONJP") & (t.left_sisters >= 0))
    is_conjunct = is_coordination[t.parents] & (t.labels.codes == t.labels.codes[t.parents])
    kept = sisters.where(~is_conjunct[sisters.items])
    return [kept, t.children(t.labelled(kept, "PP"))]


def near(p: Predicates) -> list[Owned]:
    """Sisters along the spine, and the few nodes inside them that are often arguments."""
    t, sisters = p.treebank, sisters_of_spine(p)
    sisters = sisters.where(~t.labels[sisters.items].among(*PUNCTUATION))
    is_verb = t.tags[p.token].test(is_verb_tag)
    found = []
    if is_verb.any():
        found += _near_verb(t, sisters.where(is_verb[sisters.owners]))
        is_light = is_verb & t.lowered[p.token].test(_LIGHT_VERBS.__contains__)
        found += [_object_noun(p, Owned.each(p.node).where(is_light))] if is_light.any() else []
    if not is_verb.all():
        others = sisters.where(~is_verb[sisters.owners])
        found += [others, *_support(t, others.where(others.items > p.node[others.owners]))]
    return found


def _near_verb(t: Treebank, sisters: Owned) -> list[Owned]:
    labels, parents = t.labels[sisters.items], t.labels[t.parents[sisters.items]]
    introduces = labels.among("TO") | (labels.among("IN") & parents.among("PP", "SBAR"))
    inner = t.children(sisters.where(t.child_counts[sisters.items] > 1))
    labels, parents = t.labels[inner.items], t.labels[t.parents[inner.items]]
    is_near = [parents.among(above) & labels.among(*own) for above, own in _NEAR_CHILDREN.items()]
    return [sisters.where(~introduces), inner.where(np.logical_or.reduce(is_near))]


def _object_noun(p: Predicates, verbs: Owned) -> Owned:
    """In "take a [look] at it" the noun alone is an argument (AM-PRR in PropBank 3)."""
    t = p.treebank
    objects = t.labelled(t.children(Owned(verbs.owners, t.parents[verbs.items])), "NP")
    last = Owned.each(objects.where(objects.items > p.node[objects.owners]).last(len(p)))
    owners, phrases = last.where(t.child_counts[last.items] > 1)
    phrases += t.labels[phrases + 1].among("NP")  # without the modifiers that follow
    words = t.children(Owned(owners, phrases).where(t.child_counts[phrases] > 1))
    nouns = Owned.each(t.labelled(words, "NN", "NNS").last(len(p)))
    return nouns.where(nouns.items >= 0)


def _support(t: Treebank, later: Owned) -> list[Owned]:
    """In a VP or relative clause after a noun: "the offer that [Ann] has [made] [to us]"."""
    clauses = t.labelled(later, "SBAR")
    relative = clauses.where(t.labels[t.parents[clauses.items]].among("NP"))
    phrases = Owned.union(t.labelled(later, "VP"), t.labelled(t.children(relative), "S"))
    is_phrase = t.labels.among("VP")
    is_main_verb = t.labels.test(is_verb_tag) & ~t.has_child(is_phrase)[t.parents]
    is_wanted = is_main_verb | t.labels.among(*_COMPLEMENTS)
    found = []
    while len(phrases.items):
        children = t.children(phrases)
        found.append(children.where(is_wanted[children.items]))
        phrases = children.where(is_phrase[children.items])
    return found


PRUNINGS: dict[str, Callable[[Predicates], list[Owned]]] = {
    "none": every_node,
    "xue-palmer": xue_palmer,
    "near": near,
}


def candidates_of(predicates: Predicates, pruning: str) -> Candidates:
    """A predicate that is not a verb may also be its own argument."""
    themselves = Owned.each(predicates.node).where(~predicates.kind.among("verb"))
    return Candidates(predicates, *Owned.union(themselves, *PRUNINGS[pruning](predicates)))
