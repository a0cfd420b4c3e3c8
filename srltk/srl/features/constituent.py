"""Features of the candidate alone. Names such as b11FW are Jiang and Ng's (2006, Table 1)."""

from srltk.srl.features.context import NULL, Sentence
from srltk.srl.features.registry import of_node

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


@of_node("b3")
def category(s: Sentence, node: int) -> str:
    return s.labels[node]


@of_node("b4")
def head_word(s: Sentence, node: int) -> str:
    return s.head_word(node)


@of_node("b11FW")
def first_word(s: Sentence, node: int) -> str:
    return s.words[s.tree.starts[node]]


@of_node("b11LW")
def last_word(s: Sentence, node: int) -> str:
    return s.words[s.tree.ends[node] - 1]


@of_node("b11FP")
def first_tag(s: Sentence, node: int) -> str:
    return s.tags[s.tree.starts[node]]


@of_node("b11LP")
def last_tag(s: Sentence, node: int) -> str:
    return s.tags[s.tree.ends[node] - 1]


@of_node("b12L")
def left_sister(s: Sentence, node: int) -> str:
    return s.labels[s.left_sisters[node]]


@of_node("b12R")
def right_sister(s: Sentence, node: int) -> str:
    return s.labels[s.right_sisters[node]]


@of_node("b13LH")
def left_sister_head(s: Sentence, node: int) -> str:
    return s.head_word(s.left_sisters[node])


@of_node("b13LP")
def left_sister_head_tag(s: Sentence, node: int) -> str:
    return s.head_tag(s.left_sisters[node])


@of_node("b13RH")
def right_sister_head(s: Sentence, node: int) -> str:
    return s.head_word(s.right_sisters[node])


@of_node("b13RP")
def right_sister_head_tag(s: Sentence, node: int) -> str:
    return s.head_tag(s.right_sisters[node])


@of_node("b14")
def parent(s: Sentence, node: int) -> str:
    return s.labels[s.tree.parents[node]]


@of_node("b15H")
def parent_head(s: Sentence, node: int) -> str:
    return s.head_word(s.tree.parents[node])


@of_node("b15P")
def parent_head_tag(s: Sentence, node: int) -> str:
    return s.head_tag(s.tree.parents[node])


@of_node("b16")
def head_under_pp(s: Sentence, node: int) -> str:
    return s.head_word(node) if parent(s, node) == "PP" else NULL


def _pp_object(s: Sentence, node: int) -> int:
    children = s.tree.children[node] if s.labels[node] == "PP" else ()
    return max((child for child in children if s.labels[child] == "NP"), default=-1)


@of_node("b17H")
def pp_object_head(s: Sentence, node: int) -> str:
    return s.head_word(_pp_object(s, node))


@of_node("b17P")
def pp_object_head_tag(s: Sentence, node: int) -> str:
    return s.head_tag(_pp_object(s, node))


@of_node("b19")
def time_word(s: Sentence, node: int) -> str:
    words = s.lowered[s.tree.starts[node] : s.tree.ends[node]]
    return next(filter(_TIME_WORDS.__contains__, words), NULL)


@of_node("head-tag")
def head_tag(s: Sentence, node: int) -> str:
    return s.head_tag(node)


@of_node("governor")
def governing_category(s: Sentence, node: int) -> str:
    """S for a subject and VP for an object (Gildea and Jurafsky 2002)."""
    above = map(s.labels.__getitem__, s.tree.ancestors(node))
    return next((label for label in above if label in ("S", "VP")), NULL)


@of_node("head")
def lowered_head(s: Sentence, node: int) -> str:
    return s.lowered[s.heads[node]]


@of_node("first")
def lowered_first_word(s: Sentence, node: int) -> str:
    return s.lowered[s.tree.starts[node]]


@of_node("before")
def word_before(s: Sentence, node: int) -> str:
    return s.lowered[s.tree.starts[node] - 1]


@of_node("after")
def word_after(s: Sentence, node: int) -> str:
    return s.lowered[s.tree.ends[node]]


@of_node("content")
def content_word(s: Sentence, node: int) -> str:
    return s.lowered[s.contents[node]]


@of_node("content-type")
def content_type(s: Sentence, node: int) -> str:
    """A coarse class of the content word: a time, or else its tag."""
    word = content_word(s, node)
    is_year = len(word) == 4 and word.startswith(("19", "20"))
    return "time" if is_year or word in _TIME_WORDS else s.tags[s.contents[node]]


@of_node("ending")
def content_ending(s: Sentence, node: int) -> str:
    return content_word(s, node)[-3:]


@of_node("marker")
def marker(s: Sentence, node: int) -> str:
    """The category, with the word that introduces it if it is a PP, a clause or an adverb."""
    label = s.labels[node]
    if label in ("PP", "SBAR", "ADVP", "RB", "WHADVP", "WHPP", "CC"):
        return f"{label}-{s.lowered[s.heads[node]]}"
    if label in ("S", "VP"):
        return f"{label}-{s.head_tag(node)}"
    return "POS" if last_tag(s, node) in ("POS", "PRP$") else label


@of_node("next-marker")
def right_sister_marker(s: Sentence, node: int) -> str:
    return marker(s, s.right_sisters[node]) if s.right_sisters[node] >= 0 else NULL


@of_node("production")
def production(s: Sentence, node: int) -> str:
    return " ".join([s.labels[node], *s.child_labels(node)[:4]])


@of_node("length")
def length(s: Sentence, node: int) -> int:
    return (s.tree.ends[node] - s.tree.starts[node]).bit_length()
