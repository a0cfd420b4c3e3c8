"""Answers that a reader would call plainly wrong, and what people see of an answer."""
# ruff: noqa: F811  (fixtures are imported)

import json

import pytest

from srltk.formats.roles import is_core
from srltk.srl.lexicon import Lexicon
from support.commands import TEST, TRAIN, lines, model, pipe, predicates, records, srltk  # noqa: F401

FRAMES = """<frameset>
<roleset id="hand.01" name="pass over"><alias pos="v">hand</alias>
  <role n="0" f="PAG" descr="giver"/><role n="1" f="PPT" descr="thing given"/></roleset>
<roleset id="hand_in.02" name="submit"><alias pos="v">hand_in</alias>
  <role n="0" f="PAG" descr="submitter"/><role n="1" f="PPT" descr="work"/></roleset>
<roleset id="fond.01" name="liking"><alias pos="j">fond</alias><role n="0" f="PAG"/></roleset>
</frameset>"""
HANDED = "(S (NP (NNP Ann)) (VP (VBD handed) {} (NP (NN yesterday))))"
ESSAY, IN = "(NP (DT the) (NN essay))", "(PRT (RP in))"


@pytest.fixture(scope="module")
def frames(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames")
    (folder / "hand.xml").write_text(FRAMES)
    return folder


@pytest.fixture(scope="module")
def framed(frames, tmp_path_factory):
    folder = tmp_path_factory.mktemp("framed")
    srltk("train", "-j1", "--lexicon", frames, "-o", folder, stdin=TRAIN)
    return folder


def test_no_core_role_comes_twice(model):
    double = "(S (NP (PRP She)) (VP (VBD sold) (NP (DT the) (NN hat)) (NP (DT the) (NN cap))))"
    scored = pipe(double, *(f"{s} -m {model}" for s in ("find-predicates", "extract-ast")))
    scored = pipe(
        scored, *(f"{s} -m {model}" for s in ("mark-boundary", "extract-features", "classify"))
    )

    def repeats(text):
        lists = [each["nodes"] for each in predicates(text)[0]["nbest"]]
        cores = [[role for _, role in nodes if is_core(role)] for nodes in lists]
        return any(len(roles) > len(set(roles)) for roles in cores)

    assert repeats(pipe(scored, "nbest-viterbi"))
    assert not repeats(pipe(scored, "nbest-viterbi --consistent"))
    assert not repeats(pipe(double, f"label --keep-nbest -m {model}"))


@pytest.mark.parametrize(
    ("phrases", "spans", "shown"),
    [
        (f"{IN} {ESSAY}", [[1, 3]], "[V handed in] [A1 the essay]"),
        (f"{ESSAY} {IN}", [[1, 2], [4, 5]], "[V handed] [A1 the essay] [C-V in]"),
    ],
)
def test_a_particle_joins_its_verb(framed, phrases, spans, shown):
    tree = HANDED.format(phrases)
    verb = predicates(pipe(tree, f"label -m {framed}"))[0]
    assert (verb["lemma"], verb["roleset"], verb["spans"]) == ("hand_in", "hand_in.02", spans)
    assert [a["meaning"] for a in verb["arguments"]] == ["submitter", "work", "time"]
    assert shown in pipe(tree, f"label -m {framed} --to readable")
    assert predicates(pipe(tree, "find-predicates", f"label -m {framed}"))[0] == verb


def test_meanings_come_from_the_frames(framed, model):
    verb = predicates(pipe(HANDED.format(ESSAY), f"label -m {framed}"))[0]
    assert verb["sense"] == "pass over"
    assert [a["meaning"] for a in verb["arguments"]] == ["giver", "thing given", "time"]
    assert 0 < verb["confidence"] <= 1
    assert "meaning" not in pipe(HANDED.format(ESSAY), f"label -m {model}")


@pytest.mark.parametrize(
    ("described", "meaning"),
    [
        ("Logical subject, patient, thing falling", "thing falling"),
        ("attribute of arg1 (not a VP node)", "attribute of A1"),
        ("(cause of) fear", "(cause of) fear"),
        ("agent", "agent"),
        ("", "thing affected"),
    ],
)
def test_a_meaning_is_brief(described, meaning):
    assert Lexicon(rolesets={"verb a.01": {}}).meaning({"A1": described}, "R-A1") == meaning


def test_a_light_verb_is_shown_only_with_its_noun():
    verb = {"token": 0, "arguments": [{"role": "AM-PRR", "spans": [[1, 2]]}]}
    noun = {"token": 1, "arguments": [{"role": "AM-LVB", "spans": [[0, 1]]}]}
    record = {"tree": "(VP (VB Take) (NN care))", "predicates": [verb, noun]}
    assert pipe(lines([record]), "convert --to readable") == "[AM-LVB Take] [V care]\n"


@pytest.mark.parametrize("own", ["mine", 3, None, [[0, 4]], [[0, 1]] * 5, {"a": 1}])
def test_a_users_own_fields_are_not_taken_for_ours(model, own):
    plain = {"tree": HANDED.format(ESSAY), "predicates": [{"token": 1}]}
    mine = dict.fromkeys(["spans", "sense", "auxiliary", "start"], own)
    given = plain | dict.fromkeys(["text", "start", "offsets", "dependencies"], own)
    given["predicates"] = [{"token": 1, "confidence": own, "roleset": own, **mine}]
    assert records(pipe(lines([given]), "convert")) == [given]
    answers = [pipe(lines([each]), f"label -m {model}") for each in (given, plain)]
    assert mine.items() <= predicates(answers[0])[0].items()
    for command in ("convert --to readable", "convert --to props", "convert --to bio", "show"):
        assert pipe(answers[0], command) == pipe(answers[1], command)


def test_an_adjective_finds_its_frame(frames):
    record = {"tree": "(ADJP (RB so) (JJ fond))", "predicates": [{"token": 1}]}
    text = pipe(lines([record]), "extract-ast", f"extract-features --set frame --lexicon {frames}")
    assert predicates(text)[0]["candidates"][0]["features"] == "frame=A0"


@pytest.mark.parametrize(
    ("tree", "lemmas"),
    [
        ("(S (NP (DT The) (NN mill)) (VP (VBZ has) (NP (CD two) (NNS wheels))))", ["have"]),
        ("(S (VP (VB Do) (NP (PRP$ your) (NNS sums))))", ["do"]),
        ("(S (VP (NN Paint) (NP (DT the) (NN gate))))", ["paint"]),
        ("(S (NP (PRP It)) (VP (VBZ setup.py) (NP (NN x))))", []),
        ("(S (NP (PRP It)) (VP (VBZ read_file) (NP (NN x))))", []),
    ],
)
def test_main_verbs_and_commands_are_found_and_code_is_not(model, tree, lemmas):
    found = predicates(pipe(tree, f"label -m {model}"))
    assert [p["lemma"] for p in found if p["kind"] == "verb"] == lemmas


def test_every_route_gives_one_lemma(model):
    text = lines([{"tree": "(S (NP (PRP They)) (VP (VBP ’ve)))", "predicates": [{"token": 1}]}])
    for command in ("find-predicates", "extract-ast", f"label -m {model}"):
        assert predicates(pipe(text, command))[0]["lemma"] == "have"


def test_curly_quotes_change_only_what_is_printed(model):
    tree = (
        "(S (`` {}) (NP (PRP She)) (VP (VBZ {}s) (RB n{}t) (VP (VBN sold) (NP (PRP it)))) ('' {}))"
    )
    curly, straight = (
        predicates(pipe(tree.format(*marks), f"label -m {model}"))
        for marks in ("“’’”", ["``", "'", "'", "''"])
    )
    assert "n’t" in [argument["text"] for argument in curly[-1]["arguments"]]
    assert json.dumps(curly, ensure_ascii=False).replace("’", "'") == json.dumps(straight)


def test_arguments_are_found_in_a_records_text(model):
    tree = """(S (NP (NP (NNP Ida) (POS 's)) (NN son)) (VP (VBD sold) (NP (NP (NN tea))
        (PRN (-LRB- -LRB-) (`` ``) (JJ red) ('' '') (-RRB- -RRB-)))))"""
    text = 'Ida’s  son sold tea ("red")'
    given = {"tree": tree, "text": text, "start": 10, "predicates": [{"token": 3}]}
    [verb] = predicates(pipe(lines([given]), f"label -m {model}"))
    assert verb["characters"] == [[21, 25]]
    found = [(each["text"], each["characters"]) for each in verb["arguments"]]
    assert found == [("Ida’s  son", [[10, 20]]), ('tea ("red")', [[26, 37]])]
    assert "[A1 tea ( `` red '' )]" in pipe(tree, f"label -m {model} --to readable")


def test_bio_tags_are_allennlps(model):
    [sentence] = records(pipe(HANDED.format(ESSAY), f"label -m {model} --to bio"))
    assert sentence["words"] == ["Ann", "handed", "the", "essay", "yesterday"]
    assert sentence["verbs"][0] == {
        "verb": "handed",
        "description": "[ARG0: Ann] [V: handed] [ARG1: the essay] [ARGM-TMP: yesterday]",
        "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "B-ARGM-TMP"],
    }


def test_auxiliaries_and_bare_predicates_do_not_clutter_readable(model):
    tree = "(S (NP (PRP She)) (VP (VBZ has) (VP (VBN left))))"
    text = lines([{"tree": tree, "predicates": [{"token": 1}, {"token": 2}]}])
    assert pipe(text, f"label -m {model} --to readable") == "[A0 She] has [V left]\n"


def test_explain_starts_with_a_predicate_that_is_worth_reading(model):
    tree = "(S (NP (PRP She)) (VP (VBZ has) (VP (VBN left))))"
    text = lines([{"tree": tree, "predicates": [{"token": 1}, {"token": 2}]}])
    assert pipe(text, f"explain -m {model} -").startswith("[A0 She] has [V left]\n")


def test_the_least_confident_sentences_come_first(model):
    labelled = pipe(TEST, f"label -m {model}")

    def doubt(record):
        return sum(1 - each["confidence"] for each in record["predicates"] if each["arguments"])

    chosen = records(pipe(labelled, "convert --least-confident 5"))
    assert list(map(doubt, chosen)) == sorted(map(doubt, records(labelled)), reverse=True)[:5]
