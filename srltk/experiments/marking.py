"""What marking the candidate gains (Moschitti, Pighin and Basili 2006: Tables 1, 2 and Figure 3).

The classifiers have a tree kernel alone, and judge each node by itself. As in the paper, they are
scored on the development set, without the arguments that match no node.
"""

from dataclasses import dataclass

import numpy as np

from srltk.experiments.phases import lost_arguments, on_gold_nodes
from srltk.experiments.tables import Splits, beside, predicates_of, table
from srltk.formats.records import Record
from srltk.kernels.examples import Examples
from srltk.learn.classifier import best_classes, train_classifier
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.workers import Workers
from srltk.scoring.counts import Counts, percent
from srltk.srl.batch import Candidates, Preparation
from srltk.srl.candidates.gold import gold_roles
from srltk.srl.features.hashing import Hashing
from srltk.srl.lexicon import Lexicon
from srltk.srl.local.model import examples_of
from srltk.srl.model import Pipeline
from srltk.srl.recipes import TOLERANCE, TREES

# The paper prints this table transposed; its prose has it this way round.
PUBLISHED_TABLE_2 = {"AST1": (75.24, 75.06), "AST1m": (82.07, 77.17)}
# Figure 3's classifiers on all of section 2, from the authors' workshop paper (ACL id W06-2607).
PUBLISHED_SPLIT = {"AST1": 79.89, "AST1m": 81.96}
PUBLISHED_TABLE_1 = {
    "train": (12_741, 185_178, 197_919, 454),
    "dev": (8_234, 130_489, 138_723, 731),
    "test": (0, 0, 0, 0),
}
_ROWS = {"train": "train (section 2)", "dev": "dev (section 24)", "test": "test"}
SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 1)
Curves = dict[str, list[tuple[int, float]]]  # for each structure: training examples and F1


def table_1(splits: Splits) -> str:
    rows = []
    for split, published in PUBLISHED_TABLE_1.items():
        candidates = _candidates(splits[split], None)
        arguments = int(gold_roles(candidates).test(bool).sum())
        lost = lost_arguments(candidates.predicates.rows)
        counts = (arguments, len(candidates) - arguments, len(candidates), lost)
        rows.append([_ROWS[split], *map(beside, counts, published)])
    headings = ["", "argument nodes", "other nodes", "all nodes", "arguments with no node"]
    return table("Table 1. Candidates.", headings, rows)


def table_2(splits: Splits, checkpoints: Checkpoints, workers: Workers) -> str:
    trials = [_Trial(structure) for structure in PUBLISHED_TABLE_2]
    boundaries = checkpoints.map(_boundary_f1, splits, trials, workers)
    accuracies = checkpoints.map(_role_accuracy, splits, [*PUBLISHED_TABLE_2], workers)
    rows = [
        [structure, *map(beside, (f1, accuracy), published)]
        for (structure, published), (_, f1), accuracy in zip(
            PUBLISHED_TABLE_2.items(), boundaries, accuracies, strict=True
        )
    ]
    title = """Table 2. Tree kernels alone, on the development set's nodes. The paper prints this
        table transposed, and trains on section 2 for boundaries and sections 2 and 3 for roles."""
    return table(title, ["structure", "boundary F1", "role accuracy"], rows)


def learning_curves(splits: Splits, checkpoints: Checkpoints, workers: Workers) -> Curves:
    trials = [_Trial(structure, share, True) for structure in PUBLISHED_SPLIT for share in SHARES]
    points = iter(checkpoints.map(_boundary_f1, splits, trials, workers))
    return {structure: [next(points) for _ in SHARES] for structure in PUBLISHED_SPLIT}


def figure_3(curves: Curves) -> str:
    rows = [
        [f"{points[0][0]:,}", *(beside(f1, None) for _, f1 in points)]
        for points in zip(*curves.values(), strict=True)
    ]
    rows.append(["(section 2)", *(f"({f1:.2f})" for f1 in PUBLISHED_SPLIT.values())])
    title = """Figure 3. Boundary F1 on the development set's nodes, with one classifier for
        part-of-speech nodes and one for phrases."""
    return table(title, ["training examples", *curves], rows)


@dataclass(frozen=True)
class _Trial:
    structure: str
    share: float = 1  # of the training sentences
    split: bool = False  # whether part-of-speech nodes have a classifier of their own


def _boundary_f1(splits: Splits, trial: _Trial) -> tuple[int, float]:
    """How many training examples there were, and the F1."""
    train = splits["train"][: max(round(trial.share * len(splits["train"])), 1)]
    seen, unseen = (_candidates(records, trial.structure) for records in (train, splits["dev"]))
    counts = Counts()
    for tags in (False, True) if trial.split else (None,):
        old, new = _only(seen, tags), _only(unseen, tags)
        labels, wanted = gold_roles(old).test(bool), gold_roles(new).test(bool)
        found = np.zeros_like(wanted)
        if labels.any() and len(new):
            found = _scores(old, labels.astype(np.int64), new)[:, 0] > 0
        counts += Counts(*(int(c.sum()) for c in (found & wanted, found > wanted, found < wanted)))
    return len(seen), counts.f1


def _role_accuracy(splits: Splits, structure: str) -> float:
    old, new = (on_gold_nodes(_candidates(splits[split], structure)) for split in ("train", "dev"))
    if not len(old) or not len(new):
        return 0.0
    names, labels = np.unique(gold_roles(old).tolist(), return_inverse=True)
    best = best_classes(_scores(old, labels, new)).clip(max=len(names) - 1)
    return percent(int((names[best] == gold_roles(new).tolist()).sum()), len(new))


def _candidates(records: list[Record], structure: str | None) -> Candidates:
    return Pipeline(structure=structure).prepare(predicates_of(records), Lexicon())


def _only(candidates: Candidates, tags: bool | None) -> Candidates:
    """All of them, or just part-of-speech nodes, or just phrases."""
    is_tag = candidates.predicates.treebank.child_counts[candidates.node] == 0
    return candidates if tags is None else candidates.take((is_tag == tags).nonzero()[0])


def _scores(old: Candidates, labels: Ints, new: Candidates) -> Floats:
    def trees(candidates: Candidates) -> Examples:
        return examples_of(candidates, Preparation(structure="any"), Hashing(), [])

    fitted = train_classifier(TREES, trees(old), labels, np.zeros_like(labels), tolerance=TOLERANCE)
    return fitted.classifier.svm.scores(trees(new))
