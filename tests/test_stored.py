"""Models and records that users have kept. stored/README.md says how these were made."""

from pathlib import Path

import pytest

from srltk.api.labeller import Labeller
from srltk.formats.records import read_records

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
