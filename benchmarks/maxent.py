"""Time maximum-entropy training beside scikit-learn's LogisticRegression, to the same objective."""

import time

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from srltk.formats.records import read_records
from srltk.kernels.examples import Examples
from srltk.learn.maxent import train_maxent
from srltk.srl.candidates import add_candidates
from srltk.srl.features.sets import feature_names
from srltk.srl.lexicon import build_lexicon
from srltk.srl.phases import gold_roles, on_gold_nodes
from srltk.srl.predicates import annotated
from srltk.srl.selection import FeatureTable

HEADINGS = ("Task", "Examples", "Classes", "Solver", "Objective", "CPU time", "srltk's speed-up")
SOLVERS = ("lbfgs", "newton-cg")  # liblinear regularises the intercept, which is another problem
TOLERANCES = np.logspace(-4, -8, 9)
SLACK = 1.001  # in scikit-learn's favour


def rows(paths, releases=()):
    """The cells under `HEADINGS`, for Jiang and Ng's two models, without n1 and n2."""
    records = add_candidates(annotated(read_records(paths)), "none")
    lexicon = build_lexicon(releases, records)
    for task, nodes in (("identification", records), ("classification", on_gold_nodes(records))):
        table, roles = FeatureTable.of(nodes, feature_names(task), lexicon), gold_roles(nodes)
        answers = roles if task == "classification" else list(map(bool, roles))
        classes, labels = np.unique(answers, return_inverse=True)
        vectors = table.vectors(table.names)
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
