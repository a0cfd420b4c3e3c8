import doctest
import pickle
import random
from pathlib import Path

import nltk
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import base, config_context
from sklearn.exceptions import NotFittedError
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, SVR
from sklearn.utils.estimator_checks import parametrize_with_checks

from srltk import (
    TreeKernelRanker,
    TreeKernelSVC,
    TreeKernelSVR,
    gram_matrix,
    load_examples,
    load_model,
)
from srltk.api import estimators, parameters, vectorizer
from srltk.kernels.settings import TreeSettings
from support.commands import srltk
from support.oracles import random_tree, text_of, tree_kernel
from support.svmlight import PARITY, TEST, TRAIN, learn, own_folder, scores  # noqa: F401

TREES = [random_tree(random.Random(seed), depth=3) for seed in range(30)]
TEXTS = list(map(text_of, TREES))
SIGNS = np.array([1 if tree[0] == "A" else -1 for tree in TREES])
WEIGHTS = np.linspace(0.5, 3, len(TREES))
WORDS = ["Who", "Where", "When"] * 8
QUESTIONS = [f"(S (W {word}) (VP (V is) (N thing{at % 5})))" for at, word in enumerate(WORDS)]


@pytest.mark.parametrize("module", [estimators, parameters, vectorizer])
def test_the_examples_in_the_docstrings(module):
    failed, attempted = doctest.testmod(module)
    assert attempted and not failed


def known_departures(_):
    cause = "they agree to the solver's tolerance, which test_weights checks"
    return {
        f"check_sample_weight_equivalence_on_{kind}_data": cause for kind in ("dense", "sparse")
    }


@parametrize_with_checks(
    [TreeKernelSVC(), TreeKernelSVR()], expected_failed_checks=known_departures
)
def test_the_conventions_of_scikit_learn(estimator, check):
    check(estimator)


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


def test_a_deep_nltk_tree():
    tree = "a"
    for _ in range(1500):
        tree = nltk.Tree("A", [tree])
    assert gram_matrix([tree], ["(A " * 1500 + "a" + ")" * 1500], kernel="st") == approx(1)


def test_a_line_end_in_a_word_is_a_blank():
    model = TreeKernelSVC().fit(["(A (B a\nb))", "(A (B c))"], [0, 1])
    assert model.predict(["(A (B a b))", "(A (B c))"]).tolist() == [0, 1]


def test_several_trees_with_vectors():
    first, second, dense = TEXTS[:5], TEXTS[5:10], np.random.default_rng(0).normal(size=(5, 3))
    a, b, dots = gram_matrix(first), gram_matrix(second), dense @ dense.T
    cosines = dots / np.sqrt(np.outer(dots.diagonal(), dots.diagonal()))
    frame = pd.DataFrame(dense).assign(first=first, second=second)
    named = [dict(zip("xyz", row, strict=True)) for row in dense]
    for X in (frame, *(list(zip(first, second, v, strict=True)) for v in (dense, named))):
        assert gram_matrix(X, vector_kernel="linear") == approx(a + b + cosines)
        assert gram_matrix(X, vector_kernel="linear", product=True) == approx((a + b) * cosines)
    across = gram_matrix(first, second)
    pairs = gram_matrix(frame, vector_kernel=None, tree_pairing="preference")
    assert pairs == approx(a + b - across - across.T)


@pytest.mark.parametrize("class_weight", [None, "balanced", {1: 3}])
def test_weights(class_weight):
    gram = gram_matrix(TEXTS)
    theirs = SVC(kernel="precomputed", C=0.5, class_weight=class_weight, tol=1e-6)
    expected = theirs.fit(gram, SIGNS, WEIGHTS).decision_function(gram)
    ours = TreeKernelSVC(0.5, class_weight=class_weight).fit(TEXTS, SIGNS, WEIGHTS)
    assert ours.decision_function(TEXTS) == approx(expected, abs=5e-3)


def test_a_balanced_cost_ratio_is_the_rest_over_the_class():
    y = np.array([tree[0] for tree in TREES])
    found = TreeKernelSVC(0.2, cost_ratio="balanced").fit(TEXTS, y).decision_function(TEXTS)
    for name, column in zip(np.unique(y), found.T, strict=True):
        one = TreeKernelSVC(0.2, cost_ratio=sum(y != name) / sum(y == name)).fit(TEXTS, y == name)
        assert column == approx(one.decision_function(TEXTS), abs=5e-3)


def test_probabilities():
    model = TreeKernelSVC(probability=True).fit(QUESTIONS, WORDS)
    assert model.predict_proba(QUESTIONS).sum(axis=1) == approx(1)
    assert log_loss(WORDS, model.predict_proba(QUESTIONS)) < 0.3
    assert not hasattr(TreeKernelSVC(), "predict_proba")


def test_regression():
    gram, y = gram_matrix(TEXTS, kernel="ptk"), np.log([len(text) for text in TEXTS])
    theirs = SVR(kernel="precomputed", C=2, epsilon=0.2, tol=1e-6).fit(gram, y, WEIGHTS)
    ours = TreeKernelSVR(2, kernel="ptk", epsilon=0.2).fit(TEXTS, y, WEIGHTS)
    assert ours.predict(TEXTS) == approx(theirs.predict(gram), abs=5e-3)


def test_ranking_gives_the_scores_of_svm_learn():
    y, groups = [len(word) for word in WORDS], np.arange(24) // 3
    lines = "".join(map("{} qid:{} |BT| {} |ET|\n".format, y, groups, QUESTIONS))
    learn("-z p -t 5 -c 2", lines)
    model = TreeKernelRanker(C=2).fit(QUESTIONS, y, groups.astype(str))
    assert model.predict(QUESTIONS) == approx(scores(lines), abs=5e-3)
    with config_context(enable_metadata_routing=True):
        search = GridSearchCV(model, {"C": [1, 2]}, cv=GroupKFold(2), error_score="raise")
        assert search.fit(QUESTIONS, y, groups=groups).best_score_ == 1


def test_metadata_is_routed():
    plain = TreeKernelSVC().fit(TEXTS, SIGNS, WEIGHTS)
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(TreeKernelSVC().set_fit_request(sample_weight=True))
        pipeline.fit(TEXTS, SIGNS, sample_weight=WEIGHTS)
        assert pipeline.score(TEXTS, SIGNS) == plain.score(TEXTS, SIGNS)
        assert pipeline.decision_function(TEXTS) == approx(plain.decision_function(TEXTS))


def test_lines_load():
    Path("a").write_text(
        "+1 qid:4 |BT| (A a) |ET|\n-1 qid:5 |BT| (A b) |BT| (B c) |ET| 3:0.5 |BV| 1:2 |EV|\n"
    )
    X, y, groups = load_examples("a", return_groups=True)
    assert X.tolist() == ["(A a)", ("(A b)", "(B c)", {3: 0.5}, {1: 2})]
    assert (y.tolist(), groups.tolist()) == ([1, -1], [4, 5])
    Path("b").write_text("HUM |BV:bow| who:1 is::v:2 |EV| |BT:x| (A a) |ET| |BT:y| (B b) |ET|\n")
    X, y = load_examples("b", ["y", "bow"])
    assert (X.tolist(), y.tolist()) == ([("(B b)", {"who": 1, "is::v": 2})], ["HUM"])


@pytest.mark.parametrize("name", ["sum-1.2", "ptk-1.5-rer", "polynomial-1.2"])
def test_the_originals_models_load(name):
    path, dialect = PARITY / f"models/{name}.model", name.partition("-")[2]
    model = pickle.loads(pickle.dumps(load_model(path, dialect)))
    X, _ = load_examples(TEST)
    expected = scores(TEST, path, f"--dialect {dialect}")
    assert model.decision_function(X) == approx(expected)
    assert model.predict(X).tolist() == np.sign(expected).tolist()


def test_models_pass_between_python_and_the_shell():
    model = TreeKernelSVC(kernel="ptk").fit(*load_examples(TRAIN))
    model.save("ours")
    srltk("train-svm", "--tree-kernel", "ptk", "-o", "shells", TRAIN)
    X, _ = load_examples(TEST)
    written = np.array(srltk("classify", "-m", "ours", TEST).split(), float)
    assert load_model("shells").decision_function(X) == approx(written, abs=2e-3)
    assert model.decision_function(X) == approx(written)
    assert load_model("shells").get_params() == model.get_params()


def test_explanations():
    model = TreeKernelSVC().fit(QUESTIONS, WORDS)
    assert model.explain()["Who"].terms[0].text == "(W Who)"
    explained = model.explain(QUESTIONS[1], top=100)
    assert [each.score for each in explained.values()] == approx(
        model.decision_function(QUESTIONS)[1]
    )
    assert explained["Where"].remainder == approx(0, abs=1e-9)


def test_two_classes_give_the_scores_of_svm_learn():
    lines = "".join(f"{y} |BT| {text} |ET|\n" for y, text in zip(SIGNS, TEXTS, strict=True))
    learn("-t 5 -c 2 -j 3", lines)
    model = TreeKernelSVC(C=2, cost_ratio=3).fit(TEXTS, SIGNS)
    assert model.decision_function(TEXTS) == approx(scores(lines), abs=2e-3)


def test_many_classes_and_pickling():
    model = pickle.loads(pickle.dumps(TreeKernelSVC(C=10).fit(QUESTIONS, WORDS)))
    assert model.predict(["(S (W When) (VP (V was)))"]).tolist() == ["When"]
    assert model.decision_function(QUESTIONS).shape == (24, 3)
    assert model.predict([]).shape == (0,)


@pytest.mark.parametrize(
    "form", [list, pd.Series, pd.DataFrame, np.array, lambda X: list(map(nltk.Tree.fromstring, X))]
)
def test_grid_search(form):
    grid = {"C": [1, 10], "kernel": ["sst", "ptk"]}
    search = GridSearchCV(TreeKernelSVC(), grid, cv=2, scoring="f1_macro", error_score="raise")
    assert search.fit(form(QUESTIONS), WORDS).best_score_ == 1
    assert base.is_classifier(search.best_estimator_)
    assert not hasattr(base.clone(search.best_estimator_), "classes_")


def test_predicting_before_fitting():
    with pytest.raises(NotFittedError):
        TreeKernelSVC().predict(TEXTS)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: gram_matrix(["(A a)", "(A"]), "example 1: .* lacks"),
        (lambda: gram_matrix("(A a)"), "not one tree"),
        (lambda: gram_matrix([3]), "not int"),
        (lambda: gram_matrix(TEXTS, kernel="rbf"), "kernel is one of"),
        (lambda: TreeKernelSVC(C=0).fit(QUESTIONS, WORDS), "C must be"),
        (lambda: TreeKernelSVC().fit(QUESTIONS, WORDS[1:]), "inconsistent numbers"),
        (lambda: TreeKernelSVC().fit(["(A a)"], [1]), "two classes"),
        (lambda: gram_matrix(["|BT| (A a) |ET|"]), "load_examples reads lines"),
        (lambda: gram_matrix(pd.Series(["(A a)", None])), "example 1"),
        (lambda: gram_matrix([("(A a)", np.nan)]), "missing"),
        (lambda: TreeKernelSVC().fit(TEXTS[:4], [0.1, 0.2, 0.3, 0.4]), "continuous"),
        (lambda: TreeKernelSVC().fit(TEXTS[:4], [0, 1, np.nan, 1]), "NaN"),
        (lambda: TreeKernelSVC().fit(TEXTS, SIGNS).score(TEXTS, [1]), "inconsistent numbers"),
        (lambda: TreeKernelSVC().fit(TEXTS, SIGNS).predict([[1, 2]]), "compares trees"),
        (lambda: TreeKernelSVC().fit(TEXTS, SIGNS, -WEIGHTS), "Negative"),
        (lambda: TreeKernelSVC().fit(TEXTS, SIGNS).predict([TEXTS[:2]]), "more trees"),
        (lambda: TreeKernelSVC().fit([], []), "no examples"),
        (lambda: TreeKernelSVC().fit(TEXTS, SIGNS, 0), "weight is zero"),
        (lambda: TreeKernelRanker().fit(TEXTS, SIGNS), "needs groups"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
