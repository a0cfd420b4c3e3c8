"""train-svm, classify, kernel and explain on example lines."""

import gzip
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from srltk import TreeKernelSVC, TreeKernelSVR, load_examples
from srltk.runtime.errors import InputError
from srltk.tasks.measures import ranking_measures
from support.commands import pipe, questions
from support.svmlight import learn, own_folder, scores  # noqa: F401

KELP = (
    "NUM |BS:text| How much # ? |ES| |BV:bow| how:1.0 #::x:2 |EV| |BT:a| (S (W how)(N tea)) |ET| "
    "|BT:b| (X (how)) |ET| |BDV:mean| 0.5 -0.25 |EDV|\n"
    "LOC |BDV:mean| 1,2 |EDV| |BT:b| (X (where)) |ET| |BT:a| (S (W where)(N tea)) |ET| "
    "|BV:bow| where:1 #::x:1 |EV|\n"
)
SIZES = [(at % 5, f"(S {'(A a)' * (at % 5)} (B b{at % 3}))") for at in range(30)]
VALUES = "".join(f"{size + 0.5} |BT| {tree} |ET|\n" for size, tree in SIZES)
QUERIES = "".join(f"{y} qid:{1 + at // 5} |BT| {tree} |ET|\n" for at, (y, tree) in enumerate(SIZES))


def numbers(text):
    return np.array(text.split(), float)


@pytest.mark.parametrize(
    ("options", "plain"),
    [
        ("--representation b", "(X how)\n(X where)\n"),
        ("--representation bow", "1:1 2:2\n2:1 3:1\n"),
        (
            "--representation mean --representation b",
            "|BT| (X how) |ET| 1:.5 2:-.25\n|BT| (X where) |ET| 1:1 2:2\n",
        ),
        (
            "",
            "|BT| (S (W how)(N tea)) |BT| (X how) |ET| 1:1 2:2 |BV| 1:.5 2:-.25\n"
            "|BT| (S (W where)(N tea)) |BT| (X where) |ET| 2:1 3:1 |BV| 1:1 2:2\n",
        ),
    ],
)
def test_kelps_lines_mean_what_plain_ones_do(options, plain):
    assert pipe(KELP, f"kernel --gram {options} -") == pipe(plain, "kernel --gram -")


def test_a_pair_of_kelps_and_its_value_to_predict():
    Path("pair").write_text("r:0.5 |<| |BT:t| (A a) |ET| |,| |BT:t| (A b) |ET| |>|\n")
    assert [column.tolist() for column in load_examples("pair")] == [[("(A a)", "(A b)")], [0.5]]


def test_a_model_remembers_its_representations_and_features():
    pipe(KELP, "train-svm --representation b -o b")
    pipe(KELP, "train-svm --representation bow -o bow")
    assert pipe(KELP, "classify -m b") == pipe(KELP, "classify -m bow") == "NUM\nLOC\n"
    assert pipe("(X where)", "classify -m b") == "LOC\n"
    assert "feature   where" in pipe("", "explain -m bow")
    rbf = "train-svm --representation bow --vector-kernel rbf -o rbf"
    assert "where:1" in pipe(KELP, rbf, "explain -m rbf")
    with pytest.raises(InputError, match="named features"):
        pipe("", "export -m bow -o exported")


def test_a_plain_model_does_not_guess_among_representations():
    pipe("NUM (X how)\nLOC (X where)\n", "train-svm -o m")
    assert pipe(KELP, "classify -m m --representation b") == "NUM\nLOC\n"
    with pytest.raises(InputError, match=r"stdin:1: .* with --representation"):
        pipe(KELP, "classify -m m")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_labels_as_people_write_them(end):
    labels = ["very good", "Cause-Effect(e1,e2)", "DESC:manner", "C#", "é"]
    lines = [f"{label}\t|BT| (A a{at}) |ET|" for at, label in enumerate(labels)]
    text = end.join(["\ufeff# a comment", *lines, "", "bare\t(A (B b))", ""])
    pipe(text, "train-svm -c 10 -o m")
    assert pipe(text, "classify -m m").splitlines() == [*labels, "bare"]


def test_compressed_lines():
    Path("q.gz").write_bytes(gzip.compress(questions(3).encode()))
    assert pipe("", "train-svm -o m q.gz", "classify -m m q.gz") == "HUM\nLOC\nNUM\n"


def test_classify_notes_its_accuracy(run):
    pipe(questions(), "train-svm -o m")
    text = questions(3).replace("HUM", "OTHER") + "(S (W Who))\n"
    result = run("srltk", "classify", "-m", "m", stdin=text)
    assert "accuracy: 66.67% (2 of 3 labelled lines)" in result.stderr


def test_named_classes_become_numbers_in_features():
    lines = pipe(KELP, "kernel --features --representation a -").splitlines()
    assert [(line.split()[0], line.split()[-1]) for line in lines] == [("2", "NUM"), ("1", "LOC")]


def test_balance_and_costs():
    text = "".join(f"{1 if y == 2 else -1} cost:{1 + y} |BT| {tree} |ET|\n" for y, tree in SIZES)
    pipe(text, "train-svm -c 0.02 --balance -o m")
    learn("-t 5 -c 0.02 -j 4", text)  # the negative examples cost 72, and the positive 18
    assert numbers(pipe(text, "classify -m m")) == approx(scores(text), abs=2e-3)


@pytest.mark.parametrize(
    ("text", "options", "flags"),
    [(VALUES, "--epsilon 0.3", "-z r -w 0.3"), (QUERIES, "", "-z p")],
    ids=["regression", "ranking"],
)
def test_regression_and_ranking_are_those_of_svm_learn(text, options, flags):
    pipe(text, f"train-svm -c 5 {options} -o m")
    learn(f"-t 5 -c 5 {flags}", text)
    assert numbers(pipe(text, "classify -m m")) == approx(scores(text), abs=5e-3)
    assert pipe("", "explain -m m").startswith("score\n")


def test_regression_reports_the_correlation_of_held_out_scores():
    y, X = (np.array(column) for column in zip(*sorted(SIZES, key=lambda s: s[0]), strict=True))
    held_out, folds = np.empty(len(y)), np.arange(len(y)) % 3
    for fold in range(3):
        model = TreeKernelSVR().fit(X[folds != fold], y[folds != fold])
        held_out[folds == fold] = model.predict(X[folds == fold])
    report = pipe(VALUES, "train-svm --folds 3")
    pearson, _, error = map(float, re.findall(r"\d\.\d+", report))
    assert pearson == approx(np.corrcoef(y, held_out)[0, 1], abs=2e-3)
    assert error == approx(np.sqrt(np.mean((y - held_out) ** 2)), abs=2e-3)


def test_ranking_is_scored_on_unseen_queries():
    assert "MAP: 100.00%, MRR: 100.00%" in pipe(QUERIES, "train-svm --folds 3")
    unlike = "".join(f"{at % 2} qid:{at // 2} |BT| (A a{at}) |ET|\n" for at in range(8))
    assert "MAP: 50.00%, MRR: 50.00%" in pipe(unlike, "train-svm --folds 2")
    assert "accuracy" in pipe(QUERIES, "train-svm --folds 3 --task classification")


def test_the_ranking_measures():
    labels, queries = np.array([0, 1, 0, 1, 1, 0, 0]), np.array([1, 1, 1, 1, 2, 2, 3])
    found = ranking_measures(labels, queries, -np.arange(7.0))
    assert found == approx((((1 / 2 + 2 / 4) / 2 + 1) / 2, (1 / 2 + 1) / 2))


def test_classify_reads_lines_in_the_models_dialect():
    text = "+1 |BT| (A (D )(N x)) |ET|\n-1 |BT| (A (D a)(N y)) |ET|\n"
    learn("--dialect 1.2 -t 5", text)
    assert numbers(pipe(text, "classify -m model")) == approx(scores(text))
    assert scores(text)[0] == approx(0.7475, abs=1e-4)


@pytest.mark.parametrize(
    "command",
    [
        "train-svm -o m --lexicon .",
        "train-svm -o m --harvest nosuch",
        "train-svm -o m --encoding utf-16",
        "train-svm -o m --jackknife",
        "train-svm -o m --epsilon 0.2",
        "train-svm -o m --balance --cost-ratio 2",
        "train-svm -o m --task regression --balance",
        "train-svm -o m --task role --representation a",
        "classify -m model --encoding utf-16",
        "classify -m model --dialect 1.5",
        "kernel --gram - --limit 3",
        "kernel --fragments (A(a)) --lambda 0.3",
    ],
)
def test_an_option_without_effect_is_refused(command):
    text = "+1 |BT| (A a) |ET|\n-1 |BT| (A b) |ET|\n"
    learn("--dialect 1.2 -t 5", text)
    flag = re.findall(r"--[\w-]+", command)[-1]
    with pytest.raises(AssertionError, match=f"Error: {flag} has no effect"):
        pipe(text, command)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (KELP, "--representation c", "stdin:1: .* named c; this line has bow, a, b, mean"),
        (KELP[:-20], "", r"stdin:2: bow has no \|EV\|"),
        ("HUM " + KELP, "", "stdin:1: .* 2 labels"),
        (VALUES, "--representation a", "stdin:1: only KeLP's"),
        (VALUES + "high (A a)\n", "", "stdin:31: regression needs numbers"),
        (VALUES + "(A a)\n", "", "stdin:31: the line has no label"),
        ("HUM\tWho is it?\n", "", "stdin:1: .*srltk parse"),
        (VALUES.encode("utf-16"), "", "stdin:1: .*UTF-16"),
        (QUERIES, "--folds 7", "6 queries cannot make 7 folds"),
    ],
    ids=range(9),
)
def test_bad_lines_are_named(text, options, message):
    with pytest.raises(InputError, match=message):
        pipe(text, f"train-svm -o m {options}")


def test_a_line_without_a_tree_gets_no_class():
    pipe(questions(), "train-svm -o m")
    with pytest.raises(InputError, match="stdin:1: the model compares trees"):
        pipe("Who\n", "classify -m m")


def test_the_accuracy_of_kelps_example(shared):
    paths = (
        shared / f"corpora/questions/{name}.coarse.klp.gz" for name in ("train_5500", "TREC_10")
    )
    train, test = (load_examples(path, "grct") for path in paths)
    model = TreeKernelSVC(3, kernel="sst-bow", cost_ratio="balanced").fit(*train)
    assert model.score(*test) == approx(0.914, abs=0.006)
