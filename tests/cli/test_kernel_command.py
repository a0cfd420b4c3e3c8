"""srltk kernel, and the kernel options that it shares."""

import random
from collections import Counter

import numpy as np
import pytest
from pytest import approx

from srltk.kernels.settings import TreeSettings
from srltk.runtime.errors import InputError
from support.commands import srltk
from support.oracles import random_tree, text_of, tree_kernel
from support.svmlight import TEST, TRAIN, own_folder  # noqa: F401

FAR, OFF = "(VP (V ran) (R far))", "(VP (V ran) (R off))"


def matrix(*arguments, stdin=""):
    return np.loadtxt(srltk("kernel", "--gram", *arguments, stdin=stdin).splitlines(), ndmin=2)


@pytest.mark.parametrize(
    ("options", "a", "b", "value"),
    [
        ("--no-normalise", FAR, OFF, 0.96),
        ("--no-normalise", FAR, FAR.replace(" (", "\n  ("), 1.584),
        ("", FAR, OFF, 0.60606),
        ("--no-normalise --tree-kernel st", FAR, OFF, 0.4),
        (
            "--no-normalise --degree 2 --tree-weight 2",
            f"|BT| {FAR} |ET| 1:2",
            f"1 |BT| {OFF} |ET| 1:1",
            10.92,
        ),
        ("--no-normalise --product", f"|BT| {FAR} |ET| 1:1", f"|BT| {OFF} |ET| 1:1", 0.96 * 8),
    ],
)
def test_the_value_of_two_trees(options, a, b, value):
    assert float(srltk("kernel", *options.split(), a, b)) == approx(value, abs=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([FAR], "give two trees"),
        ([TRAIN, TEST], "is a file"),
        (["--degree", 2, FAR, OFF], "no effect without a --vector-kernel"),
        (["--tree-kernel", "none", FAR, OFF], "no kernel is left"),
        (["--mu", 0.2, FAR, OFF], "--mu has no effect with --tree-kernel sst"),
        (["--gamma", 2, "1:1", "1:2"], "--gamma has no effect with --vector-kernel polynomial"),
        (["--vector-kernel", "linear", "--degree", 2, "1:1", "1:2"], "--degree has no effect"),
        (["--vector-kernel", "rbf", "--scale", 2, "1:1", "1:2"], "--scale has no effect"),
        (["--sum", FAR, OFF], "--sum has no effect without both"),
        (["--lambda", "nan", FAR, OFF], "not a finite number"),
        (["--features", TRAIN, TEST], "one for each file"),
    ],
)
def test_usage_errors(arguments, message):
    with pytest.raises(AssertionError, match=message):
        srltk("kernel", *arguments)


def test_a_gram_matrix_of_bare_trees():
    trees = [random_tree(random.Random(seed)) for seed in range(6)]
    found = matrix(
        "--tree-kernel", "ptk", "--no-normalise", "-", stdin="\n".join(map(text_of, trees))
    )
    assert found == approx(
        np.array([[tree_kernel(a, b, TreeSettings("ptk")) for a in trees] for b in trees])
    )


@pytest.mark.parametrize(
    "options", ["--vector-kernel linear", "--vector-kernel none --tree-kernel st"]
)
def test_features_of_two_files_multiply_to_the_kernel(options):
    datasets = pytest.importorskip("sklearn.datasets")
    srltk("kernel", "--features", *options.split(), TRAIN, TEST, "-o", "a", "-o", "b")
    train, labels, test, _ = datasets.load_svmlight_files(["a", "b"], zero_based=False)
    assert (train @ train.T).toarray() == approx(matrix(*options.split(), TRAIN), abs=1e-6)
    assert (test @ train.T).toarray() == approx(matrix(*options.split(), TRAIN, TEST), abs=1e-6)
    assert labels.tolist() == [int(line[:2]) for line in TRAIN.read_text().splitlines()]


def test_a_kernel_without_features_is_refused():
    with pytest.raises(InputError, match="no explicit features"):
        srltk("kernel", "--features", "--tree-kernel", "ptk", TRAIN)


def test_the_six_fragments():
    assert sorted(srltk("kernel", "--fragments", FAR).splitlines()) == [
        "(R far)",
        "(V ran)",
        "(VP (V ran) (R far))",
        "(VP (V ran) (R))",
        "(VP (V) (R far))",
        "(VP (V) (R))",
    ]


@pytest.mark.parametrize("kind", ["sst", "st"])
def test_shared_fragments_are_what_the_kernel_counts(kind):
    trees = [random_tree(random.Random(seed), depth=3, widest=2) for seed in range(6)]
    listed = [
        Counter(srltk("kernel", "--fragments", "--tree-kernel", kind, text_of(tree)).splitlines())
        for tree in trees
    ]
    for a, of_a in zip(trees, listed, strict=True):
        for b, of_b in zip(trees, listed, strict=True):
            shared = sum(count * of_b[text] for text, count in of_a.items())
            assert shared == tree_kernel(a, b, TreeSettings(kind, decay=1))


@pytest.mark.parametrize("tree", ["(A " * 3000 + "a" + ")" * 3000, f"(A {'(B b)' * 300})"], ids=len)
def test_the_listing_has_a_cap(tree):
    assert len(srltk("kernel", "--fragments", "--limit", 400, tree).splitlines()) == 400
