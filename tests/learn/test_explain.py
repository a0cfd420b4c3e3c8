"""srltk explain, against a brute-force enumeration of fragments."""

import json
import math
import random
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from srltk.runtime.errors import InputError
from support.commands import TEST, model, questions, records, srltk  # noqa: F401
from support.oracles import nodes_of, random_tree, text_of
from support.svmlight import PARITY, learn, own_folder, scores  # noqa: F401

DECAY = 0.7
TREES = [random_tree(random.Random(seed), depth=3, widest=2) for seed in range(25)]
LINES = "".join(f"{(-1) ** at} |BT| {text_of(tree)} |ET|\n" for at, tree in enumerate(TREES[1:]))
FORESTS = (PARITY / "test.tk").read_text().splitlines()


def rooted_at(node, whole):
    """Each fragment's text and number of productions."""
    name, children = node
    if not children[0][1]:
        return [(f"({name} {children[0][0]})", 1)]
    choices = [rooted_at(child, whole) + [(f"({child[0]})", 0)] * (not whole) for child in children]
    return [
        (f"({name} {' '.join(text for text, _ in parts)})", 1 + sum(size for _, size in parts))
        for parts in product(*choices)
    ]


def fragments(tree, whole):
    """Their counts, and the tree's length."""
    counts = Counter(f for node in nodes_of(tree) if node[1] for f in rooted_at(node, whole))
    return counts, math.sqrt(sum(DECAY**size * n**2 for (_, size), n in counts.items()))


def trained(whole):
    """Each fragment's weight, and its count in the support vectors."""
    learn(f"-t 5 -L {DECAY} -F {int(not whole)} -a alphas", LINES)
    weights, totals = Counter(), Counter()
    for tree, alpha in zip(TREES[1:], np.loadtxt("alphas"), strict=True):
        counts, length = fragments(tree, whole)
        for (text, size), count in counts.items():
            weights[text] += alpha * count * DECAY**size / length
            totals[text] += count * (alpha != 0)
    return weights, totals


def explained(*arguments, model="model"):  # noqa: F811
    return records(srltk("explain", "--json", "-m", model, *arguments))


def assert_extremes(terms, weights, top):
    ordered = sorted((weight for weight in weights.values() if abs(weight) > 1e-9), reverse=True)
    expected = [w for w in ordered if w > 0][:top] + [w for w in ordered if w < 0][-top:]
    assert [term["weight"] for term in terms] == approx(expected, abs=1e-6)
    assert [weights[term["text"]] for term in terms] == approx(expected, abs=1e-6)
    assert len({term["text"] for term in terms}) == len(terms)


@pytest.mark.parametrize("whole", [False, True])
def test_the_heaviest_fragments(whole):
    weights, totals = trained(whole)
    (found,) = explained("-n", 25)
    assert_extremes(found["terms"], weights, 25)
    assert all(term["occurrences"] == totals[term["text"]] for term in found["terms"])


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("top", [2, 10_000])
def test_the_fragments_behind_a_decision(whole, top):
    weights, _ = trained(whole)
    for tree in TREES[:4]:
        counts, length = fragments(tree, whole)
        shares = {text: weights[text] * count / length for (text, _), count in counts.items()}
        (found,) = explained("-n", top, text_of(tree))
        assert_extremes(found["terms"], shares, top)
        listed = sum(term["weight"] for term in found["terms"])
        assert found["remainder"] == approx(sum(shares.values()) - listed, abs=1e-6)
        score = scores(f"1 |BT| {text_of(tree)} |ET|\n")[0]
        assert listed + found["remainder"] + found["bias"] == approx(score)


@pytest.mark.parametrize(
    ("flags", "kinds"),
    [
        ("-t 0", {"feature"}),
        ("-t 5 -C + -T 2 -r 0 -s .5 -V A", {"fragment", "feature"}),
        ("-t 12 -S 0", {"fragment", "feature"}),
        ("-t 13 -N 0 -r 2", {"feature"}),  # the constant's part cancels in a difference
        ("-t 5 -F 2 -W A", {"fragment"}),
        ("-t 5 -F -1", {"fragment"}),
        ("-t 5 -F 3", {"support vector"}),
        ("-t 5 -C *", {"support vector"}),
        ("-t 2", {"support vector"}),
    ],
)
def test_all_the_terms_leave_no_remainder(flags, kinds):
    learn(flags)
    (found,) = explained("-n", 10_000, "--", FORESTS[0])
    assert {term["kind"] for term in found["terms"]} == kinds
    assert found["remainder"] == approx(0, abs=1e-9)
    assert found["score"] == approx(scores()[0])


def test_a_model_of_the_original_as_a_table():
    rows = srltk("explain", "-n", 3, "-m", PARITY / "models/sum-1.2.model").strip().splitlines()
    assert [row.split()[2:3] for row in rows[2:]] == [["fragment"]] * 6 + [[]]
    assert [row.split()[0][0] for row in rows[2:-1]] == list("+++---")


def test_each_class_has_its_own_fragments():
    srltk("train-svm", "-o", "model", stdin=questions())
    best = {found["class"]: found["terms"][0]["text"] for found in explained()}
    assert best == {"class HUM": "(W Who)", "class LOC": "(W Where)", "class NUM": "(W When)"}
    assert [found["class"] for found in explained("(S (W When))")] == ["class NUM"]
    assert [found["class"] for found in explained("--class", "LOC", "(W When)")] == ["class LOC"]
    with pytest.raises(InputError, match="no class ABC"):
        explained("--class", "ABC")


def test_a_candidate_in_a_record(model):  # noqa: F811
    Path("test.jsonl").write_text(TEST)
    record = json.loads(TEST.splitlines()[1])
    predicate = record["predicates"][-1]
    gold = predicate["gold"][0]
    choice = ["--id", record["id"], "--predicate", predicate["token"], "test.jsonl"]
    boundary, role, *_ = explained(
        "--span", "{}:{}".format(*gold["spans"][0]), *choice, model=model
    )
    assert boundary["score"] > 0
    assert role["class"].endswith(f"role {gold['role']}")
    assert any("=" in term["text"] for term in role["terms"] if term["kind"] == "feature")
    with pytest.raises(InputError, match=r"give --span, as one of the candidates: \d+:\d+"):
        explained("--span", "0:99", *choice, model=model)


def test_the_final_answer_is_explained_with_the_reranker_that_changed_it(model):  # noqa: F811
    Path("test.jsonl").write_text(TEST)
    labelled = records(srltk("label", "--keep-nbest", "-m", model, "test.jsonl"))
    record, predicate = next((r, p) for r in labelled for p in r["predicates"] if p["choice"])
    choice = ["--id", record["id"], "--predicate", predicate["token"], "test.jsonl"]
    *local, reranker = explained("-n", 500, *choice, model=model)
    for argument in predicate["arguments"]:
        assert f"[{argument['role']} {argument['text']}]" in reranker["answer"]
        assert (f"role {argument['role']}", argument["text"]) in [
            (each["class"], each["about"]) for each in local
        ]
    assert reranker["about"].startswith("overruled")
    scores = [labelling["score"] for labelling in predicate["nbest"]]
    assert reranker["score"] == pytest.approx(max(scores) - scores[0], abs=1e-5)
    assert reranker["remainder"] == pytest.approx(0, abs=1e-6)
    texts = [term["text"] for each in (*local, reranker) for term in each["terms"]]
    assert any(text.startswith("category (b3) = ") for text in texts)
    assert not any(text.isdigit() for text in texts)


def test_a_labellers_heaviest_features_have_names(model):  # noqa: F811
    found = {each["class"]: each["terms"] for each in explained(model=model)}
    for name in ("noun-boundary", "noun-role A0", "verb-reranker"):
        assert len(found[name]) > 5
        assert all(term["kind"] == "feature" and " " in term["text"] for term in found[name])
