import pickle
import random

import numpy as np
import pytest

from srltk.kernels.examples import Examples
from srltk.kernels.expansion import Expansion
from srltk.kernels.fragments import trie
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import PAIRINGS, KernelSettings, TreeSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.kernels.vectors import pair_weights
from srltk.learn.svm import Svm
from support import oracles

SST, QUADRATIC = TreeSettings(), VectorSettings(degree=2)


def examples(count, seed, values=lambda size: np.full(size, 0.5)):
    """Trees with near-duplicates among them, and vectors whose features are common and rare."""
    rng, generator = random.Random(seed), np.random.default_rng(seed)
    common = ("S", [oracles.random_tree(random.Random(at), depth=2) for at in range(5)])
    trees = [oracles.random_tree(rng, depth=3, widest=2) for _ in range(count - count // 5 - 2)]
    trees += [oracles.variant_of(common, rng) for _ in range(count // 5)]
    trees += [("A", [("B", []), common]), (f"new{seed}", [])]
    has = generator.random((count, 200)) < np.linspace(0.1, 1, 200) ** 6 / 2 + 0.01
    has[1] = False
    rows, columns = np.nonzero(has)
    vectors = Sparse.from_entries(count, rows, columns * 10_000_000 + 1, values(len(rows)))
    return Examples().plus(list(map(oracles.text_of, trees)), vectors)


def assert_predicts_as_the_kernel(settings, support, inputs, functions=3):
    generator = np.random.default_rng(0)
    coefficients = generator.normal(size=(len(support), functions))
    coefficients *= generator.random(coefficients.shape) < 0.6
    items = np.arange(len(support) + len(inputs))
    kernel = build_kernel(settings, support.joined(inputs))
    expected = kernel.matrix(items[len(support) :], items[: len(support)]) @ coefficients
    expansion = Expansion(settings, support, coefficients)
    found = expansion.sums(inputs)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12 * np.abs(expected).max())
    return expansion


@pytest.mark.parametrize("functions", [1, 5])
@pytest.mark.parametrize(
    "term",
    [
        SST,
        TreeSettings(decay=1.0, normalise=False, weight=0.3),
        QUADRATIC,
        VectorSettings(degree=2, scale=0.7, constant=-2.0, normalise=False, weight=2.0),
        VectorSettings("linear"),
    ],
    ids=repr,
)
def test_explicit_weights_give_the_kernels_sums(term, functions, monkeypatch):
    monkeypatch.setattr(pair_weights, "_CELLS", 1000)  # so that each tier has some features
    monkeypatch.setattr(Expansion, "_by_kernel", None)
    assert_predicts_as_the_kernel(
        KernelSettings.of(term), examples(300, 0), examples(60, 1), functions
    )


def test_many_inputs_may_share_all_of_the_longest_support_vector():
    def nearly_full(count, width):
        has = np.ones((count, width))
        has[np.arange(1, count), np.arange(1, count)] = 0
        return Examples().plus(None, Sparse.from_dense(has))

    support, inputs = nearly_full(3, pair_weights.LONGEST_VECTOR), nearly_full(14, 1100)
    assert assert_predicts_as_the_kernel(KernelSettings.of(QUADRATIC), support, inputs).weights


def test_a_trie_that_runs_out_of_room_is_still_exact(monkeypatch):
    monkeypatch.setattr(trie, "_ENTRIES_PER_NODE", 5)
    assert_predicts_as_the_kernel(KernelSettings.of(SST), examples(300, 0), examples(60, 1))


@pytest.mark.parametrize("pairing", PAIRINGS)
def test_forests_and_several_vectors_are_paired_as_in_the_kernel(pairing):
    def grouped(singles):
        starts = np.array([0, 2, 2, 3, 7, 10, 20])
        return Examples(singles.forest, starts, singles.roots, starts, singles.vectors)

    terms = TreeSettings(pairing=pairing, position=1), VectorSettings(degree=2, pairing=pairing)
    settings = KernelSettings.of(*terms)
    assert_predicts_as_the_kernel(settings, grouped(examples(20, 0)), grouped(examples(20, 1)))


@pytest.mark.parametrize(
    "settings",
    [
        KernelSettings.of(SST, VectorSettings("rbf", gamma=0.1)),
        KernelSettings.of(SST, VectorSettings("sigmoid", scale=0.1), VectorSettings()),
        KernelSettings.of(TreeSettings("st"), QUADRATIC),
        KernelSettings.of(SST, QUADRATIC, product=True),
    ],
)
@pytest.mark.parametrize("count", [3, 40])
def test_other_terms_and_real_values_are_scored_too(settings, count):
    inputs = examples(count, 1, lambda size: np.linspace(0.1, 2, size))
    assert_predicts_as_the_kernel(settings, examples(100, 0), inputs)


def test_scores_do_not_depend_on_the_other_inputs_or_on_pickling():
    coefficients = np.random.default_rng(0).normal(size=(200, 4))
    svm = Svm(KernelSettings.of(SST, QUADRATIC), examples(200, 0), coefficients, np.zeros(4))
    size, inputs = len(pickle.dumps(svm)), examples(30, 1)
    together = svm.scores(inputs)
    assert len(pickle.dumps(svm)) < 1.1 * size
    svm = pickle.loads(pickle.dumps(svm))
    assert (together == [svm.scores(inputs.take(np.array([at])))[0] for at in range(30)]).all()


def test_a_trie_that_would_meet_too_many_rows_leaves_them_to_the_kernel(monkeypatch):
    monkeypatch.setattr(trie, "_STEPS_PER_NODE", 0)
    assert_predicts_as_the_kernel(KernelSettings.of(SST), examples(300, 0), examples(60, 1))
    monkeypatch.setattr(Expansion, "_by_kernel", None)
    with pytest.raises(TypeError):
        assert_predicts_as_the_kernel(KernelSettings.of(SST), examples(300, 0), examples(60, 1))
