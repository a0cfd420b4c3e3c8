"""How good held-out scores are, by the measure that fits the task."""

import numpy as np

from srltk.learn.classifier import best_classes
from srltk.runtime.arrays import Floats, Ints
from srltk.scoring.counts import Counts, percent
from srltk.tasks.reading import Task


def report(task: Task, scores: Floats, folds: int) -> str:
    title, labels = f"{folds}-fold cross-validation", task.data.labels
    if task.kind == "classification":
        return f"{title} {_class_table(task, best_classes(scores))}"
    if task.kind == "regression":
        return f"{title} {_correlations(labels, scores[:, 0])}"
    precision, reciprocal_rank = ranking_measures(labels, task.data.queries, scores[:, 0])
    return f"{title} MAP: {100 * precision:.2f}%, MRR: {100 * reciprocal_rank:.2f}%"


def _class_table(task: Task, answers: Ints) -> str:
    labels = task.data.labels
    is_right = labels == answers
    rows = [
        f"accuracy: {percent(int(is_right.sum()), len(labels)):.2f}%",
        f"{'class':>12}  precision     recall         F1",
    ]
    for label, name in enumerate(task.classes):
        sides = (
            is_right & (labels == label),
            ~is_right & (answers == label),
            ~is_right & (labels == label),
        )
        counts = Counts(*(int(side.sum()) for side in sides))
        rows.append(f"{name:>12} {counts.precision:10.2f} {counts.recall:10.2f} {counts.f1:10.2f}")
    return "\n".join(rows)


def _correlations(values: Floats, scores: Floats) -> str:
    from scipy.stats import rankdata

    with np.errstate(all="ignore"):  # what is constant has no correlation, and shows nan
        pearson = np.corrcoef(values, scores)[0, 1]
        spearman = np.corrcoef(rankdata(values), rankdata(scores))[0, 1]
        error = np.sqrt(np.mean((values - scores) ** 2))
    return f"correlation: Pearson {pearson:.4f}, Spearman {spearman:.4f}; RMSE: {error:.4g}"


def ranking_measures(labels: Floats, queries: Ints, scores: Floats) -> tuple[float, float]:
    """Mean average precision and mean reciprocal rank, over the queries whose labels differ.

    An example is relevant if its label is above its query's lowest. It loses any tie of scores.
    """
    order = np.lexsort((labels, -scores, queries))
    measures = []
    for ranked in np.split(labels[order], np.flatnonzero(np.diff(queries[order])) + 1):
        ranks = 1 + np.flatnonzero(ranked > ranked.min())
        if len(ranks):
            measures.append((np.mean(np.arange(1, len(ranks) + 1) / ranks), 1 / ranks[0]))
    precision, reciprocal_rank = np.mean(measures, axis=0) if measures else (np.nan, np.nan)
    return float(precision), float(reciprocal_rank)
