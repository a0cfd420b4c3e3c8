"""Features of the predicate alone. Names such as a1 are Jiang and Ng's (2006, Tables 1 and 3)."""

import numpy as np

from srltk.srl.features.constituent import Words, marker
from srltk.srl.features.context import Targets, yes_or_no
from srltk.srl.features.registry import of_predicate
from srltk.syntax.column import joint
from srltk.syntax.heads import PUNCTUATION
from srltk.syntax.treebank import NULL

_COMPLEMENTS = ("NP", "S", "SBAR", "VP", "ADJP", "PRT")
_DEPENDENTS = frozenset({"POS", "PP-of", "PP-by", "S-TO", "N"})


@of_predicate("b1")
def lemma(p: Targets) -> Words:
    return p.lemma


@of_predicate("b2")
def subcategorisation(p: Targets) -> Words:
    return p.treebank.productions[p.parent].map(lambda rule: f"{rule[0]} → {' '.join(rule[1:])}")


@of_predicate("a1", "morphology")
def stem(p: Targets) -> Words:
    return p.stem


@of_predicate("a2", "nomlex")
def noun_class(p: Targets) -> Words:
    return p.stem.map(lambda stem: p.lexicon.nomlex.get(stem, [NULL])[0])


@of_predicate("nomlex", "nomlex")
def noun_classes(p: Targets) -> Words:
    return p.stem.map(lambda stem: " ".join(p.lexicon.nomlex.get(stem, [NULL])))


@of_predicate("a4", "defrel")
def is_defrel(p: Targets) -> Words:
    return yes_or_no(p.lemma.test(p.lexicon.defrel.__contains__))


@of_predicate("a6")
def is_near_verb_phrase(p: Targets) -> Words:
    t, phrase = p.treebank, np.where(p.noun_phrase >= 0, p.noun_phrase, p.node)
    is_verb_phrase = t.labels.among("VP")
    is_beside = is_verb_phrase[t.left_sisters[phrase]] | is_verb_phrase[t.right_sisters[phrase]]
    return yes_or_no(is_beside | (p.lowest(is_verb_phrase[p.spine]) >= 0))


@of_predicate("word")
def predicate_word(p: Targets) -> Words:
    return p.treebank.lowered[p.token]


@of_predicate("tag")
def predicate_tag(p: Targets) -> Words:
    return p.treebank.tags[p.token]


@of_predicate("voice")
def voice(p: Targets) -> Words:
    return p.voice


@of_predicate("previous-word")
def word_before_predicate(p: Targets) -> Words:
    return p.treebank.lowered[p.token - 1]


@of_predicate("next-word")
def word_after_predicate(p: Targets) -> Words:
    return p.treebank.lowered[p.token + 1]


@of_predicate("complements")
def complements(p: Targets) -> Words:
    """The sisters to the right that are seldom mere modifiers."""
    t = p.treebank
    after = t.child_labels.slices(t.places[p.node] + 1, t.child_stops[p.parent])
    return after.map(lambda labels: " ".join([x for x in labels if x in _COMPLEMENTS]))


@of_predicate("dependents")
def dependents(p: Targets) -> Words:
    """Which likely arguments the predicate's own phrase has; it then seeks fewer outside."""
    sisters = p.sisters_up_to(p.projection)
    marks = marker(p.treebank, sisters.items)
    is_noun = marks.test(lambda mark: mark.startswith(("NN", "NML")))
    marks = marks.where(~is_noun | (sisters.items > p.node[sisters.owners]), "N")
    listed = marks.runs(sisters.starts(p.count))
    return listed.map(lambda marks: " ".join(sorted(_DEPENDENTS.intersection(marks))))


@of_predicate("markers")
def first_two_marked_dependents(p: Targets) -> Words:
    """Such as "POS PP-of" for a noun, or "PP-to S-TO" for a verb."""
    sisters = p.sisters_up_to(p.projection)
    marks = marker(p.treebank, sisters.items)
    is_marked = marks.test(lambda mark: mark.startswith(("PP", "S-", "SBAR", "POS")))
    listed = marks[is_marked].runs(sisters.where(is_marked).starts(p.count))
    return listed.map(lambda marks: " ".join(marks[:2]))


@of_predicate("auxiliary")
def auxiliary(p: Targets) -> Words:
    return p.auxiliary


@of_predicate("is-head")
def predicate_is_head(p: Targets) -> Words:
    return yes_or_no(p.treebank.heads[p.parent] == p.token)


@of_predicate("controller")
def nearest_governor(p: Targets) -> Words:
    """A verb of control or raising, a support verb, or the noun that a clause modifies."""
    return p.head_stem(p.lowest(p.governs))


@of_predicate("clause")
def clause(p: Targets) -> Words:
    """What the predicate's phrase hangs under, and whether a subject stands before it."""
    t = p.treebank
    counts = ~t.labels.among(*PUNCTUATION, "ADVP", "RB", "PP", "PRN")
    before = t.nearest(counts, t.left_sisters)[t.left_sisters[p.spine[p.projection]]]
    above = p.labels.slices(p.projection + 1, np.minimum(p.projection + 3, p.roof))
    return joint(lambda before, above: " ".join([before, *above]), t.labels[before], above)


@of_predicate("frame", "frames")
def frame_roles(p: Targets) -> Words:
    return p.frame.map(lambda frame: " ".join(frame.get("roles", [NULL])))


@of_predicate("class", "frames")
def verb_class(p: Targets) -> Words:
    return p.frame.map(lambda frame: frame.get("class", "").partition("-")[0] or NULL)


def _meaning(p: Targets, role: str) -> Words:
    """Predicates of one class share their roles' descriptions, such as "job holder"."""
    return p.frame.map(lambda frame: frame.get("roles", {}).get(role, NULL))


@of_predicate("meaning-A0", "frames")
def meaning_of_a0(p: Targets) -> Words:
    return _meaning(p, "A0")


@of_predicate("meaning-A1", "frames")
def meaning_of_a1(p: Targets) -> Words:
    return _meaning(p, "A1")


@of_predicate("meaning-A2", "frames")
def meaning_of_a2(p: Targets) -> Words:
    return _meaning(p, "A2")
