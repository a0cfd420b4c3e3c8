import random
from dataclasses import replace

import numpy as np
import pytest

from srltk.kernels.base import NoExplicitForm
from srltk.kernels.examples import Examples
from srltk.kernels.fragments import mining
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.kernels.trees import kernel as tree_kernels
from srltk.kernels.trees import tiles
from srltk.runtime.errors import MAX_CHILDREN, MAX_DEPTH, InputError
from support import oracles

TREE_SETTINGS = [
    TreeSettings("sst"),
    TreeSettings("sst", decay=1.0),
    TreeSettings("st", decay=0.7),
    TreeSettings("sst-bow"),
    TreeSettings("shallow-semantic"),
    TreeSettings("sst-1.2", sigma=0.3),
    TreeSettings("ptk", decay=0.6),
    TreeSettings("ptk", decay=1.0, mu=1.0, terminal=5.0),
    TreeSettings("uptk", terminal=0.2),
    TreeSettings("ptk", longest=2),
    TreeSettings("uptk", mu=0.8),
    TreeSettings("string", decay=0.5),
]


def kernel_on(texts, **settings):
    return build_kernel(KernelSettings.of(TreeSettings(**settings)), Examples().plus(texts))


def gram(kernel):
    items = np.arange(kernel.size)
    return kernel.matrix(items, items)


def dense(vectors):
    out = np.zeros((vectors.height, vectors.columns.max() + 1))
    np.add.at(out, (vectors.rows(), vectors.columns), vectors.values)
    return out


def assert_every_route_gives(kernel, expected):
    """Rows, pairs, scores and explicit features are four ways to the same numbers."""
    close = {"rtol": 1e-9, "atol": 1e-12 * np.abs(expected).max()}
    items, half = np.arange(kernel.size), kernel.size // 2
    np.testing.assert_allclose(gram(kernel), expected, **close)
    others = np.roll(items, 1)
    np.testing.assert_allclose(kernel.pairs(items, others), expected[items, others], **close)
    np.testing.assert_allclose(kernel.diagonal(), np.diag(expected), **close)
    for sources, targets in ((items, items), (items[:half], items[half - 2 :]), (items, items[:1])):
        for width in (1, 3):
            weights = np.random.default_rng(0).random((len(sources), width))
            scores = kernel.scorer(sources, targets)(weights)
            np.testing.assert_allclose(
                scores, expected[np.ix_(targets, sources)] @ weights, **close
            )
    if np.isfinite(kernel.width):
        design = kernel.design(items[1:])
        for features in (dense(design.coordinates()), dense(design.merged().coordinates())):
            np.testing.assert_allclose(features @ features.T, expected[1:, 1:], **close)


@pytest.mark.parametrize("settings", TREE_SETTINGS, ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_tree_kernels_equal_the_plain_recursion(settings, seed):
    rng = random.Random(seed)
    shape = {"depth": 1, "widest": 7} if settings.kind == "string" else {"depth": 3}
    trees = [oracles.random_tree(rng, **shape) for _ in range(8)]
    trees += [oracles.variant_of(tree, rng) for tree in trees[:2] for _ in range(5)]
    if seed == 2:  # a leaf beside an inner node, and a leaf that has an inner node's name
        trees += [("A", [("B", []), trees[0]]), ("A", [("B", [("a", [])]), trees[0]]), ("a", [])]
    expected = np.array([[oracles.tree_kernel(a, b, settings) for b in trees] for a in trees])
    examples = Examples().plus([oracles.text_of(tree) for tree in trees])
    raw = KernelSettings.of(replace(settings, normalise=False))
    assert_every_route_gives(build_kernel(raw, examples), expected)
    norms = np.sqrt(np.where(np.diag(expected) > 0, np.diag(expected), 1))
    normalised = build_kernel(KernelSettings.of(settings), examples)
    assert_every_route_gives(normalised, expected / np.outer(norms, norms))


@pytest.fixture
def small_tiles(monkeypatch):
    monkeypatch.setattr(tiles, "_TILE_NODES", 40)
    monkeypatch.setattr(tiles, "_BATCH_NODES", 15)
    monkeypatch.setattr(tree_kernels, "_ENOUGH_FOR_A_TILE", 0)


@pytest.mark.parametrize("settings", TREE_SETTINGS[6:], ids=repr)
def test_tiles_equal_plain_matching_and_leave_wide_nodes_to_it(settings, small_tiles):
    rng = random.Random(3)
    texts = [oracles.text_of(oracles.random_tree(rng, depth=2, widest=8)) for _ in range(30)]
    texts[7:7] = ["(A " + "(B a)" * 200 + ")", "(a)", "(A (B)(B a))", texts[0]]
    examples = Examples().plus(texts)
    kernel = build_kernel(KernelSettings.of(settings), examples)
    left, right = np.indices((len(texts), len(texts))).reshape(2, -1)
    assert_every_route_gives(kernel, kernel.pairs(left, right).reshape(len(texts), -1))
    rule = tree_kernels.rule_for(examples.forest, settings)
    tiling = tiles.Tiling(examples.forest, rule, examples.roots, lambda roots: None)
    assert tiling.tiles and tiling.others


@pytest.mark.parametrize(
    "names",
    [
        {"names": ("A", "B", "a"), "words": ("a", "b", "c", "d", "unknown")},
        {
            "names": ("LEX##a::n", "LEX##b::n", "LEX##c::v", "LEX##d::v"),
            "words": ("POS##a", "b::n"),
        },
    ],
)
@pytest.mark.parametrize("smoothing", [0.3, 1.0])
def test_the_smoothed_kernel_equals_the_plain_recursion(tmp_path, small_tiles, names, smoothing):
    vectors = {"a": [1, 0, 0], "b": [2, 1, 0], "c": [-1, 3, 0.5], "d": [0.001, 2, 1]}
    path = tmp_path / "vectors"
    path.write_text("".join(f"{w} {' '.join(map(str, v))}\n" for w, v in vectors.items()))
    settings = TreeSettings(
        "sptk", 0.7, normalise=False, terminal=0.5, smoothing=smoothing, word_vectors=str(path)
    )
    rng = random.Random(0)
    trees = [oracles.random_tree(rng, depth=2, **names) for _ in range(12)]
    expected = [[oracles.smoothed_kernel(a, b, settings, vectors) for b in trees] for a in trees]
    examples = Examples().plus([oracles.text_of(tree) for tree in trees])
    assert_every_route_gives(
        build_kernel(KernelSettings.of(settings), examples), np.array(expected)
    )


def near_duplicates():
    rng = random.Random(0)
    tree = ("S", [oracles.random_tree(rng, depth=3) for _ in range(12)])
    return kernel_on([oracles.text_of(oracles.variant_of(tree, rng)) for _ in range(30)], decay=0.9)


def test_near_duplicates_become_blocks_and_stay_exact():
    kernel = near_duplicates()
    assert len(kernel.design(np.arange(30)).blocks)
    assert_every_route_gives(kernel, gram(kernel))


def test_scores_fall_back_to_rows_where_mining_gives_up(monkeypatch):
    monkeypatch.setattr(mining, "_MOST_ENTRIES", 0)
    monkeypatch.setattr(mining, "_MOST_ENTRIES_PER_NODE", 0)
    kernel = kernel_on(["(A " * depth + "x" + ")" * depth for depth in (1500, 1400)])
    items = np.arange(2)
    with pytest.raises(NoExplicitForm):
        kernel.design(items)
    np.testing.assert_allclose(kernel.scorer(items, items)(np.eye(2)), gram(kernel))


def test_worked_example_with_a_decay_below_one():
    trees = ["(VP (V ran) (R far))", "(VP (V ran) (R off))"]
    np.testing.assert_allclose(gram(kernel_on(trees, normalise=False))[0], [1.584, 0.96])
    assert gram(kernel_on(trees))[0, 1] == pytest.approx(0.60606, abs=1e-5)
    assert gram(kernel_on(trees, kind="st", normalise=False))[0, 1] == pytest.approx(0.4)


def test_a_deep_chain_and_a_wide_node_have_the_right_values():
    depth = 2000
    chain = "(A " * depth + "(B x)" + ")" * depth
    # Nodes of one height share the rest of the chain; others, all above the lower one's last link.
    same, apart, expected = 0.4, 0.0, 0.4
    for height in range(1, depth + 1):
        same = 0.4 * (1 + same)
        expected += same + 2 * (depth - height) * apart
        apart = 0.4 * (1 + apart)
    assert_every_route_gives(kernel_on([chain] * 4, normalise=False), np.full((4, 4), expected))
    wide = "(S " + " ".join(f"(N w{at})" for at in range(300)) + ")"
    assert gram(kernel_on([wide], normalise=False))[0, 0] == pytest.approx(0.4 * 1.4**300 + 120)


@pytest.mark.parametrize("kind", ["sst", "ptk"])
def test_values_past_float64_are_still_normalised(kind):
    words = [f"(N w{at})" for at in range(1100)]
    trees = [f"(S {' '.join(words)})", f"(S (N other) {' '.join(words[1:])})", "(N w1)"]
    if kind == "ptk":
        trees = [tree.replace("(N ", "(N") for tree in trees]
    values = gram(kernel_on(trees, kind=kind, decay=1.0, mu=1.0))
    np.testing.assert_allclose(values[:2, :2], [[1, 0.5], [0.5, 1]], rtol=1e-9)
    assert 0 < values[0, 2] < 1e-100
    with pytest.raises(InputError, match="overflows"):
        kernel_on(trees, kind=kind, decay=1.0, mu=1.0, normalise=False)


@pytest.mark.parametrize(
    "settings",
    [
        VectorSettings("linear"),
        VectorSettings("rbf", gamma=0.1),
        VectorSettings("sigmoid", scale=0.1),
        *(VectorSettings(degree=degree, scale=0.5, constant=2.0) for degree in (1, 2, 3, 4)),
    ],
    ids=repr,
)
@pytest.mark.parametrize("value", [1, 0.5, None])
@pytest.mark.parametrize("dense_from", [0, 1])
def test_vector_kernels_equal_their_formulas(settings, value, dense_from, monkeypatch):
    monkeypatch.setattr("srltk.kernels.vectors.kernel._DENSE", dense_from)
    binary = value is not None
    rng = np.random.default_rng(1)
    x = (rng.random((40, 30)) < np.linspace(0.02, 1, 30) ** 3) * (
        value if binary else rng.random((40, 30))
    )
    x[3], x[7] = 0, x[8]
    rows, columns = np.nonzero(x)
    vectors = Sparse.from_entries(40, rows, columns * 70_000_000 + 1, x[rows, columns])
    dots, s = x @ x.T, settings
    expected = {
        "linear": dots,
        "polynomial": (s.scale * dots + s.constant) ** s.degree,
        "rbf": np.exp(-s.gamma * ((x[:, None] - x) ** 2).sum(axis=2)),
        "sigmoid": np.tanh(s.scale * dots + s.constant),
    }[s.kind]
    raw = KernelSettings.of(replace(s, normalise=False))
    kernel = build_kernel(raw, Examples().plus(vectors=vectors))
    assert np.isfinite(kernel.width) == (s.kind == "linear" or (binary and s.kind == "polynomial"))
    assert_every_route_gives(kernel, expected)


@pytest.mark.parametrize("bracket_leaves", [False, True])
def test_trees_read_back_as_they_were_written(bracket_leaves):
    texts = ["( (S (D a b  c) (N\t(b)) ))", "(NP(D a)(a) b c (N b))", "(a)", "", "(é ü)", "()"]
    first = Examples().plus(texts)
    written = [text.decode() for text in first.forest.texts(first.roots, bracket_leaves)]
    assert written[0] == (
        "( (S (D a b  c)(N (b))))" if bracket_leaves else "( (S (D a b  c)(N b)))"
    )
    both = first.plus(written)
    assert list(both.roots[len(texts) :]) == list(first.roots)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(A (B c)", "lacks a closing"),
        ("(A b))", "too many"),
        ("(A b) (C d)", "more text"),
        ("A b", "must start"),
        ("(A " * (MAX_DEPTH + 2) + ")" * (MAX_DEPTH + 2), "deeper"),
        ("(A " + "(b)" * (MAX_CHILDREN + 1) + ")", "more children"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_trees_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Examples().plus([text])
