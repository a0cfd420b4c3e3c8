"""The tables that the stages pass on: predicates, their candidates, and their labellings.

Each table refers to the one before it. A stage takes a table and gives a new one, so what has been
done shows in the types. Nodes and tokens are numbered as in the batch's `Treebank`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from srltk.formats.records import Argument, Record
from srltk.runtime.arrays import Flags, Floats, Ints, Owned, starts_of
from srltk.syntax.arcs import Arcs, Parse, parse_in
from srltk.syntax.column import Column
from srltk.syntax.tree import Tree
from srltk.syntax.treebank import Treebank

if TYPE_CHECKING:
    from srltk.srl.candidates.spanning import SpanningTrees

DIGITS = 6  # of a probability, so that neither a record nor the order of additions changes it
LEAST_PROBABILITY = 10**-DIGITS
ANY_ROLE = "ARG"  # of an argument that no role model has seen


class Sentence(NamedTuple):
    tree: Tree
    record: Record  # all that the user gave, which only reading and writing look into

    @property
    def dependencies(self) -> Parse | None:
        return parse_in(self.record.get("dependencies"), len(self.tree.words))


@dataclass(slots=True)
class Predicate:
    sentence: Sentence
    token: int  # in its own sentence
    kind: str
    lemma: str  # without any particle
    particle: int = -1  # the token of "up" in "gave it up"
    roleset: str = ""
    fields: dict[str, Any] = field(default_factory=dict)  # its object in the record

    @property
    def gold(self) -> list[Argument] | None:
        return self.fields.get("gold")

    @property
    def headword(self) -> str:
        """The lemma with any particle, as in "give_up"."""
        if self.particle < 0:
            return self.lemma
        return f"{self.lemma}_{self.sentence.tree.words[self.particle].lower()}"

    def join(self, particle: int) -> None:
        self.particle = particle
        self.lemma = self.lemma.removesuffix(f"_{self.sentence.tree.words[particle].lower()}")


@dataclass(frozen=True)
class Predicates:
    rows: list[Predicate]
    treebank: Treebank
    sentence: Ints  # each one's tree in the treebank

    @staticmethod
    def of(rows: Iterable[Predicate]) -> "Predicates":
        rows = list(rows)
        trees = Column.of(row.sentence.tree for row in rows)
        return Predicates(rows, Treebank(trees.values), trees.codes)

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, flags: Flags) -> "Predicates":
        rows = list(compress(self.rows, flags.tolist()))
        return Predicates(rows, self.treebank, self.sentence[flags])

    @cached_property
    def kind(self) -> Column[str]:
        return Column.of([row.kind for row in self.rows])

    @cached_property
    def root(self) -> Ints:
        return self.treebank.roots[self.sentence]

    @cached_property
    def first_token(self) -> Ints:
        return self.treebank.first_tokens[self.sentence]

    @cached_property
    def token(self) -> Ints:
        return self.first_token + np.array([row.token for row in self.rows], np.int64)

    @cached_property
    def node(self) -> Ints:
        return self.treebank.tag_nodes[self.token]

    @cached_property
    def spine(self) -> Owned:
        """Each predicate's node and its ancestors, from the bottom up."""
        return self.treebank.paths_up(self.node, self.treebank.depths[self.node] + 1)

    @cached_property
    def dependencies(self) -> Arcs:
        rows = dict(zip(self.first_token.tolist(), self.rows, strict=True))
        parses = ((first, row.sentence.dependencies) for first, row in rows.items())
        return Arcs.of(((at, each) for at, each in parses if each), len(self.treebank.words))

    @cached_property
    def spine_starts(self) -> Ints:
        return self.spine.starts(len(self))


@dataclass(frozen=True)
class Preparation:
    """How candidates were made, or how a model needs them to have been."""

    pruning: str | None = None
    structure: str | None = None
    features: list[str] = field(default_factory=list)
    lexicon: dict[str, str] = field(default_factory=dict)  # digests of the tables behind those

    @staticmethod
    def of_all(needs: list["Preparation"]) -> "Preparation":
        """What serves all the models of one pipeline."""
        return Preparation(
            next((each.pruning for each in needs if each.pruning), None),
            next((each.structure for each in needs if each.structure), None),
            list(dict.fromkeys(name for each in needs for name in each.features)),
            {table: digest for each in needs for table, digest in each.lexicon.items()},
        )


class Roles(NamedTuple):
    """Candidates with a role each. One candidate may have several rows."""

    candidate: Ints
    role: Column[str]
    probability: Floats  # of the role, given that the candidate is an argument

    def take(self, rows: Ints | Flags) -> "Roles":
        return Roles(self.candidate[rows], self.role[rows], self.probability[rows])


@dataclass(frozen=True)
class Candidates:
    """In order of predicate and then node. Stages fill the columns that have a default."""

    predicates: Predicates
    predicate: Ints
    node: Ints
    structures: "SpanningTrees | Column[str] | None" = None  # as text, if read from records
    features: dict[str, Column[str]] = field(default_factory=dict)
    boundary: Floats | None = None  # the probability of being an argument
    roles: Roles | None = None  # the likeliest, in order of candidate

    def __len__(self) -> int:
        return len(self.node)

    def take(self, rows: Ints) -> "Candidates":
        """Some of the rows, without their roles."""
        return replace(
            self,
            predicate=self.predicate[rows],
            node=self.node[rows],
            structures=None if self.structures is None else self.structures[rows],
            features={name: column[rows] for name, column in self.features.items()},
            boundary=None if self.boundary is None else self.boundary[rows],
            roles=None,
        )

    @property
    def likelihood(self) -> Floats:
        """`boundary`, or 1 for candidates that are taken to be arguments."""
        return np.ones(len(self)) if self.boundary is None else self.boundary

    @cached_property
    def starts(self) -> Ints:
        """Where each predicate's rows start."""
        return Owned(self.predicate, self.node).starts(len(self.predicates))

    @cached_property
    def span(self) -> Ints:
        """(2, candidates): the start and the end, counted in the candidate's own sentence."""
        treebank = self.predicates.treebank
        ends = np.array([treebank.starts[self.node], treebank.ends[self.node]])
        return ends - self.predicates.first_token[self.predicate]

    @cached_property
    def own_node(self) -> Ints:
        """The node, counted in its own sentence."""
        return self.node - self.predicates.root[self.predicate]

    @cached_property
    def meeting(self) -> Ints:
        """The row of the spine that holds the lowest common ancestor with the predicate."""
        treebank, (owners, spine) = self.predicates.treebank, self.predicates.spine
        size = len(treebank.nodes)
        theirs, ours = owners * size, self.predicate * size
        first_before = (theirs - spine).searchsorted(ours - self.node)
        first_past = (theirs + treebank.afters[spine]).searchsorted(ours + self.node, "right")
        return np.maximum(first_before, first_past)

    @cached_property
    def steps(self) -> Ints:
        """How far the candidate is below that ancestor."""
        depths = self.predicates.treebank.depths
        return depths[self.node] - depths[self.predicates.spine.items[self.meeting]]


@dataclass(frozen=True)
class Labellings:
    """Each predicate's n-best list, likeliest first. No list is empty."""

    candidates: Candidates
    predicate: Ints
    log_probability: Floats
    sizes: Ints  # how many rows of `choices` each has
    choices: Roles  # left to right
    score: Floats | None = None  # the re-ranker's
    calibrated: Floats | None = None  # its `confidence`

    def __len__(self) -> int:
        return len(self.predicate)

    def take(self, rows: Ints) -> "Labellings":
        return Labellings(
            self.candidates,
            self.predicate[rows],
            self.log_probability[rows],
            self.sizes[rows],
            self.choices.take(Owned.ranges(self.choice_starts[rows], self.sizes[rows]).items),
            None if self.score is None else self.score[rows],
        )

    @cached_property
    def starts(self) -> Ints:
        """Where each predicate's list starts."""
        return self.predicate.searchsorted(np.arange(len(self.candidates.predicates) + 1))

    @cached_property
    def choice_starts(self) -> Ints:
        return starts_of(self.sizes)

    @cached_property
    def winners(self) -> Ints:
        """The row of each predicate's answer: the first of those with the highest score."""
        if self.score is None:
            return self.starts[:-1]
        return np.lexsort((-self.score, self.predicate))[self.starts[:-1]]

    @property
    def confidence(self) -> Floats:
        """For each predicate, the probability that its answer is right in every argument."""
        if self.calibrated is not None:
            return self.calibrated
        return np.exp(self.log_probability[self.winners]).round(DIGITS)
