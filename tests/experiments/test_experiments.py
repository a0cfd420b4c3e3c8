"""The papers' experiments on the sample, as one command and as the pipes in bin/."""

import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from srltk.experiments import marking, nombank, reranking
from srltk.experiments.phases import identification
from srltk.experiments.tables import predicates_of
from srltk.scoring.counts import Counts
from srltk.srl.candidates.pruning import candidates_of
from support.commands import SAMPLE, SRLTK, pipe, srltk

BIN = Path(__file__).parents[2] / "bin"
SPLITS = {"train": SAMPLE[::3], "dev": SAMPLE[1::9], "test": SAMPLE[2::9]}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("with a space")
    for name, lines in SPLITS.items():
        (folder / name).write_text("".join(lines))
    return folder


def experiment(folder, name, *options):
    splits = [f"--{split}={folder / split}" for split in SPLITS]
    return srltk("experiment", name, *splits, "--checkpoints", folder / "steps", "-j1", *options)


def script(folder, name, **variables):
    command = [BIN / name, *(folder / split for split in SPLITS), folder / f"work of {name}"]
    variables["PATH"] = f"{SRLTK.parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.check_output(command, env=os.environ | variables, text=True)


def rows(report, title):
    """Each row's cells, without the published figures."""
    table = report.split(f"\n{title}")[1].split("\n\n")[1].splitlines()[2:]
    return [[re.sub(r"\(.*", "", cell).strip() for cell in row.split("|")[1:-1]] for row in table]


@pytest.fixture(scope="module")
def nouns(folder):
    return experiment(folder, "nombank", "--automatic", *(folder / split for split in SPLITS))


@pytest.fixture(scope="module")
def verbs(folder):
    return experiment(folder, "propbank", "--picture", folder / "curve.svg")


def test_nombank_has_every_row_beside_the_published_figures(nouns):
    for title in ("Table 5", "Table 6"):
        table = rows(nouns, title)
        assert [row[:2] for row in table] == [
            [parses, features] for parses in ("gold", "automatic") for features in nombank.SYSTEMS
        ]
        assert all(60 < float(cell) < 100 for row in table for cell in row[2:])
        assert [row[1:] for row in table[:2]] == [row[1:] for row in table[2:]]
    assert re.search(r"gold +\| additional .*\(82.50\).*\(87.80\).*\(72.73\)", nouns)
    assert len(rows(nouns, "Chi-square")) == 2


def test_the_nombank_pipes_give_the_same_combined_figures(folder, nouns):
    found = re.findall(r"overall +(\S+) +(\S+)", script(folder, "nombank.sh"))
    tables = [rows(nouns, title) for title in ("Table 5", "Table 6")]
    assert found == [(table[1][-1], table[0][-1]) for table in tables]


def test_propbank_counts_and_bounds(verbs):
    for (_, *counts), lines in zip(rows(verbs, "Table 1"), SPLITS.values(), strict=True):
        examples = pipe("".join(lines), "extract-ast --to tk").splitlines()
        positive = sum(line.startswith("+1") for line in examples)
        assert counts == [f"{n:,}" for n in (positive, len(examples) - positive, len(examples), 0)]
    *_, first_best, oracle = rows(verbs, "Table 3")[2]
    reranked = rows(verbs, "Table 4")
    assert [row[0] for row in reranked] == list(reranking.RERANKERS)
    assert float(first_best) < max(float(f1) for row in reranked for f1 in row[1:]) < float(oracle)


def test_marking_and_more_data_help_boundaries(folder, verbs):
    (_, plain, _), (_, marked, _) = rows(verbs, "Table 2")
    assert float(plain) + 5 < float(marked)
    first, *_, last, _ = rows(verbs, "Figure 3")
    assert float(first[2]) < float(last[2])
    assert last[0] == rows(verbs, "Table 1")[0][3]
    assert "Thousands of training examples" in (folder / "curve.svg").read_text()


def test_the_propbank_pipes_give_the_same_figures(folder, verbs):
    printed = script(folder, "propbank.sh", STRUCTURES="PAS-tl+STD", TRAINING_SETS="train+dev")
    *table_2, first_best, reranked = (line.split("\t")[1] for line in printed.splitlines())
    assert (first_best, reranked) == (rows(verbs, "Table 3")[2][3], rows(verbs, "Table 4")[-1][-1])
    expected = [float(cell) for row in rows(verbs, "Table 2") for cell in row[1:]]
    assert list(map(float, table_2)) == pytest.approx(expected, abs=1.5)  # a tighter tolerance


def test_a_restart_trains_nothing(folder, nouns, verbs, monkeypatch):
    monkeypatch.delattr(nombank, "train_pipeline")
    monkeypatch.delattr(marking, "train_classifier")
    monkeypatch.delattr(reranking, "train_local_models")
    monkeypatch.delattr(reranking, "train_reranker")
    assert experiment(folder, "propbank") == verbs
    assert experiment(folder, "nombank", "--automatic", *(folder / s for s in SPLITS)) == nouns


def test_two_cores_give_the_same_tables(folder, verbs, tmp_path):
    assert experiment(folder, "propbank", "-j2", "--checkpoints", tmp_path) == verbs


def test_an_argument_without_a_node_is_missed_in_identification():
    gold = [{"role": "A0", "spans": [[0, 2]]}, {"role": "A1", "spans": [[1, 4]]}]
    tree = "(S (NP (DT A) (NN dog)) (VP (VBD barked) (NP (NN today))))"
    predicates = predicates_of([{"tree": tree, "predicates": [{"token": 2, "gold": gold}]}])
    listed = candidates_of(predicates, "none")
    likely = [span in ([0, 2], [3, 4]) for span in listed.span.T.tolist()]
    listed = replace(listed, boundary=np.where(likely, 0.9, 0.1))
    assert identification(listed) == Counts(correct=1, excess=1, missed=1)
