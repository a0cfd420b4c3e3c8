"""What the labeller makes of the dependencies that a parser gives beside its tree."""

import pytest

from srltk.experiments.tables import predicates_of
from srltk.srl.candidates.gold import gold_labelling
from support.commands import lines, pipe, predicates

TREE = """(S (NP (PRP She)) (VP (VBD tried) (S (VP (TO to) (VP (VB read) (NP (DT a) (NN book))
    (PP (IN on) (NP (NNS bees))))))))"""
PARSE = {
    "heads": [1, 1, 3, 1, 5, 3, 3, 6],
    "labels": ["nsubj", "ROOT", "aux", "xcomp", "det", "dobj", "prep", "pobj"],
}
READ = {"token": 3, "gold": [{"role": "A1", "spans": [[4, 8]]}]}


def described(parse):
    text = lines([{"tree": TREE, "dependencies": parse, "predicates": [READ]}])
    text = pipe(text, "extract-ast --prune near", "extract-features --set link,relations")
    return {tuple(each["span"]): each["features"] for each in predicates(text)[0]["candidates"]}


def test_a_candidate_is_described_by_its_highest_word():
    features = described(PARSE)
    assert features[0, 1] == "relations=dobj\tlink=nsubj sister"
    assert features[1, 2].endswith("=ROOT parent")
    assert features[4, 6].endswith("=dobj child")
    assert features[7, 8].endswith("=pobj grandchild")


@pytest.mark.parametrize(
    "own", ["mine", [1], {"heads": [9] * 8, "labels": ["x"] * 8}, {"heads": 1}]
)
def test_a_users_own_field_of_that_name_is_passed_over(own):
    assert set(described(own).values()) == {"relations=\tlink=NULL"}


def test_an_argument_that_the_parser_cut_in_two_is_learnt_as_its_halves():
    def roles(**fields):
        [row] = predicates_of([{"tree": TREE, "predicates": [READ], **fields}]).rows
        return list(gold_labelling(row).values())

    assert (roles(dependencies=PARSE), roles()) == (["A1", "C-A1"], [])
