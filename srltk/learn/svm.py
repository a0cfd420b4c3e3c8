"""Trained SVMs: several decision functions over one set of support vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from srltk.compiled import Floats
from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings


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
        return Svm(settings, examples.take(used), coefficients[used], np.array(biases, float))

    def scores(self, joined: Examples) -> Floats:
        """(inputs, functions), for the inputs that `support.plus...` has added."""
        items, count = np.arange(len(joined)), len(self.support)
        scorer = build_kernel(self.settings, joined).scorer(items[:count], items[count:])
        return scorer(self.coefficients) + self.biases
