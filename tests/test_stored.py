"""Models and records that users have kept. stored/README.md says how these were made."""

import re
from math import exp
from pathlib import Path

import pytest

from srltk.api.labeller import Labeller
from srltk.formats.records import read_records
from support.commands import pipe, predicates

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("folder", sorted(STORED.glob("[0-9]*")), ids=lambda folder: folder.name)
def test_a_stored_model_gives_its_recorded_answers(folder):
    recorded = list(read_records([folder / "records.jsonl"]))
    named = [
        [{"token": p["token"], "lemma": p["lemma"]} for p in r["predicates"]] for r in recorded
    ]
    labelled = Labeller.load(folder).label([record["tree"] for record in recorded], named)
    before, after = (
        [p for r in listed for p in r["predicates"]] for listed in (recorded, labelled)
    )
    assert sum(len(predicate["arguments"]) for predicate in before) > 20
    for old, new in zip(before, after, strict=True):
        assert new["roleset"] == old["roleset"]
        assert new["arguments"] == [
            argument | {"probability": pytest.approx(argument["probability"], abs=1e-4)}
            for argument in old["arguments"]
        ]


def test_stored_stages_go_on_to_the_same_answers():
    folder = STORED / "1"
    stages = (f"{name} -m {folder}" for name in ("classify", "nbest-viterbi", "rerank"))
    continued = predicates(pipe((folder / "features.jsonl").read_text(), *stages))
    recorded = predicates((folder / "records.jsonl").read_text())
    assert len(continued) > 5
    for new, old in zip(continued, recorded, strict=False):
        assert new["arguments"] == [
            argument | {"probability": pytest.approx(argument["probability"], abs=1e-5)}
            for argument in old["arguments"]
        ]


def test_what_a_format_1_model_exports_fits_the_original_and_scores_alike(tmp_path):
    model = STORED / "1"
    paths = pipe("", f"export -m {model} -o {tmp_path}").split()
    assert not any("reranker" in path for path in paths)
    prepared = (model / "features.jsonl").read_text()
    examples = pipe(prepared, f"extract-features -m {model} --to tk")
    exported = (tmp_path / "verb-boundary.model").read_text()
    assert max(map(int, re.findall(r" (\d+):1", examples + exported))) < 2**22 + 16
    scores = map(float, pipe(examples, f"classify -m {tmp_path}/verb-boundary.model").split())
    [[slope, intercept]] = (
        Labeller.load(model).model.pipelines[0].local_models[0].classifier.sigmoids
    )
    classified = predicates(pipe(prepared, f"classify -m {model}"))
    pairs = zip(scores, ((p["kind"], c) for p in classified for c in p["candidates"]), strict=True)
    for score, (kind, candidate) in pairs:
        if kind == "verb":
            assert 1 / (1 + exp(-slope * score - intercept)) == pytest.approx(
                candidate["boundary"], abs=1e-4
            )
