"""The papers' worked examples."""

import numpy as np
import pytest

from srltk.srl.candidates.gold import gold_labelling
from srltk.srl.candidates.spanning import spanning_trees
from srltk.srl.features.extraction import features_of as extracted
from srltk.srl.features.extraction import usable_features
from srltk.srl.features.neighbours import NEEDED, neighbour_features
from srltk.srl.features.sets import feature_names
from srltk.srl.lexicon import Lexicon, build_lexicon
from srltk.srl.rerank.structures import PROPOSITION_STRUCTURES
from srltk.srl.search.arguments import joined
from srltk.syntax.tree import Tree
from support.batches import candidates_for, predicate_at


def node_of(tree, label, words):
    """The highest node with this label over these words."""
    return next(
        node
        for node, (start, end) in enumerate(zip(tree.starts, tree.ends, strict=True))
        if tree.labels[node] == label and tree.words[start:end] == words.split()
    )


def name_of(tree, node):
    return " ".join([tree.labels[node], *tree.words[tree.starts[node] : tree.ends[node]]])


def structures(nodes, name):
    candidates = candidates_for(PAUL, "delivers")
    return spanning_trees(candidates, name)[np.searchsorted(candidates.node, nodes)].tolist()


# Moschitti, Pighin and Basili, Figures 1 and 2

PAUL = Tree(
    "(S (NP (NNP Paul)) (VP (VBZ delivers) (NP (DT a) (NN talk))"
    " (PP (IN in) (NP (JJ formal) (NN style)))))"
)
DELIVERS = predicate_at(PAUL, 1, lemma="deliver")


@pytest.mark.parametrize(
    ("name", "words", "expected"),
    [
        ("AST1", "a talk", "(VP (VBZ delivers) (NP (DT a) (NN talk)))"),
        ("AST1m", "a talk", "(VP (VBZ delivers) (NP-B (DT a) (NN talk)))"),
        ("AST1cm", "a talk", "(VP (VBZ delivers) (NP-B (DT-B a) (NN-B talk)))"),
        ("AST1m", "Paul", "(S (NP-B (NNP Paul)) (VP (VBZ delivers)))"),
        ("AST1m", "formal style", "(VP (VBZ delivers) (PP (NP-B (JJ formal) (NN style))))"),
    ],
)
def test_candidate_structures(name, words, expected):
    assert structures([node_of(PAUL, "NP", words)], name) == [expected]


def test_only_the_mark_tells_a_node_from_its_only_child():
    nodes = [node_of(PAUL, "NP", "Paul"), node_of(PAUL, "NNP", "Paul")]
    assert len(set(structures(nodes, "AST1"))) == 1
    assert len(set(structures(nodes, "AST1m"))) == 2


SPARE_SLOTS = "(ARG3 null) (ARG4 null) (ARG5 null) (ARG6 null)"
PROPOSITIONS = {
    "ASTn": "(S (NP (NNP Paul)) (VP (VBZ delivers) (NP (DT a) (NN talk))))",
    "ASTn-ord": "(S (NP-0 (NNP Paul)) (VP (VBZ delivers) (NP-1 (DT a) (NN talk))))",
    "ASTn-m": "(S (NP-A0 (NNP Paul)) (VP (VBZ delivers) (NP-A1 (DT a) (NN talk))))",
    "ASTn-cm": "(S (NP-A0 (NNP-A0 Paul)) (VP (VBZ delivers) (NP-A1 (DT-A1 a) (NN-A1 talk))))",
    "PAS": "(TREE (ARG0 (A0 (NP (NNP Paul)))) (ARG1 (rel deliver))"
    f" (ARG2 (A1 (NP (DT a) (NN talk)))) {SPARE_SLOTS})",
    "PAS-tl": f"(TREE (ARG0 (A0 NP)) (ARG1 (rel deliver)) (ARG2 (A1 NP)) {SPARE_SLOTS})",
}


@pytest.mark.parametrize("name", PROPOSITIONS)
def test_proposition_structures(name):
    labelling = {node_of(PAUL, "NP", "Paul"): "A0", node_of(PAUL, "NP", "a talk"): "A1"}
    assert PROPOSITION_STRUCTURES[name](DELIVERS, labelling) == PROPOSITIONS[name]


def test_a_spanning_tree_is_rooted_at_the_lowest_common_ancestor():
    build = PROPOSITION_STRUCTURES["ASTn-m"]
    labelling = {node_of(PAUL, "NP", "formal style"): "AM-MNR"}
    assert build(DELIVERS, labelling) == (
        "(VP (VBZ delivers) (PP (NP-AM-MNR (JJ formal) (NN style))))"
    )
    assert build(DELIVERS, {}) == "(VBZ delivers)"


@pytest.mark.parametrize("count", [0, 6, 7, 9])
def test_no_structure_loses_an_argument_past_the_sixth(count):
    places = range(count)
    tree = Tree(f"(VP (VB go){''.join(f' (RB w{at})' for at in places)})")
    labelling = {tree.tag_nodes[at + 1]: f"R{at}" for at in places}

    def built(name):
        return PROPOSITION_STRUCTURES[name](predicate_at(tree, 0), labelling)

    spare = "".join(f" (ARG{slot} null)" for slot in range(count + 1, 7))
    for name, filler in {"PAS-tl": "RB", "PAS": "(RB w{})"}.items():
        slots = "".join(f" (ARG{at + 1} (R{at} {filler.format(at)}))" for at in places)
        assert built(name) == f"(TREE (ARG0 (rel go)){slots}{spare})"
    for name, mark in {"ASTn": "", "ASTn-ord": "-{}", "ASTn-m": "-R{}", "ASTn-cm": "-R{}"}.items():
        arguments = "".join(f" (RB{mark.format(at)} w{at})" for at in places)
        assert built(name) == (f"(VP (VB go){arguments})" if count else "(VB go)")


# Jiang and Ng, Figure 1 and Tables 2 and 4

BERNANKE = Tree(
    "(S (NP (NNP Ben) (NNP Bernanke)) (VP (VBD was) (VP (VBN nominated)"
    " (PP (IN as) (NP (NP (NNP Greenspan) (POS 's)) (NN replacement))))))"
)
TABLES_2_AND_4 = {
    "b1": "replacement",
    "b2": "NP → NP NN",
    "b3": "NP",
    "b4": "Bernanke",
    "b5": "NP↑S↓VP↓VP↓PP↓NP↓NN",
    "b6": "left",
    "b11FW": "Ben",
    "b11LW": "Bernanke",
    "b11FP": "NNP",
    "b11LP": "NNP",
    "b12L": "NULL",
    "b12R": "VP",
    "b13LH": "NULL",
    "b13LP": "NULL",
    "b13RH": "was",
    "b13RP": "VBD",
    "b14": "S",
    "b15H": "was",
    "b15P": "VBD",
    "b16": "NULL",
    "b17H": "NULL",
    "b17P": "NULL",
    "b18": "NP-7",
    "b19": "NULL",
    "b20": "NP↑S",
    "b21": "NP↑S↓VP↓VP↓PP↓NP",
    "b31": "replacement & NP",
    "b32": "replacement & Bernanke",
    "b33": "replacement & NP↑S↓VP↓VP↓PP↓NP↓NN",
    "b34": "replacement & left",
    "a1": "replacement",
    "a2": "VERB-NOM",
    "a3": "no",
    "a4": "no",
    "a5": "no",
    "a6": "yes",
    "a7": "yes",
    "a11": "replacement & VERB-NOM",
    "a12": "replacement & no",
    "a13": "replacement & no",
    "a14": "no & no",
    "a15": "replacement & yes",
    "a16": "replacement & yes",
}
TEACHER = predicate_at(
    Tree("(NP (DT the) (NN teacher))"), 1, "noun", gold=[{"role": "A0", "spans": [[1, 2]]}]
)
LEXICON = Lexicon(
    morphology={"replacements": "replacement"},
    nomlex={"replacement": ["VERB-NOM"]},
    defrel={"teacher": "A0"},
)


def features_of(label, words, lexicon=LEXICON):
    """Every feature of one candidate of the predicate "replacement"."""
    candidates = candidates_for(BERNANKE, "replacement", "noun")
    row = candidates.node.tolist().index(node_of(BERNANKE, label, words))
    columns = extracted(candidates, usable_features(feature_names("nombank"), lexicon), lexicon)
    return {name: column.tolist()[row] for name, column in columns.items()}


def test_every_feature_of_ben_bernanke():
    assert features_of("NP", "Ben Bernanke") == TABLES_2_AND_4


def test_every_feature_of_ben_bernanke_with_nombanks_dictionaries(shared):
    lexicon = build_lexicon([shared / "corpora/nltk_data/corpora/nombank.1.0.zip"])
    lexicon = lexicon.with_defrel([TEACHER])
    assert features_of("NP", "Ben Bernanke", lexicon) == TABLES_2_AND_4


@pytest.mark.parametrize(
    ("label", "words", "expected"),
    [
        ("NP", "Greenspan 's", {"b4": "Greenspan", "b5": "NP↑NP↓NN", "a5": "yes", "a7": "no"}),
        ("IN", "as", {"b16": "as", "b13RH": "replacement", "a5": "no"}),
        ("VBN", "nominated", {"b12R": "PP", "b15H": "nominated", "a7": "no"}),
        ("NN", "replacement", {"a3": "yes", "a14": "yes & no", "b12L": "NP"}),
    ],
)
def test_features_of_the_other_candidates(label, words, expected):
    assert expected.items() <= features_of(label, words).items()


def test_neighbour_features_of_ben_bernanke_and_greenspan():
    described = [features_of("NP", words) for words in ("Ben Bernanke", "Greenspan 's")]
    arguments = [[features[name] for name in NEEDED] for features in described]
    assert neighbour_features(["n1", "n2"], arguments, []) == (
        "n1=NP-Greenspan-NP↑NP↓NN-left",
        "n2=NP-left",
    )
    assert neighbour_features(["n1", "n2"], arguments, ["A0"]) == (
        "n1=NP-Bernanke-NP↑S↓VP↓VP↓PP↓NP↓NN-left-A0",
        "n2=NP-left-A0",
    )


def test_the_neighbour_window_is_seven_wide():
    arguments = [[f"X{at}", "w", "p", "left"] for at in range(9)]
    assert list(neighbour_features(["n2"], arguments, ["A0", "A1", "A2", "A3"])) == [
        *(f"n2=X{at}-left-A{at}" for at in (1, 2, 3)),
        *(f"n2=X{at}-left" for at in (5, 6, 7)),
    ]


# Candidates


def candidate_names(tree, *arguments):
    return [name_of(tree, node) for node in candidates_for(tree, *arguments).node]


def test_candidates_are_the_nodes_that_do_not_overlap_a_verb():
    apart = [n for n in range(len(PAUL.labels)) if not PAUL.starts[n] <= 1 < PAUL.ends[n]]
    assert candidate_names(PAUL, "delivers") == [name_of(PAUL, node) for node in apart]


def test_a_noun_is_its_own_candidate():
    assert "NN replacement" in candidate_names(BERNANKE, "replacement", "noun")


def test_xue_palmer_keeps_sisters_and_children_of_pps_but_not_conjuncts():
    tree = Tree(
        "(S (S (NP (NNS Prices)) (VP (VBD fell))) (CC and) (S (NP (NNS traders)) (VP (VBD were)"
        " (VP (VBN warned) (PP (IN of) (NP (JJ heavy) (NNS losses)))))))"
    )
    assert candidate_names(tree, "warned", "verb", "xue-palmer") == [
        "CC and",
        "NP traders",
        "VBD were",
        "PP of heavy losses",
        "IN of",
        "NP heavy losses",
    ]


# Between arguments and nodes


def gold_of(*arguments):
    return [{"role": role, "spans": list(spans)} for role, *spans in arguments]


def learnt(tree, word, gold):
    """The nodes that training labels, and the arguments that they give back."""
    labelling = gold_labelling(predicate_at(tree, tree.words.index(word), gold=gold))
    arguments = joined((role, tree.starts[n], tree.ends[n], 1.0) for n, role in labelling.items())
    return (
        {name_of(tree, node): role for node, role in labelling.items()},
        [{"role": each["role"], "spans": each["spans"]} for each in arguments],
    )


def test_a_reference_is_an_argument_of_its_own():
    tree = Tree("(NP (NP (DT the) (NN dog)) (SBAR (WHNP (WDT that)) (S (VP (VBD barked)))))")
    gold = gold_of(("A0", [0, 2]), ("R-A0", [2, 3]))
    assert learnt(tree, "barked", gold) == ({"NP the dog": "A0", "WHNP that": "R-A0"}, gold)


def test_a_continuation_rejoins_its_argument():
    tree = Tree("(S (NP (NNS Prices)) (PRN (NP (PRP she)) (VP (VBD said))) (VP (VBD fell)))")
    gold = gold_of(("A1", [0, 1], [3, 4]), ("A0", [1, 2]))
    nodes = {"NP Prices": "A1", "NP she": "A0", "VP fell": "C-A1"}
    assert learnt(tree, "said", gold) == (nodes, gold)


def test_a_run_of_words_in_a_flat_phrase_is_one_argument():
    tree = Tree("(NP (DT the) (NN waste) (NN disposal) (NNS violations))")
    gold = gold_of(("A1", [1, 3]))
    assert learnt(tree, "violations", gold) == ({"NN waste": "A1", "NN disposal": "C-A1"}, gold)


def test_a_continuation_of_nothing_starts_an_argument():
    assert joined([("C-A1", 2, 4, 0.5)]) == [{"role": "A1", "spans": [[2, 4]], "probability": 0.5}]


@pytest.mark.parametrize(
    ("arguments", "kept"),
    [
        ([("A2", [4, 8]), ("A1", [5, 7])], {"NP Greenspan 's": "A1"}),
        ([("A3", [1, 2]), ("A0", [0, 2])], {"NP Ben Bernanke": "A0"}),
        ([("A0", [1, 4]), ("Support", [3, 4])], {"VBN nominated": "Support"}),
        ([("A2", [7, 8])], {"NN replacement": "A2"}),
    ],
    ids=["over the predicate", "inside another", "matching no node", "the predicate itself"],
)
def test_which_arguments_training_keeps(arguments, kept):
    assert learnt(BERNANKE, "replacement", gold_of(*arguments))[0] == kept
