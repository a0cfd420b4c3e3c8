import pickle
import random

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from srltk import FragmentVectorizer, gram_matrix
from support.oracles import random_tree, text_of

TREES = [text_of(random_tree(random.Random(seed), depth=4, widest=2)) for seed in range(120)]
FAR, OFF = "(VP (V ran) (R far))", "(VP (V ran) (R off))"


def check_products(fitted, new, **kernel):
    vectorizer = FragmentVectorizer(**kernel)
    known = vectorizer.fit_transform(fitted)
    vectorizer = pickle.loads(pickle.dumps(vectorizer))
    assert (known @ known.T).toarray() == approx(gram_matrix(fitted, **kernel), abs=1e-9)
    products = (vectorizer.transform(new) @ known.T).toarray()
    assert products == approx(gram_matrix(new, fitted, **kernel), abs=1e-9)
    assert vectorizer.transform(fitted[::-1]).toarray() == approx(known.toarray()[::-1], abs=1e-9)
    assert len(set(vectorizer.get_feature_names_out())) == known.shape[1]


@pytest.mark.parametrize("kernel", ["sst", "sst-bow"])
@pytest.mark.parametrize("normalise", [True, False])
def test_products_are_kernel_values(kernel, normalise):
    fitted, new = [*TREES[:80], "", "(a)", TREES[0]], [*TREES[70:], "", "(new)"]
    check_products(fitted, new, kernel=kernel, normalise=normalise, decay=0.7)


def test_whole_subtrees():
    check_products([FAR, OFF, f"(S {FAR} {FAR})"], [f"(S {OFF} {FAR})", "(V ran)"], kernel="st")


def test_st_is_refused_where_it_is_no_sum_over_subtrees():
    trees = ["(A (B b))", "(A (B))"]
    with pytest.raises(ValueError, match="no sum over fragments"):
        FragmentVectorizer(kernel="st").fit(trees)
    with pytest.raises(ValueError, match="no sum over fragments"):
        FragmentVectorizer(kernel="st").fit(trees[:1]).transform(trees[1:])


def test_a_column_is_named_by_its_largest_fragment():
    vectorizer = FragmentVectorizer(decay=1, normalise=False).fit([FAR, OFF])
    row = vectorizer.transform(["(VP (V sat) (R far))"]).toarray()[0]
    # Each VP column holds two fragments, with and without "ran", and this tree has one of them.
    assert dict(zip(vectorizer.get_feature_names_out(), row, strict=True)) == approx(
        {"(V ran)": 0, "(R far)": 1, "(R off)": 0, OFF: 0}
        | dict.fromkeys(["(VP (V ran) (R))", FAR], 0.5**0.5)
    )


def test_near_duplicates_get_a_column_each():
    trees = [f"(S {'(A a)' * at} (A b) {'(A a)' * (30 - at)})" for at in range(31)]
    with pytest.warns(UserWarning, match="each column stands for one tree"):
        check_products(trees[:25] + trees[:1], trees[20:])


def test_in_a_pipeline():
    pipeline = make_pipeline(FragmentVectorizer(), LogisticRegression()).fit([FAR, OFF], [0, 1])
    assert pipeline.predict(np.array([["(R off)"], ["(R far)"]])).tolist() == [1, 0]
