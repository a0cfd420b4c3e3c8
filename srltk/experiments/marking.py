"""What marking the candidate gains (Moschitti, Pighin and Basili 2006: Tables 1, 2 and Figure 3).

The classifiers have a tree kernel alone, and judge each node by itself. As in the paper, they are
scored on the development set, without the arguments that match no node.
"""

from dataclasses import dataclass

import numpy as np

from srltk.experiments.tables import Splits, beside, copied, table
from srltk.formats.records import Record
from srltk.kernels.examples import Examples
from srltk.learn.classifier import train_classifier
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.compiled import Floats, Ints
from srltk.runtime.workers import Workers
from srltk.scoring.counts import Counts, percent
from srltk.srl.candidates import add_candidates
from srltk.srl.phases import gold_roles, lost_arguments, on_gold_nodes
from srltk.srl.predicates import predicates_in
from srltk.srl.recipes import TOLERANCE, TREES
from srltk.srl.structures import add_structures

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
        roles = gold_roles(add_candidates(copied(splits[split]), "none"))
        lost = sum(lost_arguments(tree, p) for _, tree, p in predicates_in(splits[split]))
        counts = (len(roles) - roles.count(""), roles.count(""), len(roles), lost)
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
    seen, unseen = (add_candidates(copied(records), "none") for records in (train, splits["dev"]))
    size, counts = len(gold_roles(seen)), Counts()
    for part in (False, True) if trial.split else (None,):
        trees, roles = _examples(seen, trial.structure, part)
        new_trees, new_roles = _examples(unseen, trial.structure, part)
        wanted = np.array(new_roles, str) != ""
        found = np.zeros_like(wanted)
        if any(roles) and new_trees:
            found = _scores(trees, (np.array(roles) != "").astype(np.int64), new_trees)[:, 0] > 0
        counts += Counts(*(int(c.sum()) for c in (found & wanted, found > wanted, found < wanted)))
    return size, counts.f1


def _role_accuracy(splits: Splits, structure: str) -> float:
    (trees, roles), (new_trees, wanted) = (
        _examples(on_gold_nodes(add_candidates(copied(splits[split]), "none")), structure)
        for split in ("train", "dev")
    )
    if not trees or not new_trees:
        return 0.0
    names, labels = np.unique(roles, return_inverse=True)
    scores = _scores(trees, labels, new_trees)
    best = scores.argmax(axis=1) if len(names) > 2 else (scores[:, 0] > 0) * (len(names) - 1)
    return percent(int((names[best] == wanted).sum()), len(wanted))


def _examples(
    records: list[Record], structure: str, tags: bool | None = None
) -> tuple[list[str], list[str]]:
    """The trees and gold roles of the candidates: all, or just part-of-speech nodes, or phrases."""
    candidates = (
        (not tree.children[candidate["node"]], candidate.pop("ast"))
        for _, tree, predicate in predicates_in(add_structures(records, structure))
        for candidate in predicate["candidates"]
    )
    pairs = zip(candidates, gold_roles(records), strict=True)
    kept = [(text, role) for (is_tag, text), role in pairs if tags in (None, is_tag)]
    return [text for text, _ in kept], [role for _, role in kept]


def _scores(trees: list[str], labels: Ints, new_trees: list[str]) -> Floats:
    examples, no_folds = Examples().plus(trees), np.zeros_like(labels)
    svm = train_classifier(TREES, examples, labels, no_folds, tolerance=TOLERANCE).classifier.svm
    return svm.scores(Examples().plus(new_trees))
