"""Set-ups for training: what the stages are told, and which learners are used."""

from dataclasses import dataclass, replace
from math import exp

from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings

TREES = KernelSettings.of(TreeSettings())
QUADRATIC = KernelSettings.of(VectorSettings(degree=2))
TREES_AND_FEATURES = KernelSettings.of(TreeSettings(), QUADRATIC.vectors)
TOLERANCE = 0.02  # of the labeller's SVMs: a tighter one takes longer and labels no better
FOLD_TOLERANCE = 0.3  # of those that only score held-out examples


@dataclass(frozen=True)
class Learner:
    """An SVM with this kernel or, if there is none, maximum entropy."""

    kernel: KernelSettings | None = TREES
    features: str | None = None  # the set to use; None for all that the records have
    cost: float = 1.0
    cost_ratio: float = 1.0


@dataclass(frozen=True)
class Decoding:
    n: int = 5
    square_none: bool = False  # whether a node that is no argument counts (1 - p)², not 1 - p
    margin: float | None = None  # drop labellings whose log-probability is this far behind
    consistent: bool = False  # whether to keep only labellings that annotators could have given

    @property
    def least_boundary(self) -> float:
        """A candidate less likely than this would alone cost a labelling more than the margin."""
        return 0 if self.margin is None or self.square_none else 1 / (1 + exp(min(self.margin, 99)))


@dataclass(frozen=True)
class Reranking:
    structure: str | None = "PAS-tl"
    trees: TreeSettings = TreeSettings()  # noqa: RUF009  (it is frozen)
    features: bool = False  # whether to add the flat features of the arguments
    cost: float = 1.0


@dataclass(frozen=True)
class Recipe:
    pruning: str = "none"
    structure: str | None = "AST1m"
    features: str | None = None
    boundary: Learner = Learner()
    role: Learner = Learner()
    decoding: Decoding = Decoding()
    reranking: Reranking | None = Reranking()
    folds: int = 3


RECIPES = {
    "tree-kernels": Recipe(),
    "moschitti": Recipe(
        structure=None,
        features="standard",
        boundary=Learner(KernelSettings.of(VectorSettings()), cost_ratio=7.0),
        role=Learner(KernelSettings.of(VectorSettings())),
        decoding=Decoding(square_none=True),
    ),
    "jiang-ng": Recipe(
        structure=None,
        features="identification classification",
        boundary=Learner(None, "identification"),
        role=Learner(None, "classification"),
        decoding=Decoding(n=1),
        reranking=None,
    ),
    # The defaults. docs/accuracy.md says how they were chosen.
    "verbs": Recipe(
        pruning="near",
        features="verb",
        boundary=Learner(
            KernelSettings.of(TreeSettings(weight=0.3), QUADRATIC.vectors),
            "verb-boundary",
            cost=2.5,
        ),
        role=Learner(QUADRATIC, "verb-role", cost=4.0),
        decoding=Decoding(n=10, margin=3.0, consistent=True),
        reranking=Reranking(None, features=True, cost=0.2),
    ),
    "nouns": Recipe(
        pruning="near",
        structure=None,
        features="noun",
        boundary=Learner(QUADRATIC, "noun-boundary", cost=3.0),
        role=Learner(QUADRATIC, "noun-role", cost=6.0),
        decoding=Decoding(n=10, margin=3.0, consistent=True),
        reranking=Reranking(None, features=True, cost=0.2),
    ),
}
_VERBS = RECIPES["verbs"]
RECIPES["parsed-verbs"] = replace(
    _VERBS,
    features="parsed",
    boundary=replace(_VERBS.boundary, features="parsed-boundary"),
    role=replace(_VERBS.role, features="parsed-role"),
)


def default_recipes(has_dependencies: bool) -> dict[tuple[str, ...], Recipe]:
    """Each of these groups of kinds that the data has gets a pipeline of its own."""
    verbs = RECIPES["parsed-verbs" if has_dependencies else "verbs"]
    return {("verb",): verbs, ("noun", "adjective", "other"): RECIPES["nouns"]}
