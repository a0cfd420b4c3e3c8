"""Floors under the default recipes, about a point below what they score on dev."""

import json

import pytest

from srltk.formats.corpora.nombank import read_nombank
from srltk.formats.corpora.propbank import read_propbank
from support.commands import lines, pipe, predicates

CORPORA = {"propbank": read_propbank, "nombank.1.0": read_nombank}


def splits(shared, name):
    folder = shared / "corpora/nltk_data/corpora"
    corpus = list(CORPORA[name]([folder / f"{name}.zip"], folder / "treebank"))
    parts = (range(1, 140), range(140, 170))
    train, dev = (lines(r for r in corpus if int(r["id"][4:8]) in part) for part in parts)
    return train, dev, folder / f"{name}.zip"


def f1(labelled):
    return json.loads(pipe(labelled, "eval-conll --json"))["overall"]["f1"]


@pytest.mark.parametrize(
    ("name", "plain", "framed"), [("propbank", 86.5, 87.5), ("nombank.1.0", 69, 73)]
)
def test_gold_trees_with_and_without_a_lexicon(shared, tmp_path, name, plain, framed):
    train, dev, release = splits(shared, name)
    for floor, options in ((plain, ""), (framed, f"--lexicon {release}")):
        pipe(train, f"train -j1 -o {tmp_path} {options}")
        assert f1(pipe(dev, f"label -j1 -m {tmp_path}")) >= floor


def test_a_parsers_trees_and_what_confidence_means_there(shared, parser, tmp_path):
    train, dev, release = splits(shared, "propbank")
    parse = f"parse -j1 --from jsonl --parser {parser}"
    pipe(train, parse, f"train -j1 -o {tmp_path} --lexicon {release}")
    labelled = pipe(dev, parse, f"label -j1 -m {tmp_path}")
    assert f1(labelled) >= 80.5

    def extents(arguments):
        return sorted((each["role"], each["spans"]) for each in arguments)

    for wanted in (True, False):
        half = [p for p in predicates(labelled) if (p["confidence"] > 0.5) == wanted]
        right = sum(extents(p["arguments"]) == extents(p["gold"]) for p in half)
        assert right == pytest.approx(sum(p["confidence"] for p in half), abs=0.08 * len(half))
