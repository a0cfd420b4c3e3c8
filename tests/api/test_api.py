import doctest
import pickle
import random
import subprocess
import sys

import nltk
import numpy as np
import pytest
from pytest import approx

from srltk.api import estimators as api
from srltk.api.estimators import TreeKernelSVC, gram_matrix
from srltk.kernels.settings import TreeSettings
from support.oracles import random_tree, text_of, tree_kernel
from support.svmlight import learn, own_folder, scores  # noqa: F401

TREES = [random_tree(random.Random(seed), depth=3) for seed in range(30)]
TEXTS = list(map(text_of, TREES))
WORDS = ["Who", "Where", "When"] * 8
QUESTIONS = [f"(S (W {word}) (VP (V is) (N thing{at % 5})))" for at, word in enumerate(WORDS)]


def test_the_examples_in_the_docstrings():
    assert doctest.testmod(api) == (0, 3)


@pytest.mark.parametrize("kind", ["sst", "ptk"])
def test_a_gram_matrix(kind):
    settings = TreeSettings(kind, 0.7, 0.3)
    expected = [[tree_kernel(a, b, settings) for b in TREES[3:7]] for a in TREES[:3]]
    found = gram_matrix(TEXTS[:3], TEXTS[3:7], kernel=kind, decay=0.7, mu=0.3, normalise=False)
    assert found == approx(np.array(expected))
    assert gram_matrix(iter(TEXTS), kernel=kind).diagonal() == approx(1)
    assert gram_matrix([], TEXTS, kernel=kind).shape == (0, 30)


def test_nltk_trees_mean_their_structure():
    odd = nltk.Tree("X", ["a", "b c", nltk.Tree("P", [")"])])
    trees = [nltk.Tree.fromstring(QUESTIONS[0]), odd]
    assert gram_matrix(trees, [QUESTIONS[0], "(X (a) (b_c) (P -RRB-))"]) == approx(np.eye(2))


def test_two_classes_give_the_scores_of_svm_learn():
    labels = [1 if tree[0] == "A" else -1 for tree in TREES]
    lines = "".join(f"{y} |BT| {text} |ET|\n" for y, text in zip(labels, TEXTS, strict=True))
    learn("-t 5 -c 2 -j 3", lines)
    model = TreeKernelSVC(C=2, cost_ratio=3).fit(TEXTS, labels)
    assert model.decision_function(TEXTS) == approx(scores(lines), abs=2e-3)


def test_many_classes_and_pickling():
    model = pickle.loads(pickle.dumps(TreeKernelSVC(C=10).fit(QUESTIONS, WORDS)))
    assert model.predict(["(S (W When) (VP (V was)))"]).tolist() == ["When"]
    assert model.decision_function(QUESTIONS).shape == (24, 3)
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize("form", [str, nltk.Tree.fromstring])
def test_grid_search(form):
    base = pytest.importorskip("sklearn.base")
    from sklearn.model_selection import GridSearchCV

    grid = {"C": [1, 10], "kernel": ["sst", "ptk"]}
    search = GridSearchCV(TreeKernelSVC(), grid, cv=2, scoring="f1_macro", error_score="raise")
    assert search.fit(list(map(form, QUESTIONS)), WORDS).best_score_ == 1
    assert base.is_classifier(search.best_estimator_)
    assert not hasattr(base.clone(search.best_estimator_), "classes_")


def test_scikit_learn_is_not_needed():
    code = (
        "import sys; sys.modules['sklearn'] = None; from srltk.api.estimators import TreeKernelSVC;"
        "print(TreeKernelSVC().fit(['(A a)', '(B b)'], [0, 1]).score(['(B b)'], [1]))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]) == b"1.0\n"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gram_matrix(["(A a)", "(A"]), "tree 1: .* lacks"),
        (lambda: gram_matrix("(A a)"), "not one tree"),
        (lambda: gram_matrix([3]), "not int"),
        (lambda: gram_matrix(TEXTS, kernel="rbf"), "kernel is one of"),
        (lambda: TreeKernelSVC(C=0).fit(QUESTIONS, WORDS), "C must be"),
        (lambda: TreeKernelSVC().fit(QUESTIONS, WORDS[1:]), "24 trees"),
        (lambda: TreeKernelSVC().fit(["(A a)"], [1]), "two classes"),
        (lambda: TreeKernelSVC().predict(TEXTS), "not fitted"),
        (lambda: TreeKernelSVC().set_params(gamma=1), "no parameter gamma"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
