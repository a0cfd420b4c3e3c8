"""Trees as treebanks and parsers really print them."""

import random

import nltk
import pytest

from srltk.runtime.errors import InputError
from srltk.syntax.tree import FAILED_PARSE, Tree, parse_tree, unescape

PLAIN = (
    "(S (NP (PRP She)) (VP (VBD lent) (NP (DT the) (NN cook)) (NP (DT a) (NN pan)) "
    "(ADVP (RB twice))) (. .))"
)


@pytest.mark.parametrize("collapse", [False, True])
@pytest.mark.parametrize("factor", ["left", "right"])
@pytest.mark.parametrize("parents", [0, 2])
def test_nltks_transforms_are_undone(collapse, factor, parents):
    tree = nltk.Tree.fromstring(f"(ROOT {PLAIN})")
    if collapse:
        tree.collapse_unary(collapsePOS=True, collapseRoot=True)
    tree.chomsky_normal_form(factor, vertMarkov=parents)
    assert parse_tree(str(tree)).text == PLAIN


@pytest.mark.parametrize(
    ("given", "read"),
    [
        ("(S (NP (NN a)) (@S (VP (VB b)) (. .)))", "(S (NP (NN a)) (VP (VB b)) (. .))"),
        ("( (S (NP-SBJ (-NONE- *)) (VP (VB Go))) (ID tale,1.2))", "(S (VP (VB Go)))"),
        ("(S (NP (-NONE- *)) (VP (VB Go)))", "(S (VP (VB Go)))"),
        ("( (S (VP (VB Go)) (ID tale,1.2)))", "(S (VP (VB Go)))"),
        ("(ROOT (NP (NN a)) (. .))", "(TOP (NP (NN a)) (. .))"),
        ("(NP (NN ID) (SYM @) (SYM +) (SYM ^))", "(NP (NN ID) (SYM @) (SYM +) (SYM ^))"),
        ("(NP (NNP New York))", "(NP (NNP New York))"),
        ("(PRN (-LRB- () (NN a) (-RRB- )))", "(PRN (-LRB- -LRB-) (NN a) (-RRB- -RRB-))"),
        ("(PRN (( () (NN a) () )))", "(PRN (-LRB- -LRB-) (NN a) (-RRB- -RRB-))"),
        (r"(X (NFP :\)) (NFP :\())", "(X (NFP :-RRB-) (NFP :-LRB-))"),
        (r"(X (NFP :\) (NN a))", r"(X (NFP :\) (NN a))"),
        ("(NP (DT the) (NNS cup(s)))", "(NP (DT the) (NNS cup-LRB-s-RRB-))"),
        ("(NP (LS 1) (SYM )))", "(NP (LS 1) (SYM -RRB-))"),
        ("(NP (DT a) (_SP  ) (NN b) (_SP \n))", "(NP (DT a) (NN b))"),
        ("(NP (_SP ))", FAILED_PARSE),
    ],
)
def test_marks_of_a_parser_or_treebank_go(given, read):
    assert parse_tree(given).text == read
    assert parse_tree(read).text == read


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("(S (NP the tall cook) (VP left early))", "part-of-speech bracket each"),
        ("(S (NP (NN a)) b)", "'b' has no part-of-speech bracket"),
        ("(S (NFP :-)))", "not written -RRB-"),
        ("(S (NP (NN a)", "lacks 2 closing"),
    ],
)
def test_a_tree_that_cannot_be_mended_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        parse_tree(given)


def test_penn_tags_are_told_from_others():
    assert parse_tree(PLAIN).has_penn_tags()
    assert parse_tree("(S (XX um) (VP (AUX is)))").has_penn_tags()
    assert parse_tree(FAILED_PARSE).has_penn_tags()
    for noun, verb in ("XX", "XX"), ("_", "_"), ("NOUN", "VERB"), ("NN", "VV"), ("NP", "VP"):
        assert not parse_tree(f"(S ({noun} a) ({verb} b))").has_penn_tags()


def test_escapes_are_undone_for_people():
    assert unescape("tea -LRB- green -RRB- -LCB-x-RCB- B-52") == "tea ( green ) {x} B-52"


def test_a_damaged_tree_is_refused_or_reads_back_the_same():
    rng = random.Random(0)
    accepted = 0
    for _ in range(3000):
        text = f"(ROOT {PLAIN})"
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["", *"() \\@+^|-"]) + text[at + rng.randint(0, 3) :]
        try:
            tree = parse_tree(text)
        except InputError:
            continue
        accepted += 1
        assert Tree(tree.text).words == tree.words
        assert parse_tree(tree.text).text == tree.text
    assert accepted > 300
