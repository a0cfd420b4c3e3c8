"""Examples in memory: each has a list of trees and a list of vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from srltk.formats.tk_examples import Block
from srltk.kernels.forest import BadTree, Forest
from srltk.kernels.sparse import Sparse, join_starts, runs_of
from srltk.runtime.compiled import Ints, starts_of
from srltk.runtime.errors import InputError


def _no_starts() -> Ints:
    return np.zeros(1, np.int64)


def _no_vectors() -> Sparse:
    return Sparse.selecting(np.empty(0, np.int64))


@dataclass(frozen=True)
class Examples:
    """Example e has the trees `roots[tree_starts[e]:tree_starts[e + 1]]`, and vectors likewise.

    `Examples()` has none. Adding gives a new object, so that a model's support vectors can be
    joined to one batch of input after another.
    """

    forest: Forest = field(default_factory=Forest)
    tree_starts: Ints = field(default_factory=_no_starts)
    roots: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    vector_starts: Ints = field(default_factory=_no_starts)
    vectors: Sparse = field(default_factory=_no_vectors)

    def __len__(self) -> int:
        return len(self.tree_starts) - 1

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
        count = len(trees) if trees is not None else vectors.height if vectors is not None else 0
        texts = [tree.encode() for tree in trees or ()]
        starts = starts_of(np.fromiter(map(len, texts), np.int64, len(texts)))
        forest, roots = self.forest.plus(
            b"".join(texts), np.column_stack([starts[:-1], starts[1:]])
        )
        each = np.arange(count + 1)
        return self._plus(
            Examples(
                forest,
                each * (trees is not None),
                roots,
                each * (vectors is not None),
                _no_vectors() if vectors is None else vectors,
            )
        )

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
