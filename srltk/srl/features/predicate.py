"""Features of the predicate alone. Names such as a1 are Jiang and Ng's (2006, Tables 1 and 3)."""

from srltk.srl.features.constituent import marker
from srltk.srl.features.context import NULL, Target
from srltk.srl.features.registry import of_predicate
from srltk.syntax.heads import PUNCTUATION


def yes_or_no(truth: bool) -> str:
    return "yes" if truth else "no"


@of_predicate("b1")
def lemma(t: Target) -> str:
    return t.lemma


@of_predicate("b2")
def subcategorisation(t: Target) -> str:
    return f"{t.sentence.labels[t.parent]} → {' '.join(t.sentence.child_labels(t.parent))}"


@of_predicate("a1", "morphology")
def stem(t: Target) -> str:
    return t.stem


@of_predicate("a2", "nomlex")
def noun_class(t: Target) -> str:
    return t.lexicon.nomlex.get(t.stem, [NULL])[0]


@of_predicate("a4", "defrel")
def is_defrel(t: Target) -> str:
    return yes_or_no(t.lemma in t.lexicon.defrel)


@of_predicate("a6")
def is_near_verb_phrase(t: Target) -> str:
    s, phrase = t.sentence, t.noun_phrase if t.noun_phrase >= 0 else t.node
    beside = (s.labels[s.left_sisters[phrase]], s.labels[s.right_sisters[phrase]])
    return yes_or_no("VP" in t.spine_labels or "VP" in beside)


@of_predicate("word")
def word(t: Target) -> str:
    return t.sentence.lowered[t.token]


@of_predicate("tag")
def tag(t: Target) -> str:
    return t.sentence.tags[t.token]


@of_predicate("voice")
def voice(t: Target) -> str:
    return t.voice


@of_predicate("previous-word")
def previous_word(t: Target) -> str:
    return t.sentence.lowered[t.token - 1]


@of_predicate("next-word")
def next_word(t: Target) -> str:
    return t.sentence.lowered[t.token + 1]


@of_predicate("complements")
def complements(t: Target) -> str:
    """The sisters to the right that are seldom mere modifiers."""
    s = t.sentence
    after = [s.labels[node] for node in s.tree.children[t.parent] if node > t.node]
    return " ".join([x for x in after if x in ("NP", "S", "SBAR", "VP", "ADJP", "PRT")])


@of_predicate("dependents")
def dependents(t: Target) -> str:
    """Which likely arguments the predicate's own phrase has; it then seeks fewer outside."""
    s, found = t.sentence, set()
    for node in (n for phrase in t.spine[1 : t.projection + 1] for n in s.tree.children[phrase]):
        if node not in t.heights:
            if (mark := marker(s, node)) in ("POS", "PP-of", "PP-by", "S-TO"):
                found.add(mark)
            elif node < t.node and mark.startswith(("NN", "NML")):
                found.add("N")
    return " ".join(sorted(found))


@of_predicate("is-head")
def is_head(t: Target) -> str:
    return yes_or_no(t.sentence.heads[t.parent] == t.token)


@of_predicate("controller")
def nearest_governor(t: Target) -> str:
    """A verb of control or raising, a support verb, or the noun that a clause modifies."""
    return next((level.governor for level in t.levels if level.governor != NULL), NULL)


@of_predicate("clause")
def clause(t: Target) -> str:
    """What the predicate's phrase hangs under, and whether a subject stands before it."""
    s, phrase = t.sentence, t.spine[t.projection]
    before = s.left_sisters[phrase]
    while before >= 0 and s.labels[before] in (*PUNCTUATION, "ADVP", "RB", "PP", "PRN"):
        before = s.left_sisters[before]
    return " ".join([s.labels[before], *t.spine_labels[t.projection + 1 : t.projection + 3]])


@of_predicate("frame", "frames")
def frame_roles(t: Target) -> str:
    return " ".join(t.frame.get("roles", [NULL]))


@of_predicate("class", "frames")
def verb_class(t: Target) -> str:
    return t.frame.get("class", "").partition("-")[0] or NULL


@of_predicate("nomlex", "nomlex")
def noun_classes(t: Target) -> str:
    return " ".join(t.lexicon.nomlex.get(t.stem, [NULL]))


def _meaning(t: Target, role: str) -> str:
    """Predicates of one class share their roles' descriptions, such as "job holder"."""
    return t.frame.get("roles", {}).get(role, NULL)


@of_predicate("meaning-A0", "frames")
def meaning_of_a0(t: Target) -> str:
    return _meaning(t, "A0")


@of_predicate("meaning-A1", "frames")
def meaning_of_a1(t: Target) -> str:
    return _meaning(t, "A1")


@of_predicate("meaning-A2", "frames")
def meaning_of_a2(t: Target) -> str:
    return _meaning(t, "A2")
