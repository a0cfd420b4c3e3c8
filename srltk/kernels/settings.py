"""The plain parameters that define a kernel. Importing them does not import Numba."""

from dataclasses import asdict, dataclass, replace
from typing import Any

TREE_KERNELS = (
    "sst",
    "st",
    "sst-bow",
    "ptk",
    "uptk",
    "sptk",
    "string",
    "shallow-semantic",
    "sst-1.2",
)
VECTOR_KERNELS = ("linear", "polynomial", "rbf", "sigmoid")
PAIRINGS = ("sequence", "all", "mean", "preference", "halves", "middle", "single")


@dataclass(frozen=True)
class TreeSettings:
    """`pairing` says how the trees of two examples meet; `pairing.py` defines each way."""

    kind: str = "sst"
    decay: float = 0.4  # λ
    mu: float = 0.4  # for ptk, uptk and sptk
    sigma: float = 1.0  # for sst-1.2, where children that differ give the factor 1 and not σ
    longest: int = 0  # limit on a child subsequence in ptk and uptk; 0 for none
    normalise: bool = True
    pairing: str = "sequence"
    position: int = 0  # for the pairing "single"
    weight: float = 1.0
    terminal: float = 1.0  # in ptk, uptk and sptk, a factor on Δ if either node is a leaf
    smoothing: float = 0.3  # in sptk, two different words match by this times their cosine
    word_vectors: str = ""  # for sptk: a file, or a spaCy pipeline's name or folder
    word_vectors_digest: str = ""  # if given, other vectors are refused


@dataclass(frozen=True)
class VectorSettings:
    """x·y, (scale·x·y + constant)^degree, exp(-gamma·‖x - y‖²) or tanh(scale·x·y + constant)."""

    kind: str = "polynomial"
    degree: int = 3
    gamma: float = 1.0
    scale: float = 1.0
    constant: float = 1.0
    normalise: bool = True
    pairing: str = "sequence"
    position: int = 0  # for the pairing "single", which takes a missing vector for a zero vector
    weight: float = 1.0


TermSettings = TreeSettings | VectorSettings


@dataclass(frozen=True)
class KernelSettings:
    """A kernel between examples. Each term's pairing and position say which input it compares."""

    terms: tuple[TermSettings, ...]
    product: bool = False  # of the terms, instead of their sum

    @staticmethod
    def of(*terms: TermSettings | None, product: bool = False) -> "KernelSettings":
        return KernelSettings(tuple(filter(None, terms)), product)

    @property
    def trees(self) -> TreeSettings | None:
        """The first term on trees."""
        return next((term for term in self.terms if isinstance(term, TreeSettings)), None)

    @property
    def vectors(self) -> VectorSettings | None:
        """The first term on vectors."""
        return next((term for term in self.terms if isinstance(term, VectorSettings)), None)

    def pinned(self, word_vectors: str | None = None) -> "KernelSettings":
        """For a model, which must find its word vectors again; they may have moved."""

        def pin(term: TermSettings) -> TermSettings:
            if not isinstance(term, TreeSettings) or term.kind != "sptk":
                return term
            from srltk.kernels.trees.words import pinned

            return pinned(replace(term, word_vectors=word_vectors or term.word_vectors))

        return replace(self, terms=tuple(map(pin, self.terms)))

    def stored(self) -> dict[str, Any]:
        terms = [
            {"input": "trees" if isinstance(term, TreeSettings) else "vectors", **asdict(term)}
            for term in self.terms
        ]
        return {"terms": terms, "product": self.product}

    @staticmethod
    def restored(data: dict[str, Any]) -> "KernelSettings":
        def term(input: str, **fields: Any) -> TermSettings:
            return TreeSettings(**fields) if input == "trees" else VectorSettings(**fields)

        return KernelSettings(tuple(term(**each) for each in data["terms"]), data["product"])
