"""The search, against trying every labelling."""

import random
from itertools import combinations, product
from math import inf, log

import pytest

from srltk.srl.recipes import Decoding
from srltk.srl.search.nbest import best_labellings
from srltk.syntax.tree import Tree
from support.batches import scored

ROLES = ["A0", "A1", "C-A1", "R-A0", "AM-TMP"]


def random_tree(rng, words):
    if words == 1 and rng.random() < 0.7:
        return "(T w)"
    cuts = sorted(rng.sample(range(1, words), min(words - 1, rng.choice([0, 1, 1, 2]))))
    sizes = [end - start for start, end in zip([0, *cuts], [*cuts, words], strict=True)]
    return f"(X {' '.join(random_tree(rng, size) for size in sizes)})"


def random_candidates(rng, tree, most):
    nodes = sorted(rng.sample(range(len(tree.labels)), min(most, len(tree.labels))))
    shares = [rng.uniform(0.1, 0.9) ** 3 for _ in nodes]
    roles = [dict(zip(rng.sample(ROLES, 2), (p, 1 - p), strict=True)) for p in shares]
    return [(node, rng.uniform(0.01, 0.999), own) for node, own in zip(nodes, roles, strict=True)]


def is_consistent(roles):
    return all(
        role[2:] in roles[:at] if role[1] == "-" else role == "AM-TMP" or role not in roles[:at]
        for at, role in enumerate(roles)
    )


def every_labelling(tree, candidates, decoding):
    """The likeliest way to give each set of spans its roles, best first."""
    best, margin = {}, not decoding.square_none and decoding.margin
    for roles in product(*([None, *given] for *_, given in candidates)):
        pairs = list(zip(candidates, roles, strict=True))
        labelling = [(node, role) for (node, *_), role in pairs if role]
        if any(b in tree.subtree(a) for (a, _), (b, _) in combinations(labelling, 2)):
            continue
        if margin and any(role and log(p / (1 - p)) < -margin for (_, p, _), role in pairs):
            continue
        if decoding.consistent and not is_consistent([role for _, role in labelling]):
            continue
        score = sum(
            log(p * given[role] if role else (1 - p) ** (1 + decoding.square_none))
            for (_, p, given), role in pairs
        )
        answer = tuple((tree.starts[node], tree.ends[node], role) for node, role in labelling)
        best[answer] = max(best.get(answer, (-inf,)), (score, labelling))
    return sorted(best.values(), reverse=True)


def listed(labellings):
    nodes = labellings.candidates.node[labellings.choices.candidate].tolist()
    pairs = zip(nodes, labellings.choices.role.tolist(), strict=True)
    return [
        (pytest.approx(score, abs=1e-6), [next(pairs) for _ in range(size)])
        for score, size in zip(labellings.log_probability, labellings.sizes, strict=True)
    ]


@pytest.mark.parametrize("consistent", [False, True])
@pytest.mark.parametrize("square_none", [False, True])
@pytest.mark.parametrize("margin", [None, 1.5, 0.2])
def test_nbest_is_the_top_of_all_labellings(square_none, margin, consistent):
    rng = random.Random(0)
    for _ in range(60):
        tree = Tree(random_tree(rng, rng.randint(1, 7)))
        candidates = random_candidates(rng, tree, 7)
        decoding = Decoding(rng.choice([1, 2, 5, 20, 1000]), square_none, margin, consistent)
        ranked = every_labelling(tree, candidates, decoding)
        expected = [x for x in ranked[: decoding.n] if x[0] >= ranked[0][0] - (margin or inf)]
        assert listed(best_labellings(scored(tree, candidates), decoding)) == expected


def test_an_unlikely_head_is_taken_for_the_sake_of_its_continuation():
    tree = Tree("(X (T a) (T b))")
    candidates = scored(tree, [(1, 0.6, {"A0": 0.98, "A1": 0.02}), (2, 0.999, {"C-A1": 1.0})])
    [(_, best)] = listed(best_labellings(candidates, Decoding(1, margin=1, consistent=True)))
    assert best == [(1, "A1"), (2, "C-A1")]


def equation_2(tree, p, node):
    """The best log-probability of a subtree, and the arguments that give it."""
    below = [equation_2(tree, p, child) for child in tree.children[node]]
    as_none = log(1 - p[node]) + sum(score for score, _ in below)
    as_argument = log(p[node]) + sum(log(1 - p[other]) for other in tree.subtree(node)[1:])
    return max((as_none, [n for _, nodes in below for n in nodes]), (as_argument, [node]))


def test_the_first_best_is_equation_2():
    rng = random.Random(1)
    for _ in range(200):
        tree = Tree(random_tree(rng, rng.randint(1, 25)))
        candidates = random_candidates(rng, tree, len(tree.labels))
        expected, nodes = equation_2(tree, [p for _, p, _ in candidates], 0)
        plain = scored(tree, [(node, p, {"ARG": 1.0}) for node, p, _ in candidates])
        [(score, choices)] = listed(best_labellings(plain, Decoding(n=1)))
        assert (score, [node for node, _ in choices]) == (expected, nodes)
