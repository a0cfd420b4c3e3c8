"""What the features of predicates and of pairs look at. Work that several share is done here."""

from functools import cached_property
from typing import Any

import numpy as np

from srltk.runtime.arrays import Flags, Ints, Owned
from srltk.srl.batch import Candidates, Predicates
from srltk.srl.lexicon import Lexicon
from srltk.syntax.column import Column, joint
from srltk.syntax.treebank import NULL

UP, DOWN = "↑", "↓"
NOUN_PHRASES = ("NP", "NX", "NML")
_STEM_LETTERS = 4  # enough to drop most endings, without the cost of loading a lemmatiser
_CLAUSES = ("S", "SINV", "SQ")
_PREDICATIVES = ("VP", "NP", "ADJP", "PP")
_PASSIVE_AUXILIARIES = frozenset(
    "be am is are was were been being 'm 're 's get gets got gotten getting".split()  # noqa: SIM905
)


def stem_of(word: str) -> str:
    return word[:_STEM_LETTERS]


def yes_or_no(flags: Flags) -> Column[str]:
    return Column(flags.astype(np.int64), ("no", "yes"))


def bit_length(numbers: Ints) -> Column[int]:
    return Column.of_numbers(np.frexp(numbers)[1])


class Targets:
    """Predicates in their sentences.

    The `spine` has a row for each predicate's node and for each of its ancestors, from the bottom
    up. A predicate's rows go from its `base` to its `roof`, which is one past the root's.
    """

    def __init__(self, predicates: Predicates, lexicon: Lexicon) -> None:
        self.predicates, self.lexicon, self.count = predicates, lexicon, len(predicates)
        self.treebank = treebank = predicates.treebank
        self.token, self.node, self.kind = predicates.token, predicates.node, predicates.kind
        self.lemma = Column.of([" ".join(row.lemma.split()) for row in predicates.rows])
        self.parent = treebank.parents[self.node]
        self.owner, self.spine = predicates.spine
        self.base, self.roof = predicates.spine_starts[:-1], predicates.spine_starts[1:]
        self.row = np.arange(len(self.spine))
        self.labels = treebank.labels[self.spine]
        self.is_ancestor = self.row > self.base[self.owner]

    def lowest(self, flags: Flags) -> Ints:
        """Each predicate's first flagged row of the spine, or -1."""
        return Owned(self.owner, self.row).where(flags).first(self.count)

    def highest(self, flags: Flags) -> Ints:
        return Owned(self.owner, self.row).where(flags).last(self.count)

    def top_of_run(self, flags: Flags) -> Ints:
        """The last row of the unbroken run of flagged ancestors."""
        stop = self.lowest(self.is_ancestor & ~flags)
        return np.where(stop < 0, self.roof, stop) - 1

    @cached_property
    def projection(self) -> Ints:
        """The row of the last VP in the run above a verb, or of the last NP above a noun."""
        is_verb, labels = self.kind.among("verb")[self.owner], self.labels
        return self.top_of_run(
            np.where(is_verb, labels.among("VP"), labels.among(*NOUN_PHRASES, "ADJP"))
        )

    @cached_property
    def is_outside(self) -> Flags:
        """Which rows are above the projection."""
        return self.row > self.projection[self.owner]

    @cached_property
    def below(self) -> Ints:
        """For each ancestor, its child on the way to the predicate."""
        return self.spine[self.row - 1]

    def sisters_up_to(self, top: Ints) -> Owned:
        """The children of each predicate's ancestors up to this row, but for the spine's own."""
        ancestors = Owned(self.row, self.spine).where(self.row <= top[self.owner])
        rows, children = self.treebank.children(ancestors)
        return Owned(self.owner[rows], children).where(children != self.below[rows])

    @cached_property
    def subject(self) -> Ints:
        """For each row outside the projection, the nearest NP before the way down, or -1."""
        t = self.treebank
        before = t.nearest(t.labels.among("NP"), t.left_sisters)[t.left_sisters[self.below]]
        is_clause = self.labels.among(*_CLAUSES) & t.labels[self.below].among(*_PREDICATIVES)
        return np.where(self.is_outside & is_clause, before, -1)

    @cached_property
    def governs(self) -> Flags:
        """Which rows start a phrase with a new head, as "try" does in "try to go"."""
        t = self.treebank
        is_new = self.labels.codes != t.labels.codes[self.below]
        is_new &= t.heads[self.spine] != t.heads[self.below]
        return self.is_outside & is_new & self.labels.among("VP", "NP", "ADJP")

    def head_stem(self, rows: Ints) -> Column[str]:
        """`NULL` for the row -1."""
        heads = np.where(rows < 0, -1, self.treebank.heads[self.spine[rows]])
        return self.treebank.lowered[heads].map(stem_of)

    @cached_property
    def noun_phrase(self) -> Ints:
        """The largest NP that the predicate heads, or -1."""
        in_run = self.row <= self.top_of_run(self.labels.among(*NOUN_PHRASES))[self.owner]
        is_headed = self.treebank.heads[self.spine] == self.token[self.owner]
        rows = self.highest(self.is_ancestor & in_run & is_headed)
        return np.where(rows < 0, -1, self.spine[rows])

    @cached_property
    def auxiliary(self) -> Column[str]:
        """The nearest verb that leads a VP above the predicate's own, or the clause over those."""
        t = self.treebank
        heads = t.heads[self.spine]
        leads = (heads < self.token[self.owner]) & (t.parents[t.tag_nodes[heads]] == self.spine)
        is_near = self.row > self.base[self.owner] + 1
        is_near &= self.row <= self.projection[self.owner] + 1
        rows = self.lowest(is_near & leads)
        return t.lowered[np.where(rows < 0, -1, heads[rows])]

    @cached_property
    def voice(self) -> Column[str]:
        def voice(kind: str, tag: str, auxiliary: str) -> str:
            if kind != "verb":
                return kind
            if tag in ("VBN", "VBD") and auxiliary in _PASSIVE_AUXILIARIES:
                return "passive"
            return "passive" if tag == "VBN" and auxiliary == NULL else "active"

        return joint(voice, self.kind, self.treebank.tags[self.token], self.auxiliary).map(str)

    @cached_property
    def stem(self) -> Column[str]:
        return joint(self.lexicon.morphology.get, self.treebank.lowered[self.token], self.lemma)

    @cached_property
    def frame(self) -> Column[Any]:
        frames = self.lexicon.frames
        return joint(lambda kind, lemma: frames.get(f"{kind} {lemma}", {}), self.kind, self.lemma)


class Pairs:
    """Candidates, each with its predicate. They meet at the row `meeting` of the spine."""

    def __init__(self, candidates: Candidates, lexicon: Lexicon) -> None:
        self.targets = t = Targets(candidates.predicates, lexicon)
        self.treebank = t.treebank
        self.predicate, self.node = candidates.predicate, candidates.node
        self.meeting, self.steps = candidates.meeting, candidates.steps
        self.token, self.base = t.token[self.predicate], t.base[self.predicate]
        self.height = self.meeting - self.base
        self.is_left, self.is_self = self.node < t.node[self.predicate], self.steps == 0
        self.side = Column(self.is_left + 2 * self.is_self, ("right", "left", "self"))

    @cached_property
    def projection(self) -> Ints:
        return self.targets.projection[self.predicate]

    @cached_property
    def top(self) -> Ints:
        """The candidate's last ancestor before the spine."""
        depths = self.treebank.depths[self.node] - np.maximum(self.steps - 1, 0)
        return self.treebank.ancestor(self.node, depths)

    @cached_property
    def ascent(self) -> Column[str]:
        """The path from the candidate up to the meeting."""
        path = self.treebank.paths_up(self.node, self.steps + 1)
        return self.treebank.labels[path.items].runs(path.starts(len(self.node))).map(UP.join)

    def descent(self, bottom: Ints) -> Column[str]:
        """The path from below the meeting down to this row of the spine."""
        labels = self.targets.labels.slices(bottom, self.meeting)
        return labels.map(lambda upwards: DOWN.join(["", *reversed(upwards)]))

    @cached_property
    def path(self) -> Column[str]:
        return joint(str.__add__, self.ascent, self.descent(self.base))
