"""Examples in memory: each has a list of trees and a list of vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from srltk.formats.tk_examples import Block
from srltk.kernels.forests.forest import BadTree, Forest
from srltk.kernels.forests.nodes import EMPTY, Dag
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Ints, join_starts, runs_of
from srltk.runtime.errors import InputError


def _no_starts() -> Ints:
    return np.zeros(1, np.int64)


def _no_vectors() -> Sparse:
    return Sparse.selecting(np.empty(0, np.int64))


@dataclass(frozen=True)
class Examples:
    """Example e has the trees `roots[tree_starts[e]:tree_starts[e + 1]]`, and vectors likewise.

    `Examples()` has none. Adding gives a new object.
    """

    forest: Forest = field(default_factory=Forest)
    tree_starts: Ints = field(default_factory=_no_starts)
    roots: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    vector_starts: Ints = field(default_factory=_no_starts)
    vectors: Sparse = field(default_factory=_no_vectors)

    def __len__(self) -> int:
        return len(self.tree_starts) - 1

    @property
    def real_roots(self) -> Ints:
        """Those of the trees that are not empty."""
        return self.roots[self.roots != EMPTY]

    @staticmethod
    def of_dag(dag: Dag, roots: Ints, vectors: Sparse | None = None) -> "Examples":
        """Examples of one tree each, which is a node of the DAG, and perhaps of one vector."""
        forest, numbers = Forest().plus_dag(dag)
        return Examples._of_singles(forest, numbers[roots], vectors)

    @staticmethod
    def _of_singles(forest: Forest, roots: Ints | None, vectors: Sparse | None) -> "Examples":
        count = len(roots) if roots is not None else vectors.height if vectors is not None else 0
        each, none = np.arange(count + 1), np.zeros(count + 1, np.int64)
        trees = (none, none[:0]) if roots is None else (each, roots)
        if vectors is None:
            return Examples(forest, *trees, none)
        return Examples(forest, *trees, each, vectors)

    def joined(self, more: "Examples") -> "Examples":
        """These examples and then those, which have a forest of their own."""
        forest, numbers = self.forest.plus_dag(more.forest.dag)
        return self._plus(replace(more, forest=forest, roots=np.append(numbers, EMPTY)[more.roots]))

    def plus_block(self, block: Block) -> "Examples":
        lines = block.lines
        vectors = Sparse(lines.pair_starts, lines.indices, lines.values)
        try:
            forest, roots = self.forest.plus(block.text, lines.tree_spans)
        except BadTree as error:
            example = int(np.searchsorted(lines.tree_starts, error.position, "right")) - 1
            raise InputError(f"{block.where(example)}: {error}") from None
        return self._plus(Examples(forest, lines.tree_starts, roots, lines.vector_starts, vectors))

    def plus(self, trees: Sequence[str] | None = None, vectors: Sparse | None = None) -> "Examples":
        """Add examples of one tree, one vector, or one of each."""
        if trees is None:
            return self._plus(Examples._of_singles(self.forest, None, vectors))
        forest, roots = self.forest.plus_texts([tree.encode() for tree in trees])
        return self._plus(Examples._of_singles(forest, roots, vectors))

    def _plus(self, more: "Examples") -> "Examples":
        if not len(self):
            return more
        return Examples(
            more.forest,
            join_starts([self.tree_starts, more.tree_starts]),
            np.concatenate([self.roots, more.roots]),
            join_starts([self.vector_starts, more.vector_starts]),
            Sparse(
                join_starts([self.vectors.starts, more.vectors.starts]),
                np.concatenate([self.vectors.columns, more.vectors.columns]),
                np.concatenate([self.vectors.values, more.vectors.values]),
            ),
        )

    def take(self, examples: Ints) -> "Examples":
        """These examples, still in the whole forest."""
        tree_starts, trees = runs_of(self.tree_starts, examples)
        vector_starts, vectors = runs_of(self.vector_starts, examples)
        roots = self.roots[trees]
        return Examples(self.forest, tree_starts, roots, vector_starts, self.vectors.take(vectors))
