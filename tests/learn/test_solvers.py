import random

import numpy as np
import pytest

from srltk.kernels.algebra import Mapped
from srltk.kernels.examples import Examples
from srltk.kernels.pairing import build_kernel
from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings
from srltk.kernels.sparse import Sparse
from srltk.learn import solver, working_set
from srltk.learn.problem import Problem
from srltk.learn.row_cache import RowCache
from srltk.learn.solver import Solver
from srltk.runtime.threads import thread_limit
from support import oracles

SIZE = 700
SETTINGS = {
    "sst": KernelSettings.of(TreeSettings()),
    "raw sst": KernelSettings.of(TreeSettings(normalise=False)),
    "sst + cubic": KernelSettings.of(TreeSettings(), VectorSettings()),
    "linear": KernelSettings.of(VectorSettings("linear", normalise=False)),
    "ptk × rbf": KernelSettings.of(
        TreeSettings("ptk"), VectorSettings("rbf", gamma=0.1), product=True
    ),
}


@pytest.fixture(scope="module")
def data():
    rng, generator = random.Random(0), np.random.default_rng(0)
    trees = [oracles.random_tree(rng, depth=3) for _ in range(SIZE - 40)]
    trees += [oracles.variant_of(("A", trees[:6]), rng) for _ in range(40)]
    x = generator.random((SIZE, 40)) < 0.15
    rows, columns = np.nonzero(x)
    vectors = Sparse.from_entries(SIZE, rows, columns + 1, np.ones(len(rows)))
    signal = np.array([tree[0] == "A" for tree in trees]) + x[:, :4].sum(axis=1) / 2
    examples = Examples().plus([oracles.text_of(tree) for tree in trees], vectors)
    return examples, signal - 1 + generator.normal(0, 0.2, SIZE)


@pytest.fixture(params=["whole design", "rounds", "kernel rows", "few kernel rows"])
def solver_for(request, monkeypatch):
    """Small data is pushed down each of the paths that large data takes."""
    if request.param == "rounds":
        monkeypatch.setattr(solver, "_WHOLE_DESIGN_ENTRIES", 0)
        monkeypatch.setattr(solver, "_FIRST_SET", 20)

    def make(kernel):
        if "kernel rows" in request.param:
            kernel.width = np.inf
        return Solver(kernel, megabytes=0.25 if request.param == "few kernel rows" else 100)

    return make


def assert_optimal(kernel, problem, solution):
    items, beta = np.arange(kernel.size), solution.coefficients
    scores = kernel.matrix(items, items) @ beta + solution.bias
    np.testing.assert_allclose(solution.scores, scores, atol=problem.tolerance / 20)
    assert (problem.lower <= beta).all() and (beta <= problem.upper).all()
    slack, near = 2 * problem.tolerance, 0.01 * problem.tolerance
    assert (scores > problem.targets - slack)[beta < problem.upper - near].all()
    assert (scores < problem.targets + slack)[beta > problem.lower + near].all()
    assert abs(beta.sum()) < problem.tolerance if problem.biased else solution.bias == 0


@pytest.mark.parametrize("name", SETTINGS)
@pytest.mark.parametrize(
    ("cost", "ratio", "biased"), [(1, 1, True), (5, 3, False), (0.001, 2, True)]
)
def test_classification_meets_the_optimality_conditions(
    data, solver_for, name, cost, ratio, biased
):
    examples, values = data
    kernel = build_kernel(SETTINGS[name], examples)
    problem = Problem.classification(values, cost, ratio, biased)
    assert_optimal(kernel, problem, solver_for(kernel).solve(problem))


def test_regression_meets_the_optimality_conditions(data, solver_for):
    examples, values = data
    twice = Sparse.selecting(np.tile(np.arange(SIZE), 2))
    kernel = Mapped(build_kernel(SETTINGS["sst + cubic"], examples), twice)
    problem = Problem.regression(values, 0.5, 0.2, 1.0, True)
    assert_optimal(kernel, problem, solver_for(kernel).solve(problem))


def test_held_out_examples_are_scored_but_take_no_part(data, solver_for):
    examples, values = data
    kernel = build_kernel(SETTINGS["sst"], examples)
    problem, fitter = Problem.classification(values, 1.0), solver_for(kernel)
    fold = problem.without(np.arange(0, SIZE, 3))
    solution = fitter.solve(fold, start=fitter.solve(problem))
    assert not solution.coefficients[::3].any()
    assert_optimal(kernel, fold, solution)


def test_one_class_gives_no_support_vectors(data, solver_for):
    kernel = build_kernel(SETTINGS["sst"], data[0])
    solution = solver_for(kernel).solve(Problem.classification(np.ones(SIZE), 1.0))
    assert not solution.coefficients.any()
    assert solution.bias == 1


def test_threads_do_not_change_a_bit(data, solver_for):
    examples, values = data
    results = []
    for threads in (1, 3):
        token = thread_limit.set(threads)
        kernel = build_kernel(SETTINGS["sst + cubic"], examples)
        results.append(solver_for(kernel).solve(Problem.classification(values, 1.0)))
        thread_limit.reset(token)
    assert results[0].coefficients.tobytes() == results[1].coefficients.tobytes()


def test_a_solver_that_cannot_converge_stops_and_says_so(data, capsys, monkeypatch):
    monkeypatch.setattr(working_set, "_SWEEPS", -65)  # leaves it a few dozen steps
    examples, values = data
    kernel = build_kernel(SETTINGS["linear"], examples)
    solution = Solver(kernel).solve(Problem.classification(np.sin(1e6 * values), 1e9))
    assert solution.violation > 0.001
    assert "has not converged" in capsys.readouterr().err


@pytest.mark.parametrize("megabytes", [0, 0.5, 100])
@pytest.mark.parametrize(("cost", "tolerance"), [(1, 1e-3), (1, 2e-6), (500, 1e-3), (1, 1e-10)])
def test_rounded_rows_meet_the_tolerance_under_the_exact_kernel(data, megabytes, cost, tolerance):
    examples, values = data
    kernel, items = build_kernel(SETTINGS["ptk × rbf"], examples), np.arange(SIZE)
    problem = Problem.classification(values, cost)._replace(tolerance=tolerance)
    fitter = Solver(kernel, megabytes=megabytes)
    solution = fitter.solve(problem)
    scores = kernel.matrix(items, items) @ solution.coefficients + solution.bias
    assert problem.violations(solution.coefficients, scores).max() <= tolerance
    assert fitter._cache.cells.nbytes <= max(megabytes * 2**20, 16 * 8 * SIZE)


def test_a_cache_keeps_its_rows_right_as_its_focus_changes(data):
    kernel, generator = build_kernel(SETTINGS["linear"], data[0]), np.random.default_rng(0)
    cache = RowCache(kernel, 0.6)
    for share in (1, 0.7, 0.9, 0.2, 0.8, 1):
        items = np.flatnonzero(generator.random(SIZE) < share)
        cache.focus(items)
        cache.fetch(generator.choice(len(items), 60, replace=False))
        held = np.flatnonzero(cache.places >= 0)
        assert (cache.rows[cache.places[held]] == kernel.matrix(items[held], items)).all()


@pytest.mark.parametrize(
    ("settings", "cost"),
    [
        (TreeSettings("ptk"), 1),
        (TreeSettings("ptk", decay=0.95, mu=1.0), 1),
        (TreeSettings("ptk", terminal=3.0, normalise=False), 100),
        (TreeSettings("uptk", decay=0.7), 10),
        (TreeSettings("string"), 0.1),
    ],
    ids=repr,
)
def test_sketches_and_twins_leave_the_optimum_of_the_plain_recursion(settings, cost, monkeypatch):
    monkeypatch.setattr(solver, "_WORTH_A_SKETCH", 0)
    monkeypatch.setattr(working_set, "_PATIENCE", -5 if cost == 100 else 50)
    monkeypatch.setattr(working_set, "_RESERVE", 0.01)  # so that some are missed at first
    rng = random.Random(0)
    trees = [oracles.random_tree(rng, depth=2) for _ in range(50)]
    gram = np.array([[oracles.tree_kernel(a, b, settings) for b in trees] for a in trees])
    if settings.normalise:
        gram /= np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))
    picks = [rng.randrange(50) for _ in range(150)]
    labels = np.array([1 if (trees[at][0] == "A") != (rng.random() < 0.1) else -1 for at in picks])
    problem = Problem.classification(labels, cost * np.linspace(0.5, 1, 150))
    examples = Examples().plus([oracles.text_of(trees[at]) for at in picks])
    fitter = Solver(build_kernel(KernelSettings.of(settings), examples))
    assert (fitter.explicit is None) == (settings.kind == "string")
    beta, bias, reported, _ = fitter.solve(problem)
    scores = gram[np.ix_(picks, picks)] @ beta + bias
    assert problem.violations(beta, scores).max() <= problem.tolerance
    assert (problem.lower <= beta).all() and (beta <= problem.upper).all()
    assert abs(beta.sum()) < 1e-9
    np.testing.assert_allclose(reported, scores, atol=problem.tolerance)


def test_paths_are_nearly_the_partial_tree_kernel(data):
    kernel = build_kernel(KernelSettings.of(TreeSettings("ptk")), data[0])
    items = np.arange(SIZE)
    errors = kernel.sketch().scorer(items, items)(np.eye(SIZE)) - kernel.matrix(items, items)
    assert np.abs(errors).mean() < 0.02


@pytest.mark.parametrize("biased", [True, False])
def test_a_sketch_may_leave_no_example_near_the_margin(data, monkeypatch, biased):
    monkeypatch.setattr(solver, "_WORTH_A_SKETCH", 0)
    kernel = build_kernel(KernelSettings.of(TreeSettings("ptk")), data[0])
    problem = Problem.classification(np.arange(SIZE) % 2 - 0.5, 1e-4, biased=biased)
    assert_optimal(kernel, problem, Solver(kernel).solve(problem))
