import random
import re

import pytest

from srltk.syntax.labels import PENN_TAGS
from srltk.syntax.tree import Tree
from srltk.text.constituents import tree_of
from srltk.text.dependencies import Dependencies

# Each word is word/tag/label/head, with heads counted from 1, as in CoNLL-U.
CASES = {
    "auxiliaries": (
        "It/PRP/nsubjpass/5 will/MD/aux/5 not/RB/neg/5 be/VB/auxpass/5 given/VBN/ROOT/0 "
        "up/RP/prt/5 ././punct/5",
        "(S (NP It) (VP will not (VP be (VP given (PRT up)))) .)",
    ),
    "reported speech": (
        "Ann/NNP/nsubj/2 said/VBD/ROOT/0 it/PRP/nsubj/4 began/VBD/ccomp/2 to/TO/aux/6 "
        "rain/VB/xcomp/4",
        "(S (NP Ann) (VP said (SBAR (S (NP it) (VP began (S (VP to (VP rain))))))))",
    ),
    "speech before its verb": (
        "It/PRP/nsubj/2 rained/VBD/ccomp/4 ,/,/punct/4 said/VBD/ROOT/0 Ann/NNP/nsubj/4",
        "(SINV (S (NP It) (VP rained)) , (VP said) (NP Ann))",
    ),
    "run-on": (
        "It/PRP/nsubj/2 rained/VBD/ccomp/5 ,/,/punct/5 we/PRP/nsubj/5 took/VBD/ROOT/0 "
        "cabs/NNS/dobj/5",
        "(S (S (NP It) (VP rained)) , (S (NP we) (VP took (NP cabs))))",
    ),
    "relative clause": (
        "towns/NNS/ROOT/0 in/IN/prep/5 which/WDT/pobj/2 we/PRP/nsubj/5 live/VBP/relcl/1",
        "(NP (NP towns) (SBAR (WHPP in (NP which)) (S (NP we) (VP live))))",
    ),
    "question": (
        "What/WP/dobj/4 did/VBD/aux/4 she/PRP/nsubj/4 buy/VB/ROOT/0 ?/./punct/4",
        "(SBARQ (WHNP What) (SQ did (NP she) (VP buy)) ?)",
    ),
    "small clause": (
        "Make/VB/ROOT/0 it/PRP/nsubj/3 easy/JJ/ccomp/1",
        "(S (VP Make (S (NP it) (ADJP easy))))",
    ),
    "shared object": (
        "We/PRP/nsubj/2 buy/VBP/ROOT/0 and/CC/cc/2 sell/VBP/conj/2 cars/NNS/dobj/4",
        "(S (NP We) (VP (VP buy) and (VP sell) (NP cars)))",
    ),
    "conjunct of the auxiliary": (
        "We/PRP/nsubj/3 have/VBP/aux/3 won/VBN/ROOT/0 and/CC/cc/3 feel/VBP/conj/3 good/JJ/acomp/5",
        "(S (NP We) (VP (VP have (VP won)) and (VP feel (ADJP good))))",
    ),
    "list": (
        "hot/JJ/amod/2 tea/NN/ROOT/0 ,/,/punct/2 milk/NN/conj/2 or/CC/cc/4 red/JJ/amod/7 "
        "wine/NN/conj/4",
        "(NP (NP hot tea) , (NP milk) or (NP red wine))",
    ),
    "apposition": (
        "Ann/NNP/nsubj/6 ,/,/punct/1 our/PRP$/poss/4 cook/NN/appos/1 ,/,/punct/6 left/VBD/ROOT/0",
        "(S (NP (NP Ann) , (NP our cook) ,) (VP left))",
    ),
    "participle": (
        "a/DT/det/4 failed/VBN/amod/4 takeover/NN/compound/4 bid/NN/ROOT/0",
        "(NP a failed (NML takeover bid))",
    ),
    "crossing arcs": (
        "Men/NNS/nsubj/2 came/VBD/ROOT/0 who/WP/nsubj/4 sang/VBD/relcl/1",
        "(S (NP Men) (VP came (SBAR (WHNP who) (S (VP sang)))))",
    ),
    "command": (
        "Slice/NNP/ROOT/0 the/DT/det/3 onions/NNS/appos/1",
        "(S (VP Slice (NP the onions)))",
    ),
    "file name": ("setup.py/VB/ROOT/0", "(NP setup.py)"),
    "marks only": ("?/./ROOT/0 !/./punct/1", "(X ? !)"),
}


def dependencies(text):
    words, tags, labels, heads = zip(*(word.split("/") for word in text.split()), strict=True)
    return Dependencies([*words], [*tags], [int(head) - 1 for head in heads], [*labels])


@pytest.mark.parametrize("name", CASES)
def test_phrases_are_the_treebanks(name):
    parse, expected = CASES[name]
    assert re.sub(r"\(\S+ ([^()]+)\)", r"\1", tree_of(dependencies(parse))) == expected


def test_any_parse_gives_a_clean_tree_of_its_words():
    rng = random.Random(0)
    parses = [dependencies(parse) for parse, _ in CASES.values()]
    labels = sorted({label for parse in parses for label in parse.labels})
    labels += ["mark", "parataxis", "advcl", "dep", "oprd", "acl", "case", "advmod", "nummod"]
    tags = sorted(PENN_TAGS) + ["VB", "NN", "CC", ",", "``", "''", "-LRB-", "-RRB-"] * 6
    for _ in range(3000):
        length = rng.randint(1, 10)
        order, heads = rng.sample(range(length), length), [-1] * length
        for at, word in enumerate(order):
            heads[word] = rng.choice([-1, *order[:at] * 5])
        words = rng.choices(["a", "that", "so", "of", "just", ",", "--", "?"], k=length)
        parse = Dependencies(
            words, rng.choices(tags, k=length), heads, rng.choices(labels, k=length)
        )
        text = tree_of(parse)
        assert (Tree(text).words, Tree(text).cleaned().text) == (words, text), parse


def test_the_parts_of_a_given_word_are_joined():
    parts = dependencies("well/RB/advmod/3 -/HYPH/punct/3 known/VBN/amod/4 men/NNS/ROOT/0")
    joined = parts.joined([0, 0, 0, 1], ["well-known", "men"])
    assert joined == dependencies("well-known/JJ/amod/2 men/NNS/ROOT/0")
