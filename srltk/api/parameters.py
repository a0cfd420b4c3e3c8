"""The kernel's parameters in Python, which are the commands' options with underscores."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from srltk.api.examples import Converter
from srltk.formats.files import FilePath
from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import (
    PAIRINGS,
    TREE_KERNELS,
    VECTOR_KERNELS,
    KernelSettings,
    TreeSettings,
    VectorSettings,
)
from srltk.runtime.arrays import Floats
from srltk.tasks.training import natural_kernel

# Each setting's parameter.
_OF_TREES = {
    "kind": "kernel",
    "decay": "decay",
    "mu": "mu",
    "terminal": "terminal_factor",
    "smoothing": "smoothing",
    "word_vectors": "word_vectors",
    "pairing": "tree_pairing",
    "weight": "tree_weight",
    "normalise": "normalise",
}
_OF_VECTORS = {
    "kind": "vector_kernel",
    "pairing": "vector_pairing",
    **{name: name for name in ("degree", "scale", "constant", "gamma", "normalise")},
}
_CHOICES = {
    "kernel": (*TREE_KERNELS, None),
    "vector_kernel": (*VECTOR_KERNELS, None),
    "tree_pairing": PAIRINGS,
    "vector_pairing": PAIRINGS,
    "normalise": (True, False),
    "product": (True, False),
}


@dataclass(eq=False, repr=False, kw_only=True)
class KernelParameters:
    """A tree kernel plus a vector kernel, of whichever the examples have. None leaves one out."""

    kernel: str | None = "sst"
    decay: float = TreeSettings.decay  # λ
    mu: float = TreeSettings.mu
    terminal_factor: float = TreeSettings.terminal
    smoothing: float = TreeSettings.smoothing
    word_vectors: FilePath | None = None
    tree_pairing: str = "sequence"
    tree_weight: float = TreeSettings.weight
    vector_kernel: str | None = "polynomial"
    degree: int = VectorSettings.degree
    scale: float = VectorSettings.scale
    constant: float = VectorSettings.constant
    gamma: float = VectorSettings.gamma
    vector_pairing: str = "sequence"
    product: bool = False
    normalise: bool = True

    def _settings(self, examples: Examples) -> KernelSettings:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in choices:
                raise ValueError(f"{name} is one of {', '.join(map(str, choices))}, not {value!r}")
        check_numbers(self, "decay", "mu", "terminal_factor", "tree_weight", "gamma")
        check_numbers(self, "degree", kind=Integral)
        check_numbers(self, "scale", "constant", above=-np.inf)
        if not 0 <= self.smoothing <= 1:
            raise ValueError(f"smoothing must be from 0 to 1, not {self.smoothing}")
        has = natural_kernel(examples)
        trees = self._term(TreeSettings, _OF_TREES) if self.kernel and has.trees else None
        has_vectors = self.vector_kernel and has.vectors
        vectors = self._term(VectorSettings, _OF_VECTORS) if has_vectors else None
        if len(examples) and not (trees and vectors if self.product else trees or vectors):
            raise ValueError("the examples lack the trees or the vectors that the kernel compares")
        return KernelSettings.of(trees, vectors, product=bool(self.product and trees))

    def _term(self, kind: Any, parameters: dict[str, str]) -> Any:
        """With Python's own types, whatever a grid of NumPy's gave."""
        given = {field: getattr(self, name) for field, name in parameters.items()}
        return kind(**{f: type(getattr(kind, f))(v) for f, v in given.items() if v is not None})


def parameters_of(settings: KernelSettings) -> dict[str, Any]:
    parameters = {"kernel": None, "vector_kernel": None, "product": settings.product}
    for term, names in ((settings.vectors, _OF_VECTORS), (settings.trees, _OF_TREES)):
        parameters |= {name: getattr(term, field) for field, name in names.items() if term}
    return {name: value for name, value in parameters.items() if value != ""}


def check_numbers(owner: object, *names: str, above: float = 0, kind: Any = Real) -> None:
    for name in names:
        if not isinstance(value := getattr(owner, name), kind) or not above < value < np.inf:
            noun = "a finite number" if kind is Real else "a whole number"
            raise ValueError(
                f"{name} must be {noun}{' above 0' if above == 0 else ''}, not {value!r}"
            )


def gram_matrix(trees: Any, others: Any = None, **parameters: Any) -> Floats:
    """K(trees[i], others[j]), or the examples against themselves.

    The parameters are the fields of `KernelParameters`.

    >>> gram_matrix(["(VP (V ran) (R far))"], ["(VP (V ran) (R off))"], normalise=False)
    array([[0.96]])
    """
    examples = Converter().examples(trees)
    rows = columns = np.arange(len(examples))
    if others is not None:
        examples = examples.joined(Converter().examples(others))
        columns = np.arange(len(rows), len(examples))
    settings = KernelParameters(**parameters)._settings(examples)
    return build_kernel(settings, examples).matrix(rows, columns)
