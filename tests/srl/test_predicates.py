"""Finding predicates, lemmas and senses, and labelling from Python."""
# ruff: noqa: F811  (fixtures are imported)

import nltk
import pytest

from srltk.api.labeller import Labeller
from srltk.runtime.errors import InputError
from srltk.srl.lexicon import Lexicon
from srltk.srl.model import Model
from srltk.srl.predicates.finding import Finder
from srltk.srl.predicates.senses import train_senses
from srltk.srl.records.annotated import named_predicates
from srltk.srl.stages import find_predicates
from srltk.srl.training import Corpus
from support.commands import SAMPLE, TEST, lines, model, predicates, records, srltk  # noqa: F401

PAUL = "(S (NP (NNP Paul)) (VP (VBZ delivers) (NP (DT a) (NN talk))))"
TEA = "(S (NP (NN Tea)) (VP (VBZ is) (ADJP (JJ hot))))"


def found(finder, *trees):
    listed = [{"tree": tree} for tree in trees]
    find_predicates(Model([], finder=finder), listed)
    return [[(p["token"], p["lemma"], p["kind"]) for p in r["predicates"]] for r in listed]


def train_finder(sources):
    return Corpus.of(sources, Lexicon()).finder()


def of_kind(kind, part=slice(None)):
    return [
        record | {"predicates": [p for p in record["predicates"] if p["kind"] == kind]}
        for record in records("".join(SAMPLE[part]))
    ]


@pytest.mark.parametrize(
    ("tree", "lemmas"),
    [
        (TEA, []),
        ("(S (NP (PRP I)) (VP (VBP have) (NP (NNS hats))))", ["have"]),
        ("(S (NP (PRP It)) (VP (AUX has) (RB not) (VP (AUX been) (VP (VBN sold)))))", ["sell"]),
        ("(SQ (VBD Did) (NP (PRP he)) (VP (VB do) (NP (PRP it))))", ["do"]),
        ("(S (NP (PRP He)) (VP (MD may) (VP (VB get) (VP (VBN hired)))))", ["hire"]),
        ("(S (NP (PRP It)) (VP (VBZ ’s) (ADJP (JJ hot))))", []),
        ("(VP (VBD came) (CC and) (VP (VBD went)))", ["come", "go"]),
        ("(VB Go)", ["go"]),
        ("(())", []),
    ],
)
def test_the_rule(tree, lemmas):
    assert [p["lemma"] for p in predicates(srltk("find-predicates", stdin=tree))] == lemmas


def test_named_predicates_are_kept_and_completed(model):
    given = [
        {"tree": TEA, "predicates": [{"token": 1}]},
        {"tree": PAUL, "predicates": [{"token": 3, "lemma": "speech"}]},
        {"tree": PAUL, "predicates": []},
    ]
    for command in (["find-predicates"], ["label", "-m", model]):
        named = predicates(srltk(*command, stdin=lines(given)))
        assert [(p["lemma"], p["kind"]) for p in named] == [("be", "verb"), ("speech", "noun")]


def test_the_model_finds_what_its_corpus_annotates(model):
    bare = srltk("convert", "--to", "brackets", stdin=TEST)
    answers, gold = (
        {(at, p["token"], p["lemma"]) for at, r in enumerate(records(t)) for p in r["predicates"]}
        for t in (srltk("label", "-m", model, stdin=bare), TEST)
    )
    assert 2 * len(answers & gold) / (len(answers) + len(gold)) > 0.88


def test_an_unseen_verb_is_found_and_labelled(model):
    text = srltk("label", "-m", model, stdin=PAUL.replace("delivers", "transmogrifies"))
    verb = predicates(text)[0]
    assert (verb["lemma"], verb["roleset"]) == ("transmogrify", "transmogrify.01")
    assert [a["text"] for a in verb["arguments"]] == ["Paul", "a talk"]


def test_only_kinds_that_were_annotated_are_found():
    trees = [record["tree"] for record in records(TEST)]
    for kind in ("verb", "noun"):
        answers = found(train_finder([of_kind(kind)]), *trees)
        assert {kind for sentence in answers for *_, kind in sentence} == {kind}


def test_corpora_of_different_kinds_teach_each_other_nothing(tmp_path):
    verbs, nouns, other_nouns = of_kind("verb"), of_kind("noun"), of_kind("noun", slice(200, None))
    alone = train_finder([verbs]).weights | train_finder([nouns]).weights
    assert train_finder([verbs, nouns]).weights == train_finder([verbs + nouns]).weights == alone
    (tmp_path / "verbs").write_text(lines(of_kind("verb", slice(60))))
    (tmp_path / "nouns").write_text(lines(other_nouns))
    srltk("train", "-j1", tmp_path / "verbs", tmp_path / "nouns", "-o", tmp_path)
    apart = Labeller.load(tmp_path).model.finder
    assert apart.weights["noun"] == train_finder([other_nouns]).weights["noun"]


def test_known_lemmas_break_ties_and_the_corpus_spells_them():
    for lemma in ("leaf", "leave"):
        record = {"tree": "(NP (NNS leaves))", "predicates": [{"token": 0}]}
        find_predicates(Model([], finder=Finder(framed=[f"noun {lemma}"])), [record])
        assert record["predicates"][0]["lemma"] == lemma
    ruin = {"tree": "(NP (NN destruction))", "predicates": [{"token": 0, "lemma": "destroy"}]}
    assert found(train_finder([[ruin]]), "(NP (NNS destructions))") == [[(0, "destroy", "noun")]]


def test_senses_follow_the_context_and_need_a_corpus_that_has_them():
    def use(rest, **gold):
        predicate = {"token": 0, "lemma": "give", "kind": "verb", **gold}
        return {"tree": f"(VP (VB give) {rest})", "predicates": [predicate]}

    up, thing = "(PRT (RP up))", "(NP (NN tea))"

    def apply(training, records):
        senses = train_senses(named_predicates(training), Lexicon())
        find_predicates(Model([], senses=senses), records)

    unseen = [use("(NP (NN help))", gold_roleset="give_up.07"), use(up), use(up)]
    apply([use(up, gold_roleset="give_up.07"), use(thing, gold_roleset="give.01")], unseen[:2])
    apply([use(up)], unseen[2:])
    assert [r["predicates"][0].get("roleset") for r in unseen] == ["give.01", "give_up.07", None]


def test_python_gives_the_answers_of_the_command_and_leaves_its_input_alone(model):
    labeller, given = Labeller.load(model), records(TEST)
    assert labeller.label(given) == records(srltk("label", "-m", model, stdin=TEST))
    assert given == records(TEST)
    tree = nltk.Tree.fromstring(f"(ROOT {PAUL})")
    first, second = labeller.label([PAUL, tree])
    assert [first] == [second] == labeller.label(tree)
    assert tree == nltk.Tree.fromstring(f"(ROOT {PAUL})")


def test_python_takes_predicates_and_odd_words(model):
    labeller = Labeller.load(model)
    answers = labeller.label([TEA, PAUL, PAUL], [[1], [], None])
    assert [[p["token"] for p in r["predicates"]][:1] for r in answers] == [[1], [], [1]]
    tree = nltk.Tree.fromstring(PAUL)
    tree[0, 0, 0] = "Paul (Jr)"
    [record] = labeller.label(tree, predicates=[{"token": 1, "lemma": "give"}])
    assert record["predicates"][0]["arguments"][0]["text"] == "Paul (Jr)"
    with pytest.raises(InputError, match=r'sentence 1: .*"token" is 9'):
        labeller.label([TEA, PAUL], [None, [9]])
    with pytest.raises(InputError, match="for each of the 2 sentences"):
        labeller.label([TEA, PAUL], [1, 1])
