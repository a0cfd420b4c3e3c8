import pytest

from srltk.syntax.tree import parse_tree
from support.batches import candidates_for


def near(text, word):
    tree = parse_tree(text)
    candidates = candidates_for(tree, word, "noun" if word == "offer" else "verb", "near")
    return [" ".join(tree.words[start:end]) for start, end in candidates.span.T]


@pytest.mark.parametrize(
    ("tree", "word", "expected"),
    [
        (
            "(S (NP (PRP We)) (VP (VBD sat) (PP (IN on) (NP (DT the) (NN wall)))) (. .))",
            "sat",
            ["We", "on the wall", "the wall"],
        ),
        (
            "(S (NP (PRP We)) (VP (VBD took) (NP (DT a) (NN look))))",
            "took",
            ["We", "a look", "look"],
        ),
        (
            "(NP (NP (DT the) (NN offer)) (SBAR (WHNP (WDT that))"
            " (S (NP (PRP she)) (VP (VBZ has) (VP (VBN made) (PP (TO to) (NP (PRP us))))))))",
            "offer",
            ["the", "offer", "that she has made to us", "she", "made", "to us"],
        ),
    ],
    ids=["verb", "light verb", "noun with support"],
)
def test_near_pruning_keeps_what_is_often_an_argument(tree, word, expected):
    assert near(tree, word) == expected
