"""Trees and records as people really have them."""
# ruff: noqa: F811  (fixtures are imported)

import copy
import gzip
import random
import re

import pytest

from srltk.formats.records import words_of
from srltk.runtime.errors import InputError
from support.commands import TEST, lines, model, pipe, predicates, records, srltk  # noqa: F401

RECORDS = "".join(TEST.splitlines(keepends=True)[:4]).replace("night", "nuit_é")
TREES = "".join(f"{record['tree']}\n" for record in records(RECORDS))
PAUL = "(S (NP (NNP Paul)) (VP (VBZ delivers) (NP (DT a) (NN talk))))"
SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n"),
    "no final newline": str.rstrip,
    "blanks around": lambda text: text.replace("\n", " \t\n  "),
    "gzip": lambda text: gzip.compress(text.encode()),
}
PARSERS = {
    "ROOT": lambda tree: f"(ROOT {tree})",
    "TOP": lambda tree: f"(TOP {tree})",
    "S1 and AUX": lambda tree: f"(S1 {tree.replace('(VBD was', '(AUX was')})",
    "treebank": lambda tree: f"( {tree.replace('(S (NP', '(S (NP (-NONE- *)) (NP-SBJ-1')} )",
    "pretty": lambda tree: tree.replace(" (", "\n    ("),
    "tabs": lambda tree: tree.replace(" ", "\t"),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_files_as_they_are_saved(model, how):
    label = f"label -m {model}"
    for text, command in ((TREES, label), (RECORDS, label), (RECORDS, "extract-ast")):
        assert pipe(SAVED_AS[how](text), command) == pipe(text, command)


@pytest.mark.parametrize("parser", PARSERS)
def test_every_parsers_trees_read_alike(model, parser):
    text = "\n".join(map(PARSERS[parser], TREES.splitlines()))
    assert pipe(text, f"label -m {model}") == pipe(TREES, f"label -m {model}")


def test_label_reads_trees_wherever_convert_does(model, tmp_path):
    (tmp_path / "bare.mrg").write_text(TREES, encoding="utf-8")
    (tmp_path / "named.parse").write_text(f"doc7\t3\t{PAUL}\n")
    label = f"label -m {model}"
    labelled = pipe("", f"{label} {tmp_path}")
    assert labelled == pipe("", f"convert --from brackets {tmp_path}", label)
    assert [record["id"] for record in records(labelled)[-2:]] == ["bare:3", "doc7:3"]


def test_another_encoding_needs_the_option():
    for encoding in ("latin-1", "utf-16"):
        saved = TREES.encode(encoding)
        with pytest.raises(InputError, match=r"stdin:1: .*--encoding"):
            pipe(saved, "find-predicates")
        read = pipe(saved, f"find-predicates --encoding {encoding}")
        assert read == pipe(TREES, "find-predicates")


@pytest.mark.parametrize("failure", ["(())", "SENTENCE_SKIPPED_OR_UNPARSABLE"])
def test_fragments_and_failed_parses_keep_their_places(model, failure):
    text = f"{PAUL}\n(FRAG (NP (JJ Nice) (NN hat)))\n{failure}\n{PAUL}\n"
    labelled = records(pipe(text, f"label -m {model}"))
    assert [record["id"] for record in labelled] == [f"stdin:{at}" for at in range(4)]
    assert labelled[2]["predicates"] == []
    assert labelled[0]["predicates"] == labelled[3]["predicates"] != []
    assert pipe(failure, f"label -m {model} --to readable") == "\n"


@pytest.mark.parametrize(
    "word", ["Zoë", "東京", "(x)", "|BT|", "|ET|", "#", "*", "New York", "a\u00a0b", "a=%s", "\\"]
)
def test_odd_words_survive(model, word, tmp_path):
    escaped = word.replace("(", "-LRB-").replace(")", "-RRB-")
    given = {"tree": PAUL.replace("Paul", escaped), "words": [word, "delivers", "a", "talk"]}
    text = lines([given | {"predicates": [{"token": 1}]}])
    assert predicates(pipe(text, f"label -m {model}"))[0]["arguments"][0]["text"] == word
    assert pipe(text, f"label -m {model} --to readable").startswith(f"[A0 {word}] [V delivers]")
    for name in ("conll2005", "conll2012"):
        [back] = records(pipe(text, f"label -m {model} --to {name}", f"convert --from {name}"))
        assert words_of(back)[0] in (word, escaped)
    examples = pipe(text, "extract-ast", "extract-features --to tk")
    pipe(examples + examples.replace("0 |BT|", "1 |BT|"), f"train-svm -j1 -o {tmp_path}/m")
    assert len(pipe(examples, f"classify -m {tmp_path}/m").split()) == examples.count("\n")


@pytest.mark.parametrize(
    ("text", "command", "advice"),
    [
        ("Paul delivers a talk.", "find-predicates", "srltk parse"),
        ("Paul NNP (S(NP*) -", "find-predicates", "srltk convert"),
        ("+1 |BT| (A b) |ET|", "find-predicates", "svm_classify"),
        ("+1 |BT| (A b) |ET|", "extract-ast", "svm_classify"),
        (PAUL, "extract-ast", "srltk convert --from brackets"),
        (f'{{"tree": "{PAUL}"}}', "extract-ast", "srltk find-predicates"),
        (f'{{\n  "tree": "{PAUL}"\n}}', "find-predicates", "exactly one line"),
        (f'[{{"tree": "{PAUL}"}}]', "extract-ast", "jq -c"),
        (f'{{"trees": "{PAUL}"}}', "find-predicates", "a parser's JSON"),
        ("[Music] Paul delivers a talk.", "find-predicates", "--from text"),
        ("[\n", "find-predicates", "jq -c"),
    ],
)
def test_the_wrong_format_is_told_where_to_go(text, command, advice):
    with pytest.raises(InputError, match=f"^stdin:1: .*{re.escape(advice)}"):
        pipe(text, command)


def places(value):
    """Every container in some JSON, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def test_hand_edited_records_work_or_give_one_line(model, tmp_path):
    stages = "extract-ast", "mark-boundary", "extract-features", "classify", "nbest-viterbi"
    clean = records(pipe(RECORDS, *(f"{stage} -m {model}" for stage in stages)))[:2]
    commands = [
        f"train-svm -j1 --task boundary -o {tmp_path}/m",
        f"train-svm -j1 --task rerank -o {tmp_path}/m",
        f"train-maxent -j1 --task role -o {tmp_path}/m",
        "show --html",
        "show",
        "eval-conll",
        "nbest-viterbi --to tk",
        "mark-boundary --to tk",
    ]
    rng, refused = random.Random(0), 0
    for _ in range(150):
        edited = copy.deepcopy(clean)
        by_name = {}
        for holder, key in places(edited[0]):
            by_name.setdefault(key, []).append(holder)
        key = rng.choice(list(by_name))
        holder = rng.choice(by_name[key])
        holder[key] = rng.choice([None, -1, 9999, 0.5, True, "", "x", "(x", [], [[]], {}, {"a": 1}])
        if rng.random() < 0.3:
            del holder[key]
        for command in commands:
            try:
                pipe(lines(edited), command)
            except InputError as error:
                assert "\n" not in str(error)
                refused += str(error).startswith(("stdin:1: ", "record sample:0"))
    assert refused > 400


@pytest.mark.parametrize("edit", [{"node": -1}, {"span": [0, 2]}, {"boundary": 7}, {"ast": 3}])
def test_an_edited_candidate_is_not_misread(edit):
    [record] = records(pipe(PAUL, "find-predicates", "extract-ast"))
    record["predicates"][0]["candidates"][0] |= edit
    with pytest.raises(InputError, match=r'^stdin:1: the "candidates".* not as the stages'):
        pipe(lines([record]), "extract-features --to tk")
