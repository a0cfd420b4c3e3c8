"""The plain parameters that define a kernel. Importing them does not import Numba."""

from dataclasses import dataclass
from typing import Any

TREE_KERNELS = ("sst", "st", "sst-bow", "ptk", "uptk", "string", "shallow-semantic", "sst-1.2")
VECTOR_KERNELS = ("linear", "polynomial", "rbf", "sigmoid")
PAIRINGS = ("sequence", "all", "mean", "preference", "halves", "middle", "single")


@dataclass(frozen=True)
class TreeSettings:
    """`pairing` says how the trees of two examples meet; `pairing.py` defines each way."""

    kind: str = "sst"
    decay: float = 0.4  # λ
    mu: float = 0.4  # for ptk and uptk
    sigma: float = 1.0  # for sst-1.2, where children that differ give the factor 1 and not σ
    longest: int = 0  # limit on a child subsequence in ptk and uptk; 0 for none
    normalise: bool = True
    pairing: str = "sequence"
    position: int = 0  # for the pairing "single"
    weight: float = 1.0


@dataclass(frozen=True)
class VectorSettings:
    """x·y, (scale·x·y + constant)^degree, exp(-gamma·‖x - y‖²) or tanh(scale·x·y + constant)."""

    kind: str = "polynomial"
    degree: int = 3
    gamma: float = 1.0
    scale: float = 1.0
    constant: float = 1.0
    normalise: bool = True
    pairing: str = "sequence"  # "single" takes the first vector, or a zero vector if there is none


@dataclass(frozen=True)
class KernelSettings:
    trees: TreeSettings | None = None
    vectors: VectorSettings | None = None
    product: bool = False  # of the two parts, instead of their sum

    @staticmethod
    def from_json(data: dict[str, Any]) -> "KernelSettings":
        return KernelSettings(
            data["trees"] and TreeSettings(**data["trees"]),
            data["vectors"] and VectorSettings(**data["vectors"]),
            data["product"],
        )
