"""Maximum entropy against scikit-learn's logistic regression."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from srltk.kernels.examples import Examples
from srltk.kernels.sparse import Sparse
from srltk.learn import maxent
from srltk.learn.maxent import Maxent, train_maxent


def problem(classes, count=300, real=False, seed=0):
    """Noisy labels, and features as in text: a few are common and many occur once."""
    rng = np.random.default_rng(seed)
    x = (rng.random((count, 400)) < 1 / np.arange(1, 401)).astype(float)
    x *= rng.normal(size=x.shape) if real else 1
    logits = x @ rng.normal(size=(400, classes)) + rng.gumbel(size=(count, classes))
    return x, (logits - np.arange(classes)).argmax(axis=1)


def sparse(x):
    matrix = csr_array(x)
    indices = 2_000_000_000 - 1000 * matrix.indices.astype(np.int64)
    return Sparse(matrix.indptr.astype(np.int64), indices, matrix.data)


def probabilities(model, x):
    return model.probabilities(Examples().plus(vectors=sparse(x)))


def reference(x, labels, cost=1.0):
    return LogisticRegression(C=cost, solver="newton-cg", tol=1e-10).fit(csr_array(x), labels)


@pytest.mark.parametrize("classes", [2, 3, 6])
@pytest.mark.parametrize("cost", [0.01, 1, 100])
@pytest.mark.parametrize("real", [False, True])
def test_probabilities_are_scikit_learns(classes, cost, real, capsys):
    x, labels = problem(classes, real=real)
    both = np.vstack([x, problem(classes, real=real, seed=1)[0]])
    model = train_maxent(sparse(x), labels, classes, cost)
    expected = reference(x, labels, cost).predict_proba(both)
    assert probabilities(model, both) == pytest.approx(expected, abs=5e-3)
    assert "converged" not in capsys.readouterr().err


def test_a_class_without_examples_has_no_probability():
    x, labels = problem(3)
    found = probabilities(train_maxent(sparse(x), 2 * labels, 6), x)
    assert found[:, 1::2].max() < 1e-20
    assert found[:, ::2] == pytest.approx(reference(x, labels).predict_proba(x), abs=5e-3)


def test_two_classes_left_of_many_still_have_weights_of_their_own():
    x, labels = problem(2)
    found = probabilities(train_maxent(sparse(x), labels + 1, 3), x)
    assert found[:, 1:] == pytest.approx(reference(x, labels, 2).predict_proba(x), abs=5e-3)


@pytest.mark.parametrize(("label", "classes"), [(0, 1), (0, 2), (1, 2), (2, 4)])
def test_a_single_class_is_certain(label, classes):
    x, _ = problem(2, count=5)
    model = train_maxent(sparse(x), np.full(5, label), classes)
    assert probabilities(model, x)[:, label] == pytest.approx(1)


def test_examples_may_share_no_feature_or_have_none():
    x, labels = np.eye(5, 4), np.array([0, 1, 0, 1, 1])
    found = probabilities(train_maxent(sparse(x), labels, 2), x)
    assert found == pytest.approx(reference(x, labels).predict_proba(x), abs=5e-3)


def test_training_twice_stores_the_same_model():
    x, labels = problem(3)
    first, second = (train_maxent(sparse(x), labels, 3) for _ in range(2))
    assert np.array_equal(
        probabilities(Maxent.restored(first.stored()), x), probabilities(second, x)
    )


def test_it_says_when_it_has_not_converged(monkeypatch, capsys):
    monkeypatch.setattr(maxent, "_ROUNDS", 1)
    x, labels = problem(2)
    model = train_maxent(sparse(x), labels, 2)
    assert "has not converged" in capsys.readouterr().err
    assert np.isfinite(model.weights).all()
