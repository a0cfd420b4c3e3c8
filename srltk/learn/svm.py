"""Trained SVMs: several decision functions over one set of support vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from srltk.kernels.examples import Examples
from srltk.kernels.expansion import Expansion
from srltk.kernels.forests.forest import Forest
from srltk.kernels.settings import KernelSettings
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Floats, starts_of


@dataclass(frozen=True)
class Svm:
    settings: KernelSettings
    support: Examples
    coefficients: Floats  # (support vectors, functions)
    biases: Floats  # added to the sums; SVM-light's threshold b is the negative

    @staticmethod
    def from_coefficients(
        settings: KernelSettings,
        examples: Examples,
        columns: Sequence[Floats],
        biases: Sequence[float],
    ) -> "Svm":
        """Keep the examples that any of the functions uses."""
        coefficients = np.column_stack(columns)
        used = np.flatnonzero(coefficients.any(axis=1))
        support = examples.take(used)
        return Svm(settings.pinned(), support, coefficients[used], np.array(biases, float))

    def scores(self, inputs: Examples) -> Floats:
        """(inputs, functions)"""
        return self._expansion.sums(inputs) + self.biases

    def of_functions(self, classes: Sequence[Any]) -> Sequence[Any]:
        """The class that each function stands for. Of two classes, only the second has one."""
        return classes[-len(self.biases) :]

    def prepare(self) -> Expansion:
        """Do now what the first `scores` would, so that forked workers share it."""
        return self._expansion

    @cached_property
    def _expansion(self) -> Expansion:
        return Expansion(self.settings, self.support, self.coefficients)

    def __getstate__(self) -> dict[str, Any]:
        """The expansion is quicker to make again than to send."""
        return {name: value for name, value in vars(self).items() if name != "_expansion"}

    def stored(self) -> dict[str, Any]:
        """A value that all features have is stored once."""
        support, (_, indices, values) = self.support, self.support.vectors
        return {
            "settings": self.settings.stored(),
            "coefficients": self.coefficients,
            "biases": self.biases,
            "trees": np.frombuffer(b"\n".join(support.forest.texts(support.roots)), np.uint8),
            "tree_counts": np.diff(support.tree_starts),
            "vector_counts": np.diff(support.vector_starts),
            "vector_lengths": support.vectors.lengths(),
            "indices": indices.astype(np.min_scalar_type(indices.max(initial=0))),
            "values": values[:1] if (values == values[:1]).all() else values,
        }

    @staticmethod
    def restored(data: dict[str, Any]) -> "Svm":
        tree_starts, vector_starts, pair_starts = (
            starts_of(data[name]) for name in ("tree_counts", "vector_counts", "vector_lengths")
        )
        breaks = np.flatnonzero(data["trees"] == ord("\n"))
        spans = np.column_stack([np.append(0, breaks), np.append(breaks, len(data["trees"]))])
        forest, roots = Forest().plus(data["trees"].tobytes(), spans[: tree_starts[-1]])
        indices = data["indices"].astype(np.int64, copy=False)
        values = np.require(np.broadcast_to(data["values"], indices.shape), float, ["C", "W"])
        vectors = Sparse(pair_starts, indices, values)
        support = Examples(forest, tree_starts, roots, vector_starts, vectors)
        coefficients, biases = data["coefficients"], data["biases"]
        if (
            any((np.diff(starts) < 0).any() for starts in (tree_starts, vector_starts, pair_starts))
            or (tree_starts[-1], vector_starts[-1]) != (len(roots), vectors.height)
            or pair_starts[-1] != len(indices)
            or coefficients.shape != (len(support), len(biases))
            or len(vector_starts) != len(tree_starts)
        ):
            raise ValueError("its arrays do not fit together")
        return Svm(KernelSettings.restored(data["settings"]), support, coefficients, biases)
