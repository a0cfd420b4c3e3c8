"""The papers' worked examples, and their algorithms against slow, obvious versions."""

import random
from itertools import combinations, product
from math import inf, log

import pytest

from srltk.srl.arguments import arguments_of, gold_labelling
from srltk.srl.candidates import add_candidates
from srltk.srl.features.extraction import SEPARATOR, add_features
from srltk.srl.features.sets import feature_names
from srltk.srl.inputs import feature_pairs
from srltk.srl.lexicon import Lexicon, build_lexicon
from srltk.srl.nbest import best_labellings
from srltk.srl.neighbours import NEEDED, neighbour_pairs
from srltk.srl.recipes import Decoding
from srltk.srl.structures import PROPOSITION_STRUCTURES, candidate_structures
from srltk.syntax.tree import Tree


def node_of(tree, label, words):
    """The highest node with this label over these words."""
    return next(
        node
        for node, (start, end) in enumerate(zip(tree.starts, tree.ends, strict=True))
        if tree.labels[node] == label and tree.words[start:end] == words.split()
    )


def name_of(tree, node):
    return " ".join([tree.labels[node], *tree.words[tree.starts[node] : tree.ends[node]]])


def with_candidates(tree, word, kind="verb", pruning="none"):
    predicate = {"token": tree.words.index(word), "lemma": word, "kind": kind}
    return add_candidates([{"tree": tree.text, "predicates": [predicate]}], pruning)


# Moschitti, Pighin and Basili, Figures 1 and 2

PAUL = Tree(
    "(S (NP (NNP Paul)) (VP (VBZ delivers) (NP (DT a) (NN talk))"
    " (PP (IN in) (NP (JJ formal) (NN style)))))"
)
DELIVERS = {"token": 1, "lemma": "deliver"}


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
    assert list(candidate_structures(PAUL, 1, [node_of(PAUL, "NP", words)], name)) == [expected]


def test_only_the_mark_tells_a_node_from_its_only_child():
    nodes = [node_of(PAUL, "NP", "Paul"), node_of(PAUL, "NNP", "Paul")]
    assert len(set(candidate_structures(PAUL, 1, nodes, "AST1"))) == 1
    assert len(set(candidate_structures(PAUL, 1, nodes, "AST1m"))) == 2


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
    assert PROPOSITION_STRUCTURES[name](PAUL, DELIVERS, labelling) == PROPOSITIONS[name]


def test_a_spanning_tree_is_rooted_at_the_lowest_common_ancestor():
    build = PROPOSITION_STRUCTURES["ASTn-m"]
    labelling = {node_of(PAUL, "NP", "formal style"): "AM-MNR"}
    assert build(PAUL, DELIVERS, labelling) == (
        "(VP (VBZ delivers) (PP (NP-AM-MNR (JJ formal) (NN style))))"
    )
    assert build(PAUL, DELIVERS, {}) == "(VBZ delivers)"


@pytest.mark.parametrize("count", [0, 6, 7, 9])
def test_no_structure_loses_an_argument_past_the_sixth(count):
    places = range(count)
    tree = Tree(f"(VP (VB go){''.join(f' (RB w{at})' for at in places)})")
    labelling = {tree.tag_nodes[at + 1]: f"R{at}" for at in places}

    def built(name):
        return PROPOSITION_STRUCTURES[name](tree, {"token": 0, "lemma": "go"}, labelling)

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
TEACHER = {
    "tree": "(NP (DT the) (NN teacher))",
    "predicates": [{"token": 1, "gold": [{"role": "A0", "spans": [[1, 2]]}]}],
}
LEXICON = Lexicon(
    morphology={"replacements": "replacement"},
    nomlex={"replacement": ["VERB-NOM"]},
    defrel={"teacher": "A0"},
)


def described(label, words, lexicon=LEXICON):
    """The predicate "replacement" and one of its candidates, with every feature."""
    records = with_candidates(BERNANKE, "replacement", "noun")
    [predicate] = add_features(records, feature_names("nombank"), lexicon)[0]["predicates"]
    node = node_of(BERNANKE, label, words)
    return predicate, next(each for each in predicate["candidates"] if each["node"] == node)


def features_of(label, words, lexicon=LEXICON):
    _, candidate = described(label, words, lexicon)
    return dict(pair.split("=", 1) for pair in candidate["features"].split(SEPARATOR))


def test_every_feature_of_ben_bernanke():
    assert features_of("NP", "Ben Bernanke") == TABLES_2_AND_4


def test_every_feature_of_ben_bernanke_with_nombanks_dictionaries(shared):
    lexicon = build_lexicon([shared / "corpora/nltk_data/corpora/nombank.1.0.zip"], [TEACHER])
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
    predicate, bernanke = described("NP", "Ben Bernanke")
    _, greenspan = described("NP", "Greenspan 's")
    arguments = list(feature_pairs(predicate, [bernanke, greenspan], NEEDED))
    assert neighbour_pairs(["n1", "n2"], arguments, []) == [
        "n1=NP-Greenspan-NP↑NP↓NN-left",
        "n2=NP-left",
    ]
    assert neighbour_pairs(["n1", "n2"], arguments, ["A0"]) == [
        "n1=NP-Bernanke-NP↑S↓VP↓VP↓PP↓NP↓NN-left-A0",
        "n2=NP-left-A0",
    ]


def test_the_neighbour_window_is_seven_wide():
    arguments = [[f"b3=X{at}", "b4=w", "b5=p", "b6=left"] for at in range(9)]
    assert neighbour_pairs(["n2"], arguments, ["A0", "A1", "A2", "A3"]) == [
        *(f"n2=X{at}-left-A{at}" for at in (1, 2, 3)),
        *(f"n2=X{at}-left" for at in (5, 6, 7)),
    ]


# The search


def random_tree(rng, words):
    if words == 1 and rng.random() < 0.7:
        return "(T w)"
    cuts = sorted(rng.sample(range(1, words), min(words - 1, rng.choice([0, 1, 1, 2]))))
    sizes = [end - start for start, end in zip([0, *cuts], [*cuts, words], strict=True)]
    return f"(X {' '.join(random_tree(rng, size) for size in sizes)})"


def random_candidates(rng, tree, most):
    nodes = rng.sample(range(len(tree.labels)), min(most, len(tree.labels)))
    return [
        {
            "node": node,
            "span": [tree.starts[node], tree.ends[node]],
            "boundary": rng.uniform(0.01, 0.99),
            "roles": {"A0": (p := rng.uniform(0.01, 0.99)), "A1": 1 - p},
        }
        for node in sorted(nodes)
    ]


def every_labelling(tree, candidates, square_none):
    """The likeliest way to give each set of spans its roles, best first."""
    best = {}
    for roles in product([None, "A0", "A1"], repeat=len(candidates)):
        pairs = list(zip(candidates, roles, strict=True))
        nodes = [candidate["node"] for candidate, role in pairs if role]
        if any(below in tree.subtree(above) for above, below in combinations(nodes, 2)):
            continue
        score = sum(
            log(
                c["boundary"] * c["roles"][role]
                if role
                else (1 - c["boundary"]) ** (1 + square_none)
            )
            for c, role in pairs
        )
        answer = tuple((*c["span"], role) for c, role in pairs if role)
        labelling = [(c["node"], role) for c, role in pairs if role]
        best[answer] = max(best.get(answer, (-inf,)), (score, labelling))
    return sorted(best.values(), reverse=True)


@pytest.mark.parametrize("square_none", [False, True])
@pytest.mark.parametrize("margin", [None, 1.5])
def test_nbest_is_the_top_of_all_labellings(square_none, margin):
    rng = random.Random(0)
    for _ in range(40):
        tree = Tree(random_tree(rng, rng.randint(1, 6)))
        candidates, n = random_candidates(rng, tree, 7), rng.choice([1, 2, 5, 20, 1000])
        ranked = every_labelling(tree, candidates, square_none)
        expected = [each for each in ranked[:n] if each[0] >= ranked[0][0] - (margin or inf)]
        found = best_labellings(candidates, Decoding(n, square_none, margin), roles=True)
        assert [(score, [choice[:2] for choice in choices]) for score, choices in found] == [
            (pytest.approx(score), labelling) for score, labelling in expected
        ]


def equation_2(tree, p, node):
    """The best log-probability of a subtree, and the arguments that give it."""
    below = [equation_2(tree, p, child) for child in tree.children[node]]
    as_none = log(1 - p[node]) + sum(score for score, _ in below)
    as_argument = log(p[node]) + sum(log(1 - p[other]) for other in tree.subtree(node)[1:])
    return max((as_none, [n for _, nodes in below for n in nodes]), (as_argument, [node]))


def test_the_first_best_is_equation_2():
    rng = random.Random(1)
    for _ in range(200):
        tree = Tree(random_tree(rng, rng.randint(1, 25)))
        candidates = random_candidates(rng, tree, len(tree.labels))
        expected, nodes = equation_2(tree, [c["boundary"] for c in candidates], 0)
        [(score, choices)] = best_labellings(candidates, Decoding(n=1), roles=False)
        assert (score, [choice.node for choice in choices]) == (pytest.approx(expected), nodes)


# Candidates


def candidate_names(tree, *arguments):
    [predicate] = with_candidates(tree, *arguments)[0]["predicates"]
    return [name_of(tree, candidate["node"]) for candidate in predicate["candidates"]]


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
    labelling = gold_labelling(tree, {"token": tree.words.index(word), "gold": gold})
    arguments = arguments_of(tree, tree.words, [(*pair, 1.0) for pair in labelling.items()])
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
    [argument] = arguments_of(PAUL, PAUL.words, [(node_of(PAUL, "NP", "a talk"), "C-A1", 0.5)])
    assert argument == {"role": "A1", "spans": [[2, 4]], "probability": 0.5, "text": "a talk"}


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
