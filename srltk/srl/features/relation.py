"""Features of how the candidate stands to the predicate.

Names such as b5 are Jiang and Ng's (2006). The other paths, the distance and the syntactic frame
are the standard verb features of Moschitti, Pighin and Basili's polynomial models.
"""

import re

import numpy as np

from srltk.runtime.arrays import Owned, starts_of
from srltk.srl.candidates.pruning import is_verb_tag
from srltk.srl.features.constituent import Words, content_word, marker
from srltk.srl.features.context import DOWN, UP, Pairs, bit_length, yes_or_no
from srltk.srl.features.registry import of_pair
from srltk.syntax.column import Column, joint
from srltk.syntax.heads import PUNCTUATION
from srltk.syntax.treebank import NULL

_REPEATED_STEP = re.compile(f"([{UP}{DOWN}][^{UP}{DOWN}]+)\\1+(?=[{UP}{DOWN}]|$)")


@of_pair("b5")
def path(c: Pairs) -> Words:
    return c.path


@of_pair("b6")
def side(c: Pairs) -> Words:
    return c.side


@of_pair("b18")
def category_and_path_length(c: Pairs) -> Words:
    length = Column.of_numbers(c.steps + c.height + 1)
    return joint("{}-{}".format, c.treebank.labels[c.node], length)


@of_pair("b20")
def partial_path(c: Pairs) -> Words:
    return c.ascent


@of_pair("b21")
def path_to_highest_noun_phrase(c: Pairs) -> Words:
    p = c.targets
    top = p.highest(p.labels.among("NP"))[c.predicate]
    further = p.labels.slices(c.meeting + 1, top + 1).map(lambda labels: UP.join(["", *labels]))
    rest = further.where(top >= c.meeting, c.descent(np.maximum(top, c.base)))
    return joint(str.__add__, c.ascent, rest).where(top >= 0, NULL)


@of_pair("a3")
def is_predicate(c: Pairs) -> Words:
    return yes_or_no(c.is_self)


@of_pair("a5")
def is_inside_noun_phrase(c: Pairs) -> Words:
    phrase = c.targets.noun_phrase[c.predicate]
    return yes_or_no((phrase >= 0) & (phrase <= c.targets.spine[c.meeting]))


@of_pair("a7")
def has_verb_between(c: Pairs) -> Words:
    t = c.treebank
    verbs_before = starts_of(t.tags.test(is_verb_tag))
    on_left = verbs_before[c.token] > verbs_before[t.ends[c.node]]
    on_right = verbs_before[t.starts[c.node]] > verbs_before[c.token + 1]
    return yes_or_no(on_left | on_right)


@of_pair("compressed-path")
def compressed_path(c: Pairs) -> Words:
    return c.path.map(lambda path: _REPEATED_STEP.sub(r"\1", path))


@of_pair("undirected-path")
def undirected_path(c: Pairs) -> Words:
    return c.path.map(lambda path: path.replace(UP, " ").replace(DOWN, " "))


@of_pair("distance")
def tree_distance(c: Pairs) -> Column[int]:
    return Column.of_numbers(c.steps + c.height)


@of_pair("syntactic-frame")
def syntactic_frame(c: Pairs) -> Words:
    """The NPs round the predicate, with the candidate among them (Xue and Palmer 2004)."""
    t, p = c.treebank, c.targets
    frame = Owned.union(Owned.each(p.node), t.labelled(p.sisters_up_to(p.projection + 1), "NP"))
    starts = frame.starts(p.count)
    marks = Column((frame.items == p.node[frame.owners]).astype(np.int64), ("np", "v"))
    theirs, ours = frame.owners << 31 | frame.items, c.predicate << 31 | c.node
    before = marks.slices(starts[c.predicate], theirs.searchsorted(ours))
    after = marks.slices(theirs.searchsorted(ours, "right"), starts[c.predicate + 1])
    return joint(lambda a, own, b: "_".join([*a, own.upper(), *b]), before, t.labels[c.node], after)


@of_pair("projected-path")
def projected_path(c: Pairs) -> Words:
    """The path down to the predicate's whole phrase, so that auxiliaries do not lengthen it."""
    inside = Column((c.height != 1).astype(np.int64), ("", "+"))
    rest = c.descent(c.projection).where(c.meeting > c.projection, inside)
    return joint(str.__add__, c.ascent, rest)


@of_pair("outline-path")
def outline_path(c: Pairs) -> Words:
    """The path with runs of one label merged. A + marks a step past a subject or an object."""
    t, p = c.treebank, c.targets
    passes = p.labels.among("VP") & t.labels[t.left_sisters[p.below]].among("NP")
    is_introduced = p.labels.among("SBAR") & (p.spine + 1 != p.below)
    detail = t.labels[p.spine + 1].where(is_introduced, "").where(~passes & (p.subject < 0), "+")
    steps = joint(str.__add__, p.labels, detail).slices(c.projection + 1, c.meeting)
    is_inside = Column.of_numbers((c.height > 1) & (c.meeting <= c.projection))
    mark = is_inside.map(lambda holds: "+" if holds else "")
    return joint("{}{} {}{}".format, c.ascent, steps.map(_outline), c.side, mark)


def _outline(upwards: tuple[str, ...]) -> str:
    outline = last = ""
    for step in upwards:
        if step != last and (step, last) != ("VP", "VP+"):
            outline = DOWN + step + outline
        last = step
    return outline


@of_pair("subject-rank")
def subject_rank(c: Pairs) -> Words:
    """How many subjects are nearer to the predicate, and whether the candidate is in one."""
    subject = c.targets.subject
    before = starts_of(subject >= 0)
    nearer = np.minimum(before[c.meeting] - before[c.base], 2)
    ranks = [f"{count} {answer}" for count in range(3) for answer in ("no", "yes")]
    return Column(2 * nearer + (subject[c.meeting] == c.top), ranks)


@of_pair("top-controller")
def highest_governor(c: Pairs) -> Words:
    p = c.targets
    latest = np.maximum.accumulate(np.where(p.governs, p.row, -1))[c.meeting]
    return p.head_stem(np.where(latest < c.base, -1, latest))


@of_pair("sisters-between")
def sisters_between(c: Pairs) -> Words:
    """The three nearest to the candidate."""
    t = c.treebank
    counts = ~t.child_labels.among(*PUNCTUATION)
    labels, before = t.child_labels[counts], np.append(starts_of(counts), 0)
    own, spine = t.places[c.top], before[t.places[c.targets.below[c.meeting]] + ~c.is_left]
    start = np.where(c.is_left, before[own + 1], np.maximum(spine, before[own] - 3))
    stop = np.where(c.is_left, np.minimum(spine, start + 3), before[own])
    between = labels.slices(start, stop)
    ordered = between.map(" ".join).where(c.is_left, between.map(lambda x: " ".join(x[::-1])))
    return ordered.where(~c.is_self, NULL)


@of_pair("slot")
def slot(c: Pairs) -> Words:
    """Such as "sell active right PP-to", which all but names the role."""
    lemma, voice = c.targets.lemma[c.predicate], c.targets.voice[c.predicate]
    return joint("{} {} {} {}".format, lemma, voice, c.side, marker(c.treebank, c.node))


@of_pair("frame-slot", "frames")
def slot_in_frame(c: Pairs) -> Words:
    """The same, shared by all the predicates whose roles are described alike."""
    roles = c.targets.frame.map(lambda frame: " ".join(frame.get("roles", {}).values()))
    return joint("{} {} {}".format, roles[c.predicate], c.side, marker(c.treebank, c.node))


@of_pair("content-class", "morphology", "nomlex")
def noun_class_of_content_word(c: Pairs) -> Words:
    stems, classes = c.targets.lexicon.morphology, c.targets.lexicon.nomlex
    words = content_word(c.treebank, c.node)
    return words.map(lambda word: classes.get(stems.get(word, word), [NULL])[0])


@of_pair("gap")
def gap(c: Pairs) -> Column[int]:
    t = c.treebank
    words = np.where(c.is_left, c.token - t.ends[c.node], t.starts[c.node] - c.token - 1)
    return bit_length(np.maximum(words, 0))
