"""svm_learn and svm_classify against recorded outputs of the original programs."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from parity.record import TOLERANCE, training_text
from pytest import approx

from srltk.svmlight.model import export_model
from support.svmlight import PARITY, TEST, classify, learn, own_folder, scores, svm_in  # noqa: F401

CASES = json.loads((PARITY / "cases.json").read_text())
WITH_MODELS = [case for case in CASES if "model" in case]
NUMBER = re.compile(r"\d+\.?\d*")


def name_of(case):
    return f"{case['version']} {case['args']}"


def assert_printed(printed, expected, spare_vectors=0):
    """Figures may differ by the solvers' tolerance, and duplicates may share α differently."""
    figures = {NUMBER.sub("#", line): NUMBER.findall(line) for line in printed.splitlines()}
    for line in expected:
        found = list(map(float, figures[NUMBER.sub("#", line)]))
        spare = spare_vectors if line.startswith("Number of SV") else 2e-3
        assert found == approx(list(map(float, NUMBER.findall(line))), rel=1e-3, abs=spare), line


@pytest.mark.parametrize("case", CASES, ids=name_of)
def test_training_gives_the_originals_results(case):
    flags = f"--dialect {case['version']} {' '.join(TOLERANCE)} {case['args']} -a alphas"
    assert_printed(learn(flags, training_text(case)), case["learn_summary"])
    assert scores() == approx(case["predictions"], abs=2e-4, rel=1e-5)
    assert classify().splitlines()[3:] == case["classify_summary"]
    if "alphas" in case:
        assert np.loadtxt("alphas") == approx(case["alphas"], abs=2e-3)


@pytest.mark.parametrize("case", WITH_MODELS, ids=name_of)
def test_the_originals_models_score_alike(case):
    model, flags = PARITY / "models" / case["model"], f"--dialect {case['version']}"
    assert scores(TEST, model, flags) == approx(case["predictions"], abs=1e-5)
    export_model("copy", svm_in(model, case["version"]))
    assert scores(TEST, "copy") == approx(case["predictions"], abs=1e-5)


@pytest.mark.parametrize("case", WITH_MODELS, ids=name_of)
def test_models_are_spelled_as_the_original_spells_them(case):
    def spelling(path):
        text = re.sub(r"\(dialect .*", "", Path(path).read_text())
        header, support = text.split("alpha*y)\n")
        lines = sorted(line.split(" ", 1)[1] for line in support.splitlines())
        return re.sub(r".* # threshold", "", header), lines

    learn(f"--dialect {case['version']} {' '.join(TOLERANCE)} {case['args']}")
    assert spelling("model") == spelling(PARITY / "models" / case["model"])


@pytest.mark.parametrize(("kind", "count"), [("golden", 30), ("wild", 5)])
def test_real_cases(shared, kind, count):
    folder = shared / "svm-light-tk" / kind
    cases = json.loads((folder / "cases.json").read_text())
    assert len(cases) == count
    for case in cases:
        test, expected = folder / case["test"], np.loadtxt(folder / case["predictions"])
        dialect = f"--dialect {case['version']}"
        assert scores(test, folder / case["model"], dialect) == approx(expected, abs=1e-5)
        assert set(case["classify_summary"]) <= set(
            classify(test, folder / case["model"], dialect).splitlines()
        )
        if case["train"]:
            printed = learn(" ".join([dialect, *case["args"]]), folder / case["train"])
            assert_printed(printed, case["learn_summary"], spare_vectors=12)
            assert scores(test) == approx(expected, abs=2e-3), case["name"]


def test_real_kernel_values(shared):
    cases = json.loads((shared / "svm-light-tk/golden/kernel_values.json").read_text())
    assert len(cases) == 136
    for case in cases:
        learn(" ".join(["--dialect", case["version"], *case["args"]]), TEST)
        header = Path("model").read_text().split("# number of training documents ")[0]
        Path("model").write_text(f"{header}#\n2 #\n0 #\n1 {case['a']}\n")
        found = scores(f"1 {case['b']}\n", flags=f"--dialect {case['version']}")
        assert found == approx([case["k"]], rel=1e-5, abs=1e-7), case
