"""The convert command, and bracketed trees as parsers and people write them."""

import gzip
import json

import pytest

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
        gzip.compress(f"(TOP {TREE.replace('(NP', '(NP-SBJ-1')})".encode()),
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
        (f"{TREE}\n{TREE[:-1]}\n{TREE}", "stdin:2: the tree that starts here is never closed"),
        (f"{TREE}\n)", "stdin:2: .* too many"),
        (f"\n{TREE} {TREE}", "stdin:2: a second tree"),
        ("Paul is here.", "srltk parse"),
        (jsonl(RECORD), "--from jsonl"),
        ("+1 |BT| (A b) |ET|", "svm_learn"),
        (f"a 0 {TREE}\n{TREE}", "stdin:2: expected a document"),
    ],
)
def test_what_is_not_a_tree_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        convert("--from", "brackets", stdin=text)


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
        ("--skip-bad", "--from jsonl does not take --skip-bad"),
    ],
)
def test_options_must_suit_the_format(arguments, message):
    with pytest.raises(InputError, match=message):
        convert(*arguments.split())


def test_a_fault_leaves_the_output_as_it_was(run, tmp_path):
    output = tmp_path / "out.jsonl"
    output.write_text("old")
    text = f"{TREE}\n(S (NP Paul) is)\n"
    result = run("srltk", "convert", "--from", "brackets", "-o", output, stdin=text, status=1)
    assert result.stderr == "srltk: stdin:2: the word 'is' has no part-of-speech bracket\n"
    assert output.read_text() == "old"
