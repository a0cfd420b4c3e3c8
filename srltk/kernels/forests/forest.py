"""Many trees as one DAG, with an integer for each distinct subtree."""

from collections.abc import Hashable, Sequence
from functools import cached_property

import numpy as np

from srltk.kernels.forests import bracketing, interning
from srltk.kernels.forests.nodes import Dag, Nodes, end_to_end, spread_down, with_room
from srltk.runtime.arrays import Flags, Floats, Ids, Ints
from srltk.runtime.errors import MAX_CHILDREN, MAX_DEPTH, InputError


class BadTree(InputError):
    def __init__(self, cause: str, position: int = 0) -> None:
        super().__init__(cause)
        self.position = position


class Forest:
    """It never changes: adding trees gives a new forest, in which the old numbers still hold."""

    def __init__(self, nodes: Nodes | None = None, longest: int = 1) -> None:
        ids, starts = np.empty(0, np.int32), np.zeros(1, np.int64)
        self.nodes = nodes or Nodes(ids, starts, ids, starts, np.empty(0, np.uint8), ids)
        self.longest = longest  # in bytes, so also a bound on the nodes of any one tree
        # Kernels keep values by node here for the forests that grow from this one, batch by batch.
        self.memo: dict[Hashable, Floats] = {}
        self.base_memo, self.base_size = self.memo, len(self)

    def __len__(self) -> int:
        return len(self.nodes.labels)

    def __reduce__(self) -> tuple[type, tuple[Nodes, int]]:
        """A copy leaves the caches behind."""
        return Forest, (self.nodes, self.longest)

    def plus(self, text: bytes, spans: Ints) -> tuple["Forest", Ints]:
        """Add the trees at these (start, end) positions of the text, and give their roots."""
        data = np.frombuffer(text, np.uint8)
        longest = int(np.max(spans[:, 1] - spans[:, 0], initial=self.longest))
        stack, marks = np.empty(longest, np.int32), np.empty(MAX_DEPTH + 1, np.int64)
        roots = np.empty(len(spans), np.int64)
        nodes, count, done = self.nodes, len(self), 0
        while done < len(spans):
            nodes = with_room(nodes, count, max(count, len(text) // 64) + 4 * longest)
            table = interning.empty_table(len(nodes.labels))
            interning.fill_table(nodes, count, table)
            done, count = bracketing.read(
                data, spans, done, roots, nodes, count, table, stack, marks
            )
            if count < 0:
                raise BadTree(bracketing.FAULTS[count], done)
        return self._grown(nodes, count, longest), roots

    def plus_texts(self, trees: Sequence[bytes]) -> tuple["Forest", Ints]:
        starts, text = end_to_end(trees)
        return self.plus(text, np.column_stack([starts[:-1], starts[1:]]))

    def plus_dag(self, dag: Dag) -> tuple["Forest", Ints]:
        """Add every node of the DAG, and give their numbers here."""
        room = max(len(dag.labels) + len(dag.name_starts), len(dag.children), len(dag.names) // 4)
        nodes = with_room(self.nodes, len(self), room)
        table = interning.empty_table(len(self) + 2 * len(dag.labels))
        interning.fill_table(nodes, len(self), table)
        numbers, lengths = np.empty((2, len(dag.labels)), np.int64)
        leaves = np.full(len(dag.name_starts), -1, np.int32)
        stack = np.empty(1 + np.diff(dag.child_starts).max(initial=0), np.int32)
        if len(stack) - 1 > MAX_CHILDREN:
            raise BadTree(bracketing.FAULTS[bracketing.TOO_WIDE])
        count = interning.intern_dag(dag, nodes, len(self), table, leaves, stack, numbers, lengths)
        return self._grown(nodes, count, int(lengths.max(initial=self.longest))), numbers

    def _grown(self, nodes: Nodes, count: int, longest: int) -> "Forest":
        grown = Forest(with_room(nodes, count, 0), longest)
        grown.base_memo, grown.base_size = self.memo, len(self)
        return grown

    @property
    def dag(self) -> Dag:
        n = self.nodes
        return Dag(n.name_starts, n.names, n.labels, n.child_starts, n.children)

    @cached_property
    def is_leaf(self) -> Flags:
        return self.nodes.child_starts[1:] == self.nodes.child_starts[:-1]

    @property
    def productions(self) -> Ids:
        """For each node, the first one with the same label over the same child labels."""
        return self._productions_and_table[0]

    @cached_property
    def _productions_and_table(self) -> tuple[Ids, Ids]:
        productions, table = np.empty(len(self), np.int32), interning.empty_table(len(self))
        interning.find_productions(self.nodes, table, np.empty(self.longest, np.int32), productions)
        return productions, table

    @cached_property
    def _table(self) -> Ids:
        table = interning.empty_table(len(self))
        interning.fill_table(self.nodes, len(self), table)
        return table

    def find(self, other: "Forest") -> tuple[Ids, Ids]:
        """For the other's nodes, here: twins, and the productions of inner ones; or -1."""
        twins, productions = np.empty((2, len(other)), np.int32)
        tables = self._table, self._productions_and_table[1]
        parts = np.empty(other.longest, np.int32)
        interning.find(self.nodes, *tables, other.nodes, parts, twins, productions)
        return twins, productions

    def below(self, roots: Ints) -> Flags:
        """Which nodes are in these trees."""
        reached = np.zeros(len(self), bool)
        reached[roots] = True
        spread_down(self.nodes, reached)
        return reached

    def name(self, node: int) -> bytes:
        label = self.nodes.labels[node]
        return self.nodes.names[slice(*self.nodes.name_starts[label : label + 2])].tobytes()

    def children(self, node: int) -> Ids:
        return self.nodes.children[slice(*self.nodes.child_starts[node : node + 2])]

    def named(self, name: bytes) -> Flags:
        """Which nodes have this name."""
        alike = np.flatnonzero(np.diff(self.nodes.name_starts) == len(name))
        return np.isin(
            self.nodes.labels, [leaf for leaf in alike.tolist() if self.name(leaf) == name]
        )

    def texts(self, roots: Ints, bracket_leaves: bool = False) -> list[bytes]:
        """Trees as SVM-light-TK writes them: ``(NP (D a)(N b))``, or ``(NP (D (a))(N (b)))``."""
        out = np.empty(3 * self.longest + 2**20, np.uint8)
        stack = np.empty(2 * self.longest, np.int64)
        texts: list[bytes] = []
        while len(texts) < len(roots):
            rest = roots[len(texts) :]
            end = bracketing.render(self.nodes, rest, bracket_leaves, 3 * self.longest, stack, out)
            texts += out[: end - 1].tobytes().split(b"\n")
        return texts
