"""The convert command, and bracketed trees as parsers and people write them."""

import gzip
import json

import pytest
from click.testing import CliRunner

from srltk.cli.main import srltk as group
from srltk.formats.corpora.documents import Documents
from srltk.formats.registry import WRITERS
from srltk.runtime.errors import InputError
from support.commands import srltk

TREE = "(S (NP (NNP Paul)) (VP (VBZ is) (NP (DT a) (NN café))))"
RECORD = {
    "id": "doc:0",
    "tree": TREE,
    "predicates": [
        {
            "token": 1,
            "lemma": "be",
            "gold": [{"role": "A1", "spans": [[0, 1], [3, 4]]}],
            "arguments": [{"role": "A0", "spans": [[0, 1]]}, {"role": "A1", "spans": [[2, 4]]}],
        },
        {"token": 3, "lemma": "café", "gold": [{"role": "A0", "spans": [[3, 4]]}]},
    ],
}


def convert(*arguments, stdin=b""):
    return srltk("convert", *arguments, stdin=stdin)


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def records_in(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(
    "data",
    [
        TREE.encode(),
        f"\ufeff\r\n(ROOT {TREE})  \r\n\r\n".encode(),
        f"(S1 {TREE.replace('VBZ', 'AUX')})\n".encode(),
        f"*x* banner *x*\n( {TREE}\n\n)".replace(" (", "\n\t(").encode(),
        gzip.compress(f"(TOP {TREE.replace('(NP', '(NP-SBJ-1')})".encode(), mtime=0),
        f"stdin\t0\t(S1 {TREE})\n".encode(),
    ],
)
def test_trees_read_alike(data):
    assert records_in(convert("--from", "brackets", stdin=data)) == [
        {"id": "stdin:0", "tree": TREE}
    ]


def test_a_failed_parse_keeps_its_place(tmp_path):
    text = f"{TREE}\n(())\n(FRAG (NP (JJ |BT|) (NN New York) (-LRB- -LRB-) (# #)))\n"
    (tmp_path / "news.mrg.gz").write_bytes(gzip.compress(text.encode()))
    records = convert("--from", "brackets", tmp_path)
    assert [record["id"] for record in records_in(records)] == ["news:0", "news:1", "news:2"]
    assert convert("--to", "brackets", stdin=records) == text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{TREE}\n{TREE[:-1]}\n{TREE}", "stdin:2: the tree lacks 1 closing"),
        (f"{TREE}\n{TREE[:-1]}", "stdin:2: the last tree is cut off"),
        (f"{TREE}\n)", "stdin:2: .* too many"),
        (f"\n{TREE} {TREE}", "stdin:2: a second tree"),
        ("Paul is here.", "plain text.* --from text"),
        ("(1) Paul is here.", "plain text.* --from text"),
        ("Chapter 1 (draft) is here.", "plain text.* --from text"),
        ("Hello", "--from text"),
        (f"Sentence #1 (4 tokens):\nPaul is a café\n{TREE}", "CoreNLP's report"),
        (f"1\t7\n-31.5\n{TREE}", "BLLIP's n-best"),
        (f"# text = Paul is a café\n# constituency = {TREE}", "CoNLL-U.* Stanza"),
        ("1\tPaul" + "\t_" * 12, "CoNLL-2009"),
        (json.dumps({"trees": TREE}), "a parser's JSON"),
        (jsonl(RECORD), "--from jsonl"),
        ("+1 |BT| (A b) |ET|", "svm_learn"),
        (f"a 0 {TREE}\n{TREE}", "stdin:2: expected a document"),
    ],
)
def test_what_is_not_a_tree_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        convert("--from", "brackets", stdin=text)


@pytest.mark.parametrize("layout", [" (", "\n  ("])
@pytest.mark.parametrize("wrapper", ["{}", "(ROOT {})"])
@pytest.mark.parametrize("bad", [TREE[:-1], TREE + ")", TREE[:20], "(S (NFP :-( ) (NN a) b)"])
def test_one_bad_tree_is_one_bad_sentence(layout, wrapper, bad):
    trees = [bad, TREE, bad, bad, TREE, bad]
    text = "".join(wrapper.format(tree).replace(" (", layout) + "\n" for tree in trees)
    read = convert("--from", "brackets", "--to", "brackets", "--skip-bad", stdin=text)
    assert read.splitlines() == [TREE if tree == TREE else "(())" for tree in trees]


def test_trees_without_indents_and_brackets_in_neighbouring_sentences():
    flush_left = f"(ROOT {TREE})\n{TREE}\n".replace(" (", "\n(")
    text = f"(X (-LRB- () (NN a))\n{flush_left}(X (NN b) (-RRB- )))\n"
    assert convert("--from", "brackets", "--to", "brackets", stdin=text).splitlines() == [
        "(X (-LRB- -LRB-) (NN a))",
        TREE,
        TREE,
        "(X (NN b) (-RRB- -RRB-))",
    ]


def test_blank_tokens_are_counted(run):
    text = f"( {TREE} )\n" + TREE.replace("(DT", "(_SP \n) (DT")
    result = run("srltk", "convert", "--from", "brackets", "--to", "brackets", stdin=text)
    assert result.stdout == f"{TREE}\n" * 2
    assert result.stderr.startswith("srltk: stdin:2: a tag without a word is not a token (1 ")


def test_encoding():
    data = TREE.encode("latin-1")
    with pytest.raises(InputError, match="--encoding"):
        convert("--from", "brackets", stdin=data)
    assert "café" in convert("--from", "brackets", "--encoding", "latin-1", stdin=data)


def test_writers_prefer_the_answer_unless_told_otherwise():
    records = jsonl(RECORD, {"tree": TREE})
    assert convert("--to", "readable", stdin=records).splitlines() == [
        "[A0 Paul] [V is] [A1 a café]",
        "Paul is a [A0 [V café]]",
        "Paul is a café",
    ]
    gold = convert("--to", "readable", "--gold", stdin=records)
    assert gold.startswith("[A1 Paul] [V is] a [C-A1 café]\n")


@pytest.mark.parametrize("name", WRITERS)
def test_shards_join_up(name):
    records = jsonl(*({**RECORD, "id": f"doc{number}:0"} for number in range(5)))
    pieces = [convert("--to", name, "--shard", f"{i}/3", stdin=records) for i in (1, 2, 3)]
    assert all(pieces)
    assert "".join(pieces) == convert("--to", name, stdin=records)


def test_choosing_documents():
    chosen = Documents("doc9-doc11,a-1-a-3, x-y")
    assert all(name in chosen for name in ["doc9", "doc10", "doc11", "a-2", "x-y"])
    assert not any(name in chosen for name in ["doc8", "doc12", "doc100", "a-4"])
    records = jsonl(*({"id": f"doc{number}:0", "tree": TREE} for number in range(5)))
    assert len(convert("--documents", "doc1-doc3", stdin=records).splitlines()) == 3
    with pytest.raises(InputError, match="selects nothing"):
        convert("--documents", "1-3", stdin=records)


@pytest.fixture
def with_parses(tmp_path):
    def with_parses(text, *records):
        (tmp_path / "parses").write_text(text, encoding="utf-8")
        return records_in(convert("--parses", tmp_path / "parses", stdin=jsonl(*records)))

    return with_parses


def test_parses_by_id_or_in_order(with_parses):
    parse = TREE.replace("(NN ", "(JJ ")
    expected = [RECORD | {"tree": parse}]
    assert with_parses(f"other\t0\t(A b)\ndoc\t0\t(S1 {parse})", RECORD) == expected
    assert with_parses(f"(ROOT\n{parse})", RECORD) == expected


def test_a_parser_may_respell_words(with_parses):
    assert with_parses("(NP (CD 1/2) (X -LCB-))", {"tree": r"(S (CD 1\/2) (X {))"}) == [
        {"tree": "(NP (CD 1/2) (X -LCB-))", "words": [r"1\/2", "{"]}
    ]


def test_a_failed_parse_keeps_the_annotation(with_parses):
    flat = "(X (XX Paul) (XX is) (XX a) (XX café))"
    assert with_parses("doc\t0\t(())", RECORD) == [RECORD | {"tree": flat}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"doc 1 {TREE}", "no parse of doc:0"),
        (f"doc 0 {TREE}\ndoc 0 {TREE}", "parses:2: a second parse"),
        (f"{TREE}\n{TREE}", "parses:2: more parses than sentences"),
        ("(NP (NNP Paul))", "parses:1: the parse has 1 words and doc:0 has 4"),
        (TREE.replace("Paul", "Mary"), "'Mary' where doc:0 has 'Paul'"),
    ],
)
def test_parses_that_do_not_fit_are_refused(with_parses, text, message):
    with pytest.raises(InputError, match=message):
        with_parses(text, RECORD)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--from propbank", "--from propbank needs --treebank"),
        ("--from ewt", "--from ewt needs --split"),
        ("--skip-bad", "--skip-bad has no effect with --from jsonl"),
        ("--from brackets --treebank x", "--treebank has no effect"),
        ("--from props --split dev", "--split has no effect"),
        ("--from conll2012 --gold", "--gold has no effect"),
        ("--to brackets --gold", "--gold has no effect"),
        ("--to props --parses x", "--parses has no effect"),
        ("--parses -", "only one of the files"),
    ],
)
def test_options_must_suit_the_format(arguments, message):
    result = CliRunner().invoke(group, ["convert", *arguments.split()])
    assert (result.exit_code, message in result.stderr) == (2, True)


def test_a_fault_leaves_the_output_as_it_was(run, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("old")
    text = f"{TREE}\n(S (NP Paul) is)\n"
    result = run("srltk", "convert", "--from", "brackets", "-o", output, stdin=text, status=1)
    assert result.stderr.startswith("srltk: stdin:2: the word 'is' has no part-of-speech bracket")
    assert output.read_text() == "old"
