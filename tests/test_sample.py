"""The demo corpus is consistent with its own trees."""

from importlib.resources import files

import pytest

from srltk.formats.records import read_records
from srltk.syntax.tree import parse_tree

AUXILIARIES = {"be", "is", "are", "was", "were", "been", "has", "have", "had", "do", "does", "did"}


@pytest.fixture(scope="module")
def records():
    """Reading applies check_record to each line."""
    return list(read_records([str(files("srltk.sample") / "sample.jsonl")]))


@pytest.fixture(scope="module")
def propositions(records):
    return [
        (parse_tree(record["tree"]), predicate)
        for record in records
        for predicate in record["predicates"]
    ]


def spans_of(predicate):
    return [tuple(span) for argument in predicate["gold"] for span in argument["spans"]]


def test_sentences_are_distinct_and_numbered_in_order(records):
    assert len({record["tree"] for record in records}) == len(records) >= 300
    assert [record["id"] for record in records] == [f"sample:{n}" for n in range(len(records))]


def test_trees_need_no_cleaning(records):
    for record in records:
        assert parse_tree(record["tree"]).text == record["tree"]


def test_predicates_and_arguments_are_in_order(records):
    for record in records:
        tokens = [predicate["token"] for predicate in record["predicates"]]
        assert tokens == sorted(set(tokens)), record["id"]
        for predicate in record["predicates"]:
            spans = [argument["spans"] for argument in predicate["gold"]]
            assert spans == sorted(map(sorted, spans)), record["id"]


def test_every_verb_but_an_auxiliary_or_copula_is_a_predicate(records):
    for record in records:
        tree = parse_tree(record["tree"])
        verbs = [
            token
            for token, tag in enumerate(tree.tags)
            if tag.startswith("VB") and tree.words[token].lower() not in AUXILIARIES
        ]
        labelled = [p["token"] for p in record["predicates"] if p["kind"] == "verb"]
        assert labelled == verbs, record["id"]


def test_predicates_agree_with_their_tags_and_rolesets(propositions):
    for tree, predicate in propositions:
        assert predicate["kind"] == {"VB": "verb", "NN": "noun"}[tree.tags[predicate["token"]][:2]]
        assert predicate["gold_roleset"].rpartition(".")[0] == predicate["lemma"]


def test_every_span_is_a_node(propositions):
    for tree, predicate in propositions:
        assert set(spans_of(predicate)) <= set(zip(tree.starts, tree.ends, strict=True)), tree.text


def test_arguments_overlap_neither_each_other_nor_their_verb(propositions):
    for tree, predicate in propositions:
        spans = spans_of(predicate)
        if predicate["kind"] == "verb":
            token = predicate["token"]
            spans += predicate.get("gold_predicate_spans", [(token, token + 1)])
        tokens = [token for span in spans for token in range(*span)]
        assert len(tokens) == len(set(tokens)), tree.text


def test_predicate_spans_cover_a_verb_and_its_particle(propositions):
    phrasal = [(tree, p) for tree, p in propositions if "gold_predicate_spans" in p]
    assert phrasal
    for tree, predicate in phrasal:
        verb, particle = (t for span in predicate["gold_predicate_spans"] for t in range(*span))
        assert (verb, tree.tags[particle]) == (predicate["token"], "RP"), tree.text
