"""Bad sentences, our own bugs, and options that would do nothing."""
# ruff: noqa: F811  (fixtures are imported)

import pytest

from srltk.runtime.errors import InputError
from srltk.srl.records.jobs import Job
from support.commands import TEST, TRAIN, lines, model, pipe, predicates, records, srltk  # noqa: F401

PAUL = "(S (NP (NNP Paul)) (VP (VBZ delivers) (NP (DT a) (NN talk))))"
WIDE = f"(S (VBZ runs){' (NN x)' * 501})"
STAGES = "extract-ast", "mark-boundary", "extract-features", "classify", "nbest-viterbi", "rerank"


def test_a_bad_tree_keeps_its_place_and_is_counted(model, run):
    text = f"{PAUL}\n{WIDE}\n(S (NP the old man) (VP runs))\n{PAUL}\n"
    assert "stdin:3: " in run("srltk", "label", "-m", model, stdin=text, status=1).stderr
    result = run("srltk", "label", "-m", model, "--skip-bad", stdin=text)
    first, wide, broken, last = records(result.stdout)
    assert "2 of 4 sentences were not labelled; the first is stdin:2: " in result.stderr
    assert first["predicates"] == last["predicates"] != []
    assert wide["tree"] == WIDE
    assert "502 children" in wide["skipped_because"]
    assert (broken["id"], broken["input"]) == ("stdin:2", "(S (NP the old man) (VP runs))")


def test_a_skipped_record_goes_through_a_pipe_and_counts_as_missed(model):
    gold = [{"role": "A0", "spans": [[1, 2]]}]
    wide = {"id": "w:0", "tree": WIDE, "predicates": [{"token": 0, "gold": gold}]}
    text = lines([wide, {"id": "x:0", "tree": PAUL, "predicates": [{"token": 9}]}]) + TEST
    first, *rest = (f"{stage} -m {model}" for stage in STAGES)
    piped = pipe(text, f"{first} --skip-bad", *rest)
    labelled = pipe(text, f"label --skip-bad -m {model}")
    assert [r["id"] for r in records(piped)] == [r["id"] for r in records(text)]
    assert pipe(piped, "convert --to props") == pipe(labelled, "convert --to props")
    assert "A0" not in pipe(lines(records(piped)[:1]), "convert --to props")


@pytest.mark.parametrize(
    ("text", "command", "cause"),
    [(TEST[:-9], "extract-ast", "cut off"), (TEST, "nbest-viterbi", "extract-ast")],
    ids=["a stage died", "a stage is missing"],
)
def test_a_fault_of_the_pipe_is_not_skipped(text, command, cause):
    with pytest.raises(InputError, match=cause):
        pipe(text, f"{command} --skip-bad")


def test_our_own_bug_is_not_blamed_on_the_input():
    with pytest.raises(TypeError):
        Job(lambda _: None + 1, skip_bad=True).run([("in:1", '{"tree":"(NN x)"}')])


def test_a_field_too_deep_to_write_is_refused_with_its_line(model):
    with pytest.raises(InputError, match=r"stdin:1: .*nested"):
        pipe(f'{{"tree":"(NN x)","mine":{"[" * 300}{"]" * 300}}}\n', f"label -m {model}")


def test_tags_of_another_kind_are_reported_once(model, run):
    universal = "(S (NP (PROPN Paul)) (VP (VERB runs)))\n"
    report = run("srltk", "label", "-m", model, stdin=PAUL + "\n" + universal * 2).stderr
    assert "2 of 3 sentences have tags that are not the Penn" in report
    assert report.endswith("the first is stdin:2\n")


def test_a_training_file_without_annotation_is_named(tmp_path):
    (tmp_path / "good").write_text(TRAIN)
    skipped = records(TRAIN)[0] | {"skipped_because": "too long"}
    (tmp_path / "bare").write_text(lines([{"tree": PAUL}, skipped]))
    with pytest.raises(InputError, match="bare: nothing to learn from"):
        srltk("train", tmp_path / "good", tmp_path / "bare", "-o", tmp_path / "model")


def test_roles_have_one_spelling_in_records():
    respelt = TEST.replace('"A0"', '"ARG0"').replace('"AM-TMP"', '"argm-tmp"')
    assert predicates(pipe(respelt, "convert")) == predicates(TEST)


@pytest.mark.parametrize(
    "command",
    [
        "label -m m --to props --keep-nbest",
        "label -m m --parser x",
        "label -m m --from text --skip-bad",
        "nbest-viterbi --structure PAS",
        "nbest-viterbi --margin nan",
        "nbest-viterbi -m m -n 3",
        "extract-ast --task role",
        "extract-ast -m m --prune near",
        "train-svm --task rerank -o m --cost-ratio 9",
        "train-svm --task rerank -o m --folds 7",
        "classify --scores s --skip-bad",
        "setup --encoding utf-16",
    ],
)
def test_an_option_that_would_do_nothing_is_refused(run, command):
    option = next(word for word in reversed(command.split()) if word.startswith("-"))
    assert option in run("srltk", *command.split(), status=2).stderr.splitlines()[-1]
