"""Head rules, after Collins (1999, appendix A).

One departure, which Jiang and Ng's worked example needs: a possessive is headed by the possessor,
not by its "'s".
"""

from functools import lru_cache

PUNCTUATION = frozenset({",", ".", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "NFP"})
_LEFT, _RIGHT = 1, -1
_NOUN_PHRASE = (_RIGHT, "NN|NNP|NNPS|NNS|NX|NML|JJR <NP $|ADJP|PRN CD JJ|JJS|RB|QP PRP|DT|WP")

# Where the search starts, and what it looks for, best first. "a|b" takes whichever comes first,
# and "<a" looks from the left.
_RULES = {
    "ADJP": (_LEFT, "NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB"),
    "ADVP": (_RIGHT, "RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN"),
    "CONJP": (_RIGHT, "CC RB IN"),
    "FRAG": (_RIGHT, ""),
    "LST": (_RIGHT, "LS :"),
    "NAC": (_LEFT, "NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW"),
    "NML": _NOUN_PHRASE,
    "NP": _NOUN_PHRASE,
    "NX": _NOUN_PHRASE,
    "PP": (_RIGHT, "IN TO VBG VBN RP FW <PP"),
    "PRT": (_RIGHT, "RP"),
    "QP": (_LEFT, "$ IN NNS NN JJ RB DT CD NCD QP JJR JJS"),
    "RRC": (_RIGHT, "VP NP ADVP ADJP PP"),
    "S": (_LEFT, "TO IN VP S SBAR ADJP UCP NP"),
    "SBAR": (_LEFT, "WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG"),
    "SBARQ": (_LEFT, "SQ S SINV SBARQ FRAG"),
    "SINV": (_LEFT, "VBZ VBD VBP VB MD VP S SINV ADJP NP"),
    "SQ": (_LEFT, "VBZ VBD VBP VB MD VP SQ"),
    "UCP": (_RIGHT, ""),
    "VP": (_LEFT, "TO VBD VBN MD VBZ VB VBG VBP VP ADJP NN NNS NP"),
    "WHADJP": (_LEFT, "CC WRB JJ ADJP"),
    "WHADVP": (_RIGHT, "CC WRB"),
    "WHNP": (_LEFT, "WDT WP WP$ WHADJP WHPP WHNP"),
    "WHPP": (_RIGHT, "IN TO FW"),
}
# Children that carry the meaning of a phrase whose head is a function word.
_CONTENT = {"PP": ("NP", "S", "SBAR", "ADJP", "ADVP"), "SBAR": ("S",), "VP": ("VP",)}


@lru_cache(maxsize=2**15)
def head_positions(production: tuple[str, ...]) -> tuple[int, int]:
    """For a label and its children's labels: which child is the head, and which has the content."""
    label, children = production[0], production[1:]
    if not children:
        return 0, 0
    head = _head_position(label, children)
    wanted = _CONTENT.get(label, ())
    return head, next((at for at, child in enumerate(children) if child in wanted), head)


def _head_position(label: str, children: tuple[str, ...]) -> int:
    direction, priorities = _RULES.get(label, (_LEFT, ""))
    positions = range(len(children))
    for priority in priorities.split():
        wanted = priority.removeprefix("<").split("|")
        for at in positions[:: _LEFT if priority[0] == "<" else direction]:
            if children[at] in wanted:
                return at
    order = positions[::direction]
    return next((at for at in order if children[at] not in {*PUNCTUATION, "POS"}), order[0])
