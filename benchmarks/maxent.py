"""Time maximum-entropy training beside scikit-learn's LogisticRegression, to the same objective."""

import time

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from srltk.experiments.phases import on_gold_nodes
from srltk.experiments.tables import predicates_of
from srltk.formats.records import read_records
from srltk.kernels.examples import Examples
from srltk.learn.maxent import train_maxent
from srltk.srl.candidates.gold import gold_roles
from srltk.srl.features.hashing import Hashing
from srltk.srl.features.sets import feature_names
from srltk.srl.features.vectors import named_columns
from srltk.srl.lexicon import build_lexicon
from srltk.srl.model import Pipeline

HEADINGS = ("Task", "Examples", "Classes", "Solver", "Objective", "CPU time", "srltk's speed-up")
SOLVERS = ("lbfgs", "newton-cg")  # liblinear regularises the intercept, which is another problem
TOLERANCES = np.logspace(-4, -8, 9)
SLACK = 1.001  # in scikit-learn's favour


def rows(paths, releases=()):
    """The cells under `HEADINGS`, for Jiang and Ng's two models, without n1 and n2."""
    predicates = predicates_of(read_records(paths))
    lexicon = build_lexicon(releases).with_defrel(predicates.rows)
    for task in ("identification", "classification"):
        nodes = Pipeline(features=feature_names(task)).prepare(predicates, lexicon)
        nodes = on_gold_nodes(nodes) if task == "classification" else nodes
        roles = gold_roles(nodes).tolist()
        answers = roles if task == "classification" else list(map(bool, roles))
        classes, labels = np.unique(answers, return_inverse=True)
        vectors = Hashing().vectors(named_columns(nodes.features, nodes.features), len(nodes))
        about = [task, f"{len(labels):,}", str(len(classes))]
        ours, target = _ours(vectors, labels, len(classes))
        yield [*about, "srltk", f"{target:,.2f}", f"{ours:.2f} s", ""]
        for solver in SOLVERS:
            seconds, reached = _theirs(vectors, labels, solver, target)
            ratio = f"**{seconds / ours:.1f}x**"
            yield [*about, f"scikit-learn {solver}", f"{reached:,.2f}", f"{seconds:.2f} s", ratio]


def _objective(weights, probabilities, labels):
    return (weights**2).sum() / 2 - np.log(probabilities[np.arange(len(labels)), labels]).sum()


def _ours(vectors, labels, class_count):
    few = np.unique(labels, return_index=True)[1]
    train_maxent(vectors.take(few), labels[few], class_count)  # loads the compiled code
    start = time.process_time()
    model = train_maxent(vectors, labels, class_count)
    seconds = time.process_time() - start
    probabilities = model.probabilities(Examples().plus(vectors=vectors))
    return seconds, _objective(model.weights, probabilities, labels)


def _theirs(vectors, labels, solver, target):
    """One thread, at the loosest tolerance that comes near the target. Only that run is timed."""
    starts, columns, values = vectors.compacted()[0]
    x = csr_array((values, columns.astype(np.int32), starts.astype(np.int32))).sorted_indices()
    for tolerance in TOLERANCES:
        with threadpool_limits(1):
            start = time.process_time()
            model = LogisticRegression(solver=solver, tol=tolerance, max_iter=10_000).fit(x, labels)
            seconds = time.process_time() - start
        reached = _objective(model.coef_, model.predict_proba(x), labels)
        if reached <= SLACK * target:
            break
    return seconds, reached
