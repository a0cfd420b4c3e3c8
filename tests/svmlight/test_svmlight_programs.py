"""What svm_learn and svm_classify do beyond the original: its bugs mended, pipes and refusals."""

import codecs
import gzip
import os
import re
import select
import subprocess
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import click
import numpy as np
import pytest
from pytest import approx

from conftest import PROGRAMS
from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings
from srltk.learn import row_cache
from srltk.learn.ranking import preference_pairs
from srltk.runtime.errors import InputError
from srltk.svmlight.lines import read_examples
from srltk.svmlight.model import export_model
from support.svmlight import PARITY, TEST, TRAIN, classify, learn, own_folder, scores, svm_in  # noqa: F401

TWO = "+1 |BT| (A (B c)) |ET| 7:0.25\n-1 |BT| (A (B d)) |ET| 4:1 9:1\n"
WIDE = "|BT| (X (a)(b)(c)(d)(e)(f)(g)) |ET|"


def kernel_value(flags, a, b):
    """Read off a model whose one support vector is `a`."""
    learn(flags)
    header = Path("model").read_text().split("# number of training documents ")[0]
    Path("model").write_text(f"{header}#\n2 #\n0 #\n1 {a}\n")
    return scores(f"1 {b}\n")[0]


@pytest.mark.parametrize(
    ("flags", "a", "b", "value"),
    [
        ("-t 5 -N 0", "(VP (V ran) (R far))", "(VP (V ran) (R off))", 0.96),
        ("-t 5 -N 0", "(VP (V ran) (R far))", "(VP (V ran) (R far))", 1.584),
        ("-t 5", "(VP (V ran) (R far))", "(VP (V ran) (R off))", 0.60606),
        ("-t 5 -N 0 -F 0", "(VP (V ran) (R far))", "(VP (V ran) (R off))", 0.4),
        ("-t 5 -N 0 -L .5 -D 0", "(S (A a)(B b))", "(S (A a)(B c))", 0.75),
        ("-t 5 -N 0 -L .5 -F 4 --dialect 1.5-rer", "(S (A a)(B b))", "(S (A a)(B c))", 0.1416),
        ("-t 5", "(NP (D a)(N b))", "(  NP\t(D (a) )\t(N b ) )", 1),
        ("-t 5 -F -1", "(NP (N b)(a))", "(NP (N b) a)", 1),
        ("-t 5 -N 0 -D 1", "(S (D )(E e))", "(S (D )(E e))", 1.584),
        ("-t 5 -N 0", "(S (D )(E e))", "(S (D )(E e))", 0.96),
        ("-t 5 -F 3", "(A " * 2000 + "a" + ")" * 2000, "(A " * 2000 + "a" + ")" * 2000, 1),
        ("-t 5 -L 1", f"(A {'(B b)' * 300})", f"(A {'(B b)' * 300})", 1),
    ],
    ids=lambda value: str(value)[:24],
)
def test_tree_kernel_values(flags, a, b, value):
    assert kernel_value(flags, f"|BT| {a} |ET|", f"|BT| {b} |ET|") == approx(value, abs=1e-5)


def test_rbf_is_the_true_one_in_training_and_when_normalised():
    assert kernel_value("-t 5 -C V -S 2 -g .5", "1:1 2:1", "1:1 2:1") == approx(1)
    learn("-t 2 -g .5 -c 100 -e 1e-6", "1 1:1\n-1 1:2\n")
    assert scores("1 1:1\n-1 1:2\n") == approx([1, -1], abs=1e-5)


def test_all_four_preference_terms_are_normalised_in_1_2():
    pair = "1:3 |BV| 2:5 |EV|"
    assert kernel_value("--dialect 1.2 -t 5 -C V -S 0 -V R", pair, pair) == approx(2)


def test_a_model_keeps_every_digit_of_its_parameters():
    learn("-t 5 -F 3 -M 0.123456789 -L 0.987654321012")
    trees = svm_in("model").settings.trees
    assert (trees.mu, trees.decay) == (0.123456789, 0.987654321012)


@pytest.mark.parametrize(
    "text",
    [
        TWO.rstrip(),
        TWO.replace("\n", "\r\n"),
        TWO.replace(" ", "\t"),
        codecs.BOM_UTF8 + TWO.encode(),
        gzip.compress(TWO.encode(), mtime=0),
        f"#1 |BT| (A a) |ET|\n\n  {TWO}\n\n",
        TWO.replace("\n", " # a comment\n"),
        TWO.replace("\n", "|EV| ignored\n"),
        TWO.replace("4:1 9:1", "9:1 4:1"),
        TWO.replace("1 |BT|", "1 qid:3 cost:1 |BT|"),
    ],
)
def test_untidy_files_read_as_tidy_ones(text):
    learn("-t 5 -C +", TWO, "tidy")
    learn("-t 5 -C +", text)
    assert Path("model").read_bytes() == Path("tidy").read_bytes()
    assert scores(text).tolist() == scores(TWO).tolist()


def test_names_in_any_encoding_survive():
    text = "1 |BT| (N café) |ET|\n-1 |BT| (N a b) |ET|\n".encode("latin-1")
    learn("-t 5 -c 9", text)
    assert scores(text) == approx([1, -1], abs=1e-2)


def test_an_empty_word_survives_in_1_2():
    learn("-t 5 -D 1", "1 |BT| (S (D )(E e)) |ET|\n-1 |BT| (A a) |ET|\n")
    assert "|BT| (S (D )(E e)) |ET|" in Path("model").read_text()


def test_a_missing_vector_is_a_zero_vector():
    learn("-t 1 -c 9 -e 1e-6", "1 1:1\n-1 |BT| (A a) |ET|\n")
    assert scores("1\n1 |BT| (B b) |ET|\n1 |EV|\n") == approx([-1] * 3, abs=1e-5)
    assert all(line.endswith("|EV| ") for line in Path("model").read_text().splitlines()[-2:])


def test_a_cost_counts_like_copies():
    learn("-c .1 -e 1e-6", "1 1:1\n1 1:1\n1 1:1\n-1 2:1\n-1 1:.5\n-1 3:1\n-1 3:2\n")
    expected = scores()
    learn("-c .1 -e 1e-6", "1 cost:3 1:1\n-1 2:1\n-1 1:.5\n-1 3:1\n-1 3:2\n")
    assert scores() == approx(expected, abs=1e-4)


def test_one_class_gives_only_a_threshold():
    assert "Number of SV: 0 " in learn("-t 5", "1 |BT| (A a) |ET|\n1 |BT| (A b) |ET|\n")
    assert set(scores()) == {1}


def test_the_pairs_of_a_ranking():
    labels, queries = np.random.default_rng(0).integers(0, 4, (2, 40))
    expected = {
        (a, b) if labels[a] > labels[b] else (b, a)
        for a, b in combinations(range(40), 2)
        if queries[a] == queries[b] and labels[a] != labels[b]
    }
    assert sorted(zip(*preference_pairs(labels, queries), strict=True)) == sorted(expected)


def test_ranking_is_unbiased_classification_of_differences():
    learn("-b 0 -e 1e-6", "1 1:1 2:-2\n1 1:1 3:-1\n1 2:2 3:-1\n-1 1:-1 3:1 4:-2\n")
    expected = scores()
    ranked = "3 qid:1 1:1\n9 qid:2 1:1 4:2\n2 qid:1 2:2\n1 qid:1 3:1\n8 qid:2 3:1\n"
    learn("-z p -e 1e-6", ranked)
    assert scores() == approx(expected, abs=1e-4)


def test_one_pass_of_the_perceptron_continues_a_model():
    lines = TRAIN.read_text().splitlines(keepends=True)
    learn("-t 5 -W A -N 0 -z P", "".join(lines * 2), "twice")
    for _ in range(2):
        learn("-t 5 -W A -N 0 -z P")
    assert scores() == approx(scores(model="twice"))
    with pytest.raises(InputError, match="another kernel"):
        learn("-t 5 -z P")


def test_transduction_writes_its_labels():
    learn("-p .5 -l labels", "1 1:1\n-1 2:1\n0 2:3\n0 1:3\n")
    assert re.fullmatch(r"(\S+):-1 -\1:\+1\n(\S+):\+1 -\2:-1\n", Path("labels").read_text())


def test_the_old_prediction_format_and_undefined_ratios():
    learn("-b 0 -c .5", "1 1:1\n-1 2:1\n")
    assert "test set: -nan%/0.00%\nF1-measure on test set: -nan%" in classify("1 2:1\n")
    assert "Accuracy" not in classify("1 1:1\n0 2:1\n1 3:1\n", flags="-f 0")
    assert Path("out").read_text() == "0.5:+1 -0.5:-1\n0.5:-1 -0.5:+1\n0:-1 -0:+1\n"
    assert classify(flags="-v 0") == ""


@pytest.mark.parametrize(
    ("flags", "text", "message"),
    [
        ("", "", "train: there are no examples"),
        ("", TWO + "-1 4:1 4:2\n", "train:3: feature index 4 occurs twice"),
        ("", TWO + "x 1:1\n", "train:3: the label"),
        ("", TWO + "1", "train:3: the input is cut off"),
        ("-t 5", TWO + "1 |BT| (A (B", "train:3: .* cut off"),
        ("-t 5", TWO + "1 |BT| (A a)) |ET|\n", "train:3: .* too many"),
        ("-t 5", TWO + "1 2:1 |BT| (A a) |ET|\n", "train:3: trees must come first"),
        ("", "1 |BT| (A a) |ET|\n", "needs vectors .* -t 5"),
        ("-t 5", "1 1:1\n", "needs trees"),
        ("-t 5", "0 |BT| (A a) |ET|\n", "every label is 0"),
        ("-t 11", TWO, "train:1: this kernel needs 2 trees"),
        ("-t 6 -u 2", TWO, "train:1: this kernel needs 3 trees"),
        ("-z p", "1 qid:1 1:1\n2 qid:2 2:1\n", "no two examples"),
        ("-z p", "1 1:1\n2 2:1\n" * 5000, "25,000,000 pairs"),
        *((f, TWO, "one paper") for f in ("-t 4", "-t 51", "-t 5 -C + -S 4", "-t 5 -U 1")),
        ("-t 7", TWO, "no kernel -t 7"),
        ("-t 5 -F 5", TWO, "-F is one of"),
        ("-t 5 -D 0 -M 1", TWO, "-M does not exist"),
        ("-t 5 -D 0 --dialect 1.5", TWO, "-D does not exist"),
        ("-t 5 -W N --dialect 1.5", TWO, "only in the dialect 1.5-rer"),
    ],
    ids=lambda value: value[:24],
)
def test_a_refusal_leaves_the_old_model(flags, text, message):
    Path("model").write_text("old")
    with pytest.raises(InputError, match=message):
        learn(flags, text)
    assert Path("model").read_text() == "old"


@pytest.mark.parametrize(
    "flags", ["-Z 1", "-c abc", "-c -1", "-c nan", "-j 0", "-e 0", "-C x", "-u a#b", "-z r -i 2"]
)
def test_usage_errors(flags):
    with pytest.raises(click.UsageError):
        learn(flags)


def test_the_examples_are_not_overwritten():
    with pytest.raises(InputError, match="also the input"):
        learn("", TWO, "train")


def test_a_model_cut_anywhere_is_refused_or_whole():
    learn("-t 5 -C +", TWO)
    text, expected = Path("model").read_bytes(), scores(TWO).tolist()
    for length in range(len(text)):
        Path("cut").write_bytes(text[:length])
        if length < len(text.rstrip()):
            with pytest.raises(InputError, match=r"^cut"):
                svm_in("cut")
        else:
            assert scores(TWO, "cut").tolist() == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("3 # number of sup", "1000000001 # number of sup", "promises 1,000,000,000"),
        ("0.4 # kernel parameter -L", "nan # kernel parameter -L", "model:8: damaged"),
        ("TK-1.5", "TK-9", "not a model"),
        ("5 # kernel type", "4 # kernel type", "model: -t 4"),
    ],
)
def test_damaged_models(old, new, message):
    learn("-t 5", TWO)
    Path("model").write_text(Path("model").read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        svm_in("model")


@pytest.mark.parametrize(("dialect", "value"), [("1.5", 135), ("1.5-rer", 127)])
@pytest.mark.parametrize("vector", ["", "1:1"])
def test_our_models_say_their_dialect(monkeypatch, dialect, value, vector):
    monkeypatch.setenv("SRLTK_DIALECT", dialect)
    learn("-t 5 -F 3 -N 0 -L 1 -M 1 -b 0 -c 1e-4", f"1 {WIDE} {vector}\n")
    monkeypatch.delenv("SRLTK_DIALECT")
    assert scores(f"1 {WIDE}\n") == approx([value * 1e-4])
    assert ("(dialect" in Path("model").read_text()) == bool(vector)


def test_a_dialect_that_the_model_rules_out_is_refused():
    learn("-t 5", TWO)
    with pytest.raises(click.UsageError, match="--dialect has no effect"):
        scores(TWO, flags="--dialect 1.2")


def test_a_line_without_a_label_is_scored_but_not_learned():
    learn("-t 5", TWO)
    unlabelled = re.sub("[-+]1 ", "", TWO)
    assert scores(unlabelled).tolist() == scores(TWO).tolist()
    for attempt in (lambda: learn("-t 5", unlabelled), lambda: scores("x |BT| (A a) |ET|\n")):
        with pytest.raises(InputError, match="label is not a number"):
            attempt()


def test_trees_that_the_original_mangles_are_counted(capsys):
    trees = ["(A (B b c) (D ))", "(A a (B b))", "(A b) |BT| (A (B b) a)", "(A (B b) a (B b))"]
    Path("lines").write_text("".join(f"1 |BT| {tree} |ET|\n" for tree in trees))
    settings = KernelSettings.of(TreeSettings())
    read_examples("lines", settings, "1.5")
    assert not capsys.readouterr().err
    read_examples("lines", settings, "1.2")
    assert "lines:2: a bare word stands beside a phrase, in 3 of" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("line", "name"), [("1 (A a) |STD| 1:1", "SVM-light-TK 1.0"), ("A |BT:x| (A a) |ET|", "KeLP")]
)
def test_related_formats_are_named(line, name):
    with pytest.raises(InputError, match=f"train:1: .*{name}"):
        learn("-t 5", line + "\n")


def test_the_cache_is_as_large_as_asked(monkeypatch):
    sizes, make = [], row_cache.RowCache
    monkeypatch.setattr(row_cache, "RowCache", lambda *a: sizes.append(a[1]) or make(*a))
    learn("-t 5 -F 3 -m 40", TWO)
    assert sizes == [40]


def test_the_dialect_is_asked_for_only_when_it_matters():
    model = PARITY / "models/ptk-1.5.model"
    for attempt in (lambda: scores(TEST, model), lambda: svm_in(model)):
        with pytest.raises(InputError, match="--dialect"):
            attempt()
    assert len(scores("1 |BT| (Z z) |BT| (Y y) |ET|\n", model)) == 1


@pytest.mark.parametrize(
    "settings",
    [
        KernelSettings.of(TreeSettings("uptk", 0.7, 0.2, weight=3.0, pairing="all")),
        KernelSettings.of(TreeSettings(weight=0.5), VectorSettings("rbf", gamma=0.1), product=True),
        KernelSettings.of(TreeSettings("sst-1.2", sigma=0.0), VectorSettings(normalise=False)),
        KernelSettings.of(TreeSettings(pairing="mean")),
        KernelSettings.of(VectorSettings("linear", pairing="middle")),
    ],
)
def test_any_expressible_svm_can_be_written(settings):
    learn("-t 5 -C +")
    svm = replace(svm_in("model"), settings=settings)
    export_model("copy", svm)
    copy = svm_in("copy")
    assert copy.scores(copy.support) == approx(svm.scores(svm.support))
    with pytest.raises(InputError, match="no flags"):
        export_model(
            "copy", replace(svm, settings=KernelSettings.of(TreeSettings("ptk", longest=2)))
        )


def answer(source):
    assert select.select([source], [], [], 120)[0]
    return float(source.readline())


def test_a_wrapper_gets_each_answer_at_once(run):
    Path("model").write_text(run("svm_learn", "-t", "5", "-C", "+", "-", "-", stdin=TWO).stdout)
    lines = ["1\n", *TWO.splitlines(keepends=True)]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([PROGRAMS / "svm_classify", "-", "model", "-"], **pipes) as process:
        for line, expected in zip(lines, scores("".join(lines)), strict=True):
            os.write(process.stdin.fileno(), line.encode())
            assert answer(process.stdout) == approx(expected)
        assert b"3 total" in process.communicate()[1]


def test_a_wrapper_may_use_named_pipes():
    learn("-t 5", TWO)
    os.mkfifo("questions")
    os.mkfifo("answers")
    with (
        subprocess.Popen([PROGRAMS / "svm_classify", "-v", "0", "questions", "model", "answers"]),
        open("questions", "w") as questions,
        open("answers") as answers,
    ):
        print(TWO.splitlines()[0], file=questions, flush=True)
        assert answer(answers) == approx(scores(TWO)[0])


def test_exit_statuses(run):
    run("svm_learn", "-c", status=2)
    run("svm_learn", TRAIN, "-t", "5", status=2)
    assert "missing" in run("svm_classify", TEST, "missing", status=1).stderr
