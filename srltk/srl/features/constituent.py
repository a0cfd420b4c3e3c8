"""Features of the candidate alone. Names such as b11FW are Jiang and Ng's (2006, Table 1)."""

import numpy as np

from srltk.runtime.arrays import Ints, Owned
from srltk.srl.features.context import bit_length, stem_of
from srltk.srl.features.registry import of_node
from srltk.syntax.column import Column, joint
from srltk.syntax.treebank import NULL, Treebank

_TIME_WORDS = frozenset(
    """
    monday tuesday wednesday thursday friday saturday sunday january february march april june july
    august september october november december jan. feb. aug. sept. oct. nov. dec. spring summer
    autumn winter today tonight tomorrow yesterday morning afternoon evening night noon midnight
    minute minutes hour hours day days week weeks weekend month months quarter quarters year years
    decade decades century centuries season period time times moment daily weekly monthly quarterly
    yearly annual annually now then ago recent recently early earlier later latest soon already
    currently previously future
    """.split()  # noqa: SIM905
)
Words = Column[str]


@of_node("b3")
def category(t: Treebank, node: Ints) -> Words:
    return t.labels[node]


@of_node("b4")
def head_word(t: Treebank, node: Ints) -> Words:
    return t.words[t.heads[node]]


@of_node("head-tag")
def head_tag(t: Treebank, node: Ints) -> Words:
    return t.tags[t.heads[node]]


@of_node("b11FW")
def first_word(t: Treebank, node: Ints) -> Words:
    return t.words[t.starts[node]]


@of_node("b11LW")
def last_word(t: Treebank, node: Ints) -> Words:
    return t.words[t.ends[node] - 1]


@of_node("b11FP")
def first_tag(t: Treebank, node: Ints) -> Words:
    return t.tags[t.starts[node]]


@of_node("b11LP")
def last_tag(t: Treebank, node: Ints) -> Words:
    return t.tags[t.ends[node] - 1]


@of_node("b12L")
def left_sister(t: Treebank, node: Ints) -> Words:
    return t.labels[t.left_sisters[node]]


@of_node("b12R")
def right_sister(t: Treebank, node: Ints) -> Words:
    return t.labels[t.right_sisters[node]]


@of_node("b13LH")
def left_sister_head(t: Treebank, node: Ints) -> Words:
    return head_word(t, t.left_sisters[node])


@of_node("b13LP")
def left_sister_head_tag(t: Treebank, node: Ints) -> Words:
    return head_tag(t, t.left_sisters[node])


@of_node("b13RH")
def right_sister_head(t: Treebank, node: Ints) -> Words:
    return head_word(t, t.right_sisters[node])


@of_node("b13RP")
def right_sister_head_tag(t: Treebank, node: Ints) -> Words:
    return head_tag(t, t.right_sisters[node])


@of_node("b14")
def parent(t: Treebank, node: Ints) -> Words:
    return t.labels[t.parents[node]]


@of_node("b15H")
def parent_head(t: Treebank, node: Ints) -> Words:
    return head_word(t, t.parents[node])


@of_node("b15P")
def parent_head_tag(t: Treebank, node: Ints) -> Words:
    return head_tag(t, t.parents[node])


@of_node("b16")
def head_under_pp(t: Treebank, node: Ints) -> Words:
    return head_word(t, node).where(parent(t, node).among("PP"), NULL)


def _pp_object(t: Treebank, node: Ints) -> Ints:
    return t.labelled(t.children(t.labelled(Owned.each(node), "PP")), "NP").last(len(node))


@of_node("b17H")
def pp_object_head(t: Treebank, node: Ints) -> Words:
    return head_word(t, _pp_object(t, node))


@of_node("b17P")
def pp_object_head_tag(t: Treebank, node: Ints) -> Words:
    return head_tag(t, _pp_object(t, node))


@of_node("b19")
def time_word(t: Treebank, node: Ints) -> Words:
    times = np.append(t.lowered.test(_TIME_WORDS.__contains__).nonzero()[0], len(t.words) - 1)
    first = times[times.searchsorted(t.starts[node])]
    return t.lowered[first].where(first < t.ends[node], NULL)


@of_node("governor")
def governing_category(t: Treebank, node: Ints) -> Words:
    """S for a subject and VP for an object (Gildea and Jurafsky 2002)."""
    return t.labels[t.nearest(t.labels.among("S", "VP"), t.parents)[node]]


@of_node("head")
def lowered_head(t: Treebank, node: Ints) -> Words:
    return t.lowered[t.heads[node]]


@of_node("first")
def lowered_first_word(t: Treebank, node: Ints) -> Words:
    return t.lowered[t.starts[node]]


@of_node("before")
def word_before(t: Treebank, node: Ints) -> Words:
    return t.lowered[t.starts[node] - 1]


@of_node("after")
def word_after(t: Treebank, node: Ints) -> Words:
    return t.lowered[t.ends[node]]


@of_node("content")
def content_word(t: Treebank, node: Ints) -> Words:
    return t.lowered[t.contents[node]]


def _is_time(word: str) -> bool:
    return word in _TIME_WORDS or (len(word) == 4 and word.startswith(("19", "20")))


@of_node("content-type")
def content_type(t: Treebank, node: Ints) -> Words:
    """A coarse class of the content word: a time, or else its tag."""
    return t.tags[t.contents[node]].where(~content_word(t, node).test(_is_time), "time")


@of_node("ending")
def content_ending(t: Treebank, node: Ints) -> Words:
    return content_word(t, node).map(lambda word: word[-3:])


@of_node("content-stem")
def content_stem(t: Treebank, node: Ints) -> Words:
    return content_word(t, node).map(stem_of)


@of_node("tags-around")
def tags_around(t: Treebank, node: Ints) -> Words:
    return joint("{} {}".format, t.tags[t.starts[node] - 1], t.tags[t.ends[node]])


@of_node("marker")
def marker(t: Treebank, node: Ints) -> Words:
    """The category, with the word that introduces it if it is a PP, a clause or an adverb."""
    label = category(t, node)
    has_word = label.among("PP", "SBAR", "ADVP", "RB", "WHADVP", "WHPP", "CC")
    is_clause = label.among("S", "VP")
    detail = lowered_head(t, node).where(has_word, head_tag(t, node).where(is_clause, ""))
    shown = label.where(has_word | is_clause | ~last_tag(t, node).among("POS", "PRP$"), "POS")
    return joint(lambda label, detail: f"{label}-{detail}" if detail else label, shown, detail)


@of_node("next-marker")
def right_sister_marker(t: Treebank, node: Ints) -> Words:
    return marker(t, t.right_sisters[node])


@of_node("production")
def production(t: Treebank, node: Ints) -> Words:
    return t.productions[node].map(lambda labels: " ".join(labels[:5]))


@of_node("length")
def length(t: Treebank, node: Ints) -> Column[int]:
    return bit_length(t.ends[node] - t.starts[node])
