"""Dependencies to trees in the manner of the Penn Treebank (Bies et al. 1995).

Each word, from the bottom up, makes one phrase of itself and its dependents' phrases.
"""

from collections.abc import Iterator
from itertools import accumulate

from srltk.syntax.heads import PUNCTUATION
from srltk.text.chart import Chart, Phrase
from srltk.text.clauses import clauses
from srltk.text.dependencies import AUXILIARIES, SUBJECTS, Dependencies, top_down
from srltk.text.repairs import repaired

_PREMODIFIERS = frozenset({"amod", "compound", "nmod", "nummod", "det", "predet", "quantmod"})
_BARE = _PREMODIFIERS | AUXILIARIES | {"cc", "preconj", "case", "mark", "punct"}
_WH_TAGS = frozenset({"WDT", "WP", "WP$", "WRB"})
_BY_TAG = {
    tag: category
    for category, tags in {
        "VP": "VB VBD VBG VBN VBP VBZ MD",
        "ADJP": "JJ JJR JJS AFX",
        "ADVP": "RB RBR RBS RP WRB",
        "PP": "IN TO",
        "INTJ": "UH",
        "LST": "LS",
    }.items()
    for tag in tags.split()
}
_BY_LABEL = {
    **dict.fromkeys(
        [*SUBJECTS, "dobj", "pobj", "attr", "dative", "appos", "poss", "npadvmod"], "NP"
    ),
    "prt": "PRT",
    "advmod": "ADVP",
    "cc": "CONJP",
    "preconj": "CONJP",
}


def tree_of(sentence: Dependencies) -> str:
    """The words must be spelt as in a tree."""
    sentence = repaired(sentence)
    chart = Chart(sentence)
    *words, (_, _, roots) = _bottom_up(sentence)
    for word, left, right in words:
        chart.phrases[word] = chart.enclosed(_phrase(chart, word, left, right))
    tops = chart.of(roots) or chart.leaves[:1]
    if len(tops) > 1 or tops[0] is chart.leaves[tops[0].start]:
        tops = [chart.node("S" if len(tops) > 1 else "X", tops)]
    return chart.widened(tops[0], 0, len(chart.leaves)).text


def _bottom_up(sentence: Dependencies) -> Iterator[tuple[int, list[int], list[int]]]:
    """Each word but the marks, with its left and right dependents; at last -1, with the roots.

    Arcs may cross. A dependent that is cut off from its head goes to the next head up.
    """
    is_word = [tag not in PUNCTUATION for tag in sentence.tags]
    # A word's phrase reaches from `first` to `last`, in a count that skips the marks.
    first = list(accumulate(is_word))
    last = first.copy()
    placed: list[list[int]] = [[] for _ in range(len(is_word) + 1)]
    for word in reversed(top_down(sentence.dependents())):
        dependents, above = sorted(placed[word]), placed[sentence.heads[word]]
        if not is_word[word]:
            above += dependents
            continue
        left: list[int] = []
        right: list[int] = []
        for other in reversed(dependents):
            if last[other] == first[word] - 1:
                first[word] = first[other]
                left.insert(0, other)
            elif other < word:
                above.append(other)
        for other in dependents:
            if first[other] == last[word] + 1:
                last[word] = last[other]
                right.append(other)
            elif other > word:
                above.append(other)
        above.append(word)
        yield word, left, right
    yield -1, [], sorted(placed[-1])


def _phrase(chart: Chart, word: int, left: list[int], right: list[int]) -> Phrase:
    tag, label = chart.tags[word], chart.labels[word]
    if tag in _WH_TAGS:
        chart.wh.add(word)
    if not left and not right and (label in _BARE or _stays_bare(chart, word)):
        return chart.leaves[word]
    category = _BY_TAG.get(tag, "NP")
    if label in ("prep", "agent"):
        category = "PP"
    elif label in _PREMODIFIERS or label == "acomp":
        category = "ADJP" if category == "VP" else category
    elif category == "VP" or any(chart.labels[other] in SUBJECTS for other in left):
        return clauses(chart, word, left, right)
    elif not (category == "PP" and right) or label in ("prt", "cc"):
        category = _BY_LABEL.get(label, category)
    if chart.wh:  # "which town", "in which", "most of which"
        objects = [other for other in right[:1] if category == "PP" or chart.words[other] == "of"]
        if chart.wh.intersection(left + objects):
            chart.wh.add(word)
    return _headed(chart, category, word, left, right)


def _stays_bare(chart: Chart, word: int) -> bool:
    label, tags = chart.labels[word], chart.tags
    return (
        (label == "neg" and chart.words[word] != "never")
        or (label == "poss" and tags[word] in ("PRP$", "WP$"))
        or (label == "pcomp" and tags[word] in ("IN", "TO"))
        or (label == "advmod" and tags[chart.heads[word]][:2] in ("JJ", "RB", "CD"))
        or chart.words[word] == "nt"
    )


def _headed(chart: Chart, category: str, word: int, left: list[int], right: list[int]) -> Phrase:
    """The word with what goes before it, then a level for each kind of thing that follows."""
    labels = chart.labels
    base = [*chart.of(left), chart.leaves[word]]
    if category == "NP":
        category, base = _before_noun(chart, word, left, base)
    if not right:
        return chart.node(category, base)
    if labels[right[-1]] == "case":
        return chart.node("NP", base + chart.of(right))
    own, joined, shared = chart.conjuncts(right)
    if (
        joined
        and not own
        and category != "PP"
        and all(p.end - p.start == 1 for p in chart.of(joined))
    ):
        base, joined = base + [chart.leaves[other] for other in joined], []
    while own and (category not in ("NP", "NML", "QP") or labels[own[0]] in ("nummod", "case")):
        base.append(chart.phrases[own[0]])
        own = own[1:]
    phrase = chart.node(category, base)
    for more in filter(None, (own, joined, shared)):
        phrase = chart.node(category, [phrase, *chart.of(more)])
    return phrase


def _before_noun(
    chart: Chart, noun: int, left: list[int], base: list[Phrase]
) -> tuple[str, list[Phrase]]:
    labels = chart.labels
    # In "a failed [takeover bid]" the participle needs its argument as one node.
    for at in reversed(range(len(left) - 1)):
        if base[at].label in ("VBN", "VBG") and labels[left[at]] == "amod":
            base[at + 1 :] = [chart.node("NML", base[at + 1 :])]
    if chart.tags[noun] == "CD" and left:
        if labels[noun] in ("nummod", "quantmod"):
            return "QP", base
        if any(labels[other] == "quantmod" for other in left):
            base = [chart.node("QP", base)]
    return "NML" if labels[noun] in _PREMODIFIERS else "NP", base
