"""The flags that a model file records, and the kernel that they mean in each dialect."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple, TypeVar

from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings
from srltk.runtime.errors import InputError

K = TypeVar("K")

DIALECTS = ("1.5", "1.2", "1.5-rer")  # in order of preference
RER_LONGEST_SEQUENCE = 5
_VECTOR_KINDS = {0: "linear", 1: "polynomial", 2: "rbf", 3: "sigmoid"}
_TREE_KINDS = {
    -1: "shallow-semantic",
    0: "st",
    1: "sst",
    2: "sst-bow",
    3: "ptk",
    4: "uptk",
    6: "string",
}
_ONE_TREE_TYPES = (6, 100)
_PAPER_SPECIFIC = {"t": (4, 14, 15, 16, 17, 30, 51, 52, 53), "S": (4, 5, 6), "U": (1,)}


class KernelFlags(NamedTuple):
    """Each field is named after its flag, and they are in the order of a model's header."""

    t: int = 0
    d: int = 3
    g: float = 1.0
    s: float = 1.0
    r: float = 1.0
    u: str = "empty"
    L: float = 0.4
    T: float = 1.0
    C: str = "T"
    F: int = 1
    S: int = 1
    D: float = 1.0
    M: float = 0.4
    N: int = 3
    V: str = "S"
    W: str = "S"
    U: int = 0

    @property
    def ignores_trees(self) -> bool:
        return self.t in _VECTOR_KINDS

    def settings(self, dialect: str) -> KernelSettings:
        self._refuse_paper_specific("t")
        if self.ignores_trees:
            return KernelSettings.of(self._replace(S=self.t, N=0)._vectors("single"))
        self._refuse_paper_specific("U")
        if self.t == 5:
            return self._combined(dialect)
        if self.t in _ONE_TREE_TYPES and dialect != "1.2":
            return KernelSettings.of(self._trees(dialect, "single", 1.0))
        if self.t == 11:
            weight = 1.0 if dialect == "1.2" else self.T
            return KernelSettings.of(self._trees(dialect, "preference", weight))
        if self.t in (12, 13):
            trees = self._trees(dialect, "preference", self.T) if self.t == 12 else None
            return KernelSettings.of(trees, self._vectors("middle"))
        raise InputError(f"version {dialect} has no kernel -t {self.t}")

    def _combined(self, dialect: str) -> KernelSettings:
        _look_up("C", self.C, dict.fromkeys("TV+*", ""))
        is_rer = dialect == "1.5-rer"
        pairings = {"S": "sequence", "A": "all", "R": "halves" if is_rer else "preference"}
        trees = vectors = None
        if self.C != "V":
            if self.W == "N" and not is_rer:
                raise InputError("-W N exists only in the dialect 1.5-rer")
            pairing = _look_up("W", self.W, pairings | {"N": "mean"})
            trees = self._trees(dialect, pairing, self.T if self.C == "+" else 1.0)
        if self.C != "T":
            vectors = self._vectors(_look_up("V", self.V, pairings))
        return KernelSettings.of(trees, vectors, product=self.C == "*")

    def _trees(self, dialect: str, pairing: str, weight: float) -> TreeSettings:
        trees = TreeSettings(
            decay=self.L, normalise=self.N in (1, 3), pairing=pairing, weight=weight
        )
        if pairing == "single":
            trees = replace(trees, position=int(self.u) if self.u.isdecimal() else 0)
        if dialect == "1.2":
            return trees if self.D == 1 else replace(trees, kind="sst-1.2", sigma=self.D)
        trees = replace(trees, kind=_look_up("F", self.F, _TREE_KINDS))
        if trees.kind in ("ptk", "uptk"):
            return replace(trees, mu=self.M, longest=RER_LONGEST_SEQUENCE * (dialect == "1.5-rer"))
        return trees

    def _vectors(self, pairing: str) -> VectorSettings:
        self._refuse_paper_specific("S")
        kind = _look_up("S", self.S, _VECTOR_KINDS)
        return VectorSettings(kind, self.d, self.g, self.s, self.r, self.N in (2, 3), pairing)

    def _refuse_paper_specific(self, flag: str) -> None:
        if (value := getattr(self, flag)) in _PAPER_SPECIFIC[flag]:
            raise InputError(
                f"-{flag} {value} is not supported: it serves a kernel written for one paper "
                "or edited into one copy of SVM-light-TK"
            )


def _look_up(flag: str, value: K, names: dict[K, str]) -> str:
    if value not in names:
        raise InputError(f"-{flag} is one of {', '.join(map(str, names))}, not {value}")
    return names[value]


def dialect_for(flags: KernelFlags, given: set[str], asked: str | None) -> str:
    """The dialect to learn in, given which flags the command line has."""
    implied = "1.2" if "D" in given else "1.5-rer" if flags.W == "N" else "1.5"
    dialect = asked or implied
    for flag in sorted(given & ({"M", "U"} if dialect == "1.2" else {"D"})):
        remedy = "; 1.5 has -F 0 for ST and -F 1 for SST" if flag == "D" else ""
        raise InputError(f"-{flag} does not exist in the dialect {dialect}{remedy}")
    return dialect


def flags_for(settings: KernelSettings, dialect: str | None) -> tuple[KernelFlags, str, float]:
    """The flags and dialect for a kernel, and a factor that the coefficients must carry."""
    trees, factor = settings.trees, 1.0
    if trees:
        if settings.product or not settings.vectors:
            trees, factor = replace(trees, weight=1.0), trees.weight
        if trees.kind not in ("ptk", "uptk"):
            trees = replace(trees, mu=TreeSettings.mu, longest=0)
    if len(settings.terms) > bool(trees) + bool(settings.vectors):
        raise InputError("SVM-light-TK has one kernel for all trees, and one for all vectors")
    wanted = KernelSettings.of(trees, settings.vectors, product=settings.product)
    for name in [dialect] if dialect else DIALECTS:
        for flags in _candidates(wanted):
            with suppress(InputError):
                if flags.settings(name) == wanted:
                    return flags, name, factor
    raise InputError(f"SVM-light-TK {dialect or DIALECTS[0]} has no flags for this kernel")


def _candidates(settings: KernelSettings) -> Iterator[KernelFlags]:
    trees, vectors = settings.trees or TreeSettings(), settings.vectors or VectorSettings()
    letters = {"all": "A", "mean": "N", "preference": "R", "halves": "R"}
    numbers = {kind: number for number, kind in [*_TREE_KINDS.items(), *_VECTOR_KINDS.items()]}
    operator = "*" if settings.product else "+"
    flags = KernelFlags(
        d=vectors.degree,
        g=vectors.gamma,
        s=vectors.scale,
        r=vectors.constant,
        L=trees.decay,
        T=trees.weight,
        C="V" if not settings.trees else operator if settings.vectors else "T",
        F=numbers.get(trees.kind, 1),
        S=numbers[vectors.kind],
        D=trees.sigma,
        M=trees.mu,
        N=trees.normalise + 2 * vectors.normalise,
        V=letters.get(vectors.pairing, "S"),
        W=letters.get(trees.pairing, "S"),
    )
    yield from (flags._replace(t=t) for t in (5, flags.S, 11, 12, 13))
    yield flags._replace(t=_ONE_TREE_TYPES[0], u=str(trees.position))
