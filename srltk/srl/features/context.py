"""What a feature function looks at. Work that many features share is done here, once."""

from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from srltk.formats.records import Predicate
from srltk.srl.lexicon import Lexicon
from srltk.syntax.heads import find_heads
from srltk.syntax.tree import Tree

NULL = "NULL"
UP, DOWN = "↑", "↓"
_NOUN_PHRASES = ("NP", "NX", "NML")
_STEM_LETTERS = 4  # enough to drop most endings, without the cost of loading a lemmatiser
_CLAUSES = ("S", "SINV", "SQ")
_PREDICATIVES = ("VP", "NP", "ADJP", "PP")
_PASSIVE_AUXILIARIES = frozenset(
    "be am is are was were been being 'm 're 's get gets got gotten getting".split()  # noqa: SIM905
)


class Sentence:
    """A tree with its heads. Index -1 stands for a missing node or token, and gives NULL."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        heads, contents = find_heads(tree)
        self.heads = [*heads, -1]
        self.contents = [*contents, -1]
        self.labels = [*tree.labels, NULL]
        self.words = [*tree.words, NULL]
        self.lowered = [*map(str.lower, tree.words), NULL]
        self.tags = [*tree.tags, NULL]
        self.left_sisters = [-1] * len(self.labels)
        self.right_sisters = [-1] * len(self.labels)
        for children in tree.children:
            for left, right in pairwise(children):
                self.right_sisters[left], self.left_sisters[right] = right, left
        self.verbs_before = [0]
        for tag in tree.tags:
            self.verbs_before.append(self.verbs_before[-1] + tag.startswith("VB"))

    def head_word(self, node: int) -> str:
        return self.words[self.heads[node]]

    def head_tag(self, node: int) -> str:
        return self.tags[self.heads[node]]

    def child_labels(self, node: int) -> list[str]:
        return [self.labels[child] for child in self.tree.children[node]] if node >= 0 else []

    def subject_of(self, phrase: int) -> int:
        """The nearest NP before a phrase in its clause, or -1."""
        labels = self.labels
        if labels[self.tree.parents[phrase]] not in _CLAUSES or labels[phrase] not in _PREDICATIVES:
            return -1
        node = self.left_sisters[phrase]
        while node >= 0 and labels[node] != "NP":
            node = self.left_sisters[node]
        return node


class Level(NamedTuple):
    """What lies between the predicate and one of its ancestors: the signs of a shared subject."""

    outline: str  # the way down from below this ancestor; + marks a step past a subject or object
    subjects: int  # how many the clauses below this ancestor have
    subject: int  # this ancestor's, or -1
    governor: str  # the stem of the highest word so far that governs the predicate: "try to go"


class Target:
    """A predicate in its sentence. The spine is its node and that node's ancestors."""

    def __init__(self, sentence: Sentence, predicate: Predicate, lexicon: Lexicon) -> None:
        self.sentence, self.lexicon = sentence, lexicon
        self.token: int = predicate["token"]
        self.lemma: str = " ".join(predicate["lemma"].split())
        self.kind: str = predicate["kind"]
        self.node = sentence.tree.tag_nodes[self.token]
        self.parent = sentence.tree.parents[self.node]
        self.spine = sentence.tree.ancestors(self.node)
        self.heights = {node: height for height, node in enumerate(self.spine)}
        self.spine_labels = [sentence.labels[node] for node in self.spine]
        self.descents = [""]  # the path down to the predicate, from each height
        for label in self.spine_labels:
            self.descents.append(f"{DOWN}{label}{self.descents[-1]}")

    def _top_of_run(self, labels: tuple[str, ...]) -> int:
        height = 0
        while height + 1 < len(self.spine) and self.spine_labels[height + 1] in labels:
            height += 1
        return height

    @cached_property
    def projection(self) -> int:
        """The height of the last VP in the run above a verb, or of the last NP above a noun."""
        return self._top_of_run(("VP",) if self.kind == "verb" else (*_NOUN_PHRASES, "ADJP"))

    @cached_property
    def levels(self) -> list[Level]:
        """One for each height."""
        s, projection = self.sentence, self.projection
        labels = s.labels
        outline, last_step, subjects, governor = "", "", 0, NULL
        levels = [Level(outline, subjects, -1, governor)] * (projection + 1)
        for below, node in pairwise(self.spine[projection:]):
            step, subject = labels[node], s.subject_of(below)
            is_new_phrase = step != labels[below] and s.heads[node] != s.heads[below]
            if is_new_phrase and step in ("VP", "NP", "ADJP"):
                governor = s.lowered[s.heads[node]][:_STEM_LETTERS]
            levels.append(Level(outline, subjects, subject, governor))
            if subject >= 0 or (step == "VP" and labels[s.left_sisters[below]] == "NP"):
                step += "+"
            elif step == "SBAR" and node + 1 != below:
                step += labels[node + 1]
            if step != last_step and (step, last_step) != ("VP", "VP+"):
                outline = DOWN + step + outline
            last_step, subjects = step, subjects + (subject >= 0)
        return levels

    @cached_property
    def noun_phrase(self) -> int:
        """The largest NP that the predicate heads, or -1."""
        headed = -1
        for node in self.spine[1 : self._top_of_run(_NOUN_PHRASES) + 1]:
            if self.sentence.heads[node] == self.token:
                headed = node
        return headed

    @cached_property
    def auxiliaries(self) -> list[str]:
        """The verbs that lead the VPs above the predicate's own, nearest first."""
        sentence = self.sentence
        heads = [sentence.heads[node] for node in self.spine[2 : self.projection + 2]]
        return [
            sentence.lowered[head]
            for node, head in zip(self.spine[2:], heads, strict=False)
            if head < self.token and sentence.tree.parents[sentence.tree.tag_nodes[head]] == node
        ]

    @cached_property
    def voice(self) -> str:
        if self.kind != "verb":
            return self.kind
        tag = self.sentence.tags[self.token]
        if tag in ("VBN", "VBD") and _PASSIVE_AUXILIARIES.intersection(self.auxiliaries[:1]):
            return "passive"
        return "passive" if tag == "VBN" and not self.auxiliaries else "active"

    @cached_property
    def stem(self) -> str:
        return self.lexicon.morphology.get(self.sentence.lowered[self.token], self.lemma)

    @cached_property
    def frame(self) -> dict[str, Any]:
        return self.lexicon.frames.get(f"{self.kind} {self.lemma}", {})


class Pair:
    """A candidate and its predicate. `height` is that of their lowest common ancestor."""

    __slots__ = ("ascent", "height", "node", "path", "sentence", "side", "steps", "target", "top")

    def __init__(self, target: Target, node: int) -> None:
        self.target, self.node = target, node
        self.sentence = sentence = target.sentence
        labels, parents, heights = sentence.labels, sentence.tree.parents, target.heights
        self.ascent, self.steps = labels[node], 0
        self.top = above = node  # the candidate's last ancestor before the spine
        while above not in heights:
            self.top, above = above, parents[above]
            self.ascent += UP + labels[above]
            self.steps += 1
        self.height = heights[above]
        self.path = self.ascent + target.descents[self.height]
        self.side = "left" if node < target.node else "right" if node > target.node else "self"
