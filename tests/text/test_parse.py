import random
import re

import pytest

from srltk.runtime.errors import InputError
from srltk.syntax.tree import Tree
from srltk.text import pipeline
from srltk.text.parser import Parser, record_of
from srltk.text.pieces import pieces_of
from support.commands import SAMPLE, lines, records, srltk

spacy = pytest.importorskip("spacy")

NOTES = (
    "# Minutes\r\n\r\nThe board met on 3 Feb. Restart the server before\r\n"
    "noon.  “It won’t work,” said\tMr. Smith 🎉\r\n\r\n"
    "- Edit setup.py (twice).\r\n- Visit https://example.org/run?a=1 today"
)
CONLLU = """\
# label = LOC
# text = Don't go!
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\tVB\t_\t3\taux\t_\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_
3\tgo\tgo\tVERB\tVB\t_\t0\troot\t_\t_
4\t!\t!\tPUNCT\t.\t_\t3\tpunct\t_\t_
"""


@pytest.fixture
def parse(parser):
    return lambda text, *options: srltk("parse", "-", "--parser", parser, *options, stdin=text)


def test_a_line_becomes_a_record(parse):
    assert records(parse("\ufeffIt ran.\r\n Paul won’t go.\r\n"))[1] == {
        "id": "stdin:1",
        "text": "Paul won’t go.",
        "start": 10,
        "tree": "(S (NP (NNP Paul)) (VP (MD wo) (RB n't) (VP (VB go))) (. .))",
        "words": ["Paul", "wo", "n’t", "go", "."],
        "offsets": [[10, 14], [15, 17], [17, 20], [21, 23], [23, 24]],
        "dependencies": {
            "heads": [3, 3, 3, 3, 3],
            "labels": ["nsubj", "aux", "neg", "ROOT", "punct"],
        },
    }


def test_running_text_is_split_into_sentences(parse):
    output = parse(NOTES, "--from", "text")
    assert [record["text"] for record in records(output)] == [
        "# Minutes",
        "The board met on 3 Feb.",
        "Restart the server before\r\nnoon.",
        "“It won’t work,” said\tMr. Smith 🎉",
        "- Edit setup.py (twice).",
        "- Visit https://example.org/run?a=1 today",
    ]
    assert parse(NOTES, "--split") == output
    assert re.search(r"\(NNP? setup.py\)", output)


@pytest.mark.parametrize("tokenized", [False, True])
def test_nothing_of_any_text_is_lost(parser, tokenized):
    rng = random.Random(0)
    bits = [*NOTES.split(" "), *" " * 20, *"\n\n\t\xa0\xad\u200b()[]*`>'-.\\", "re-", "**", "](a)"]
    for _ in range(60):
        text = "".join(rng.choices(bits, k=rng.randrange(40)))
        found = Parser(parser, tokenized).parse(list(pieces_of(text, "doc")))
        assert "".join("".join(record["text"] for record in found).split()) == "".join(text.split())
        for record in found:
            assert text.startswith(record["text"], record["start"])
            if "tree" in record:
                assert [text[start:end] for start, end in record["offsets"]] == record["words"]
                assert len(Tree(record["tree"]).words) == len(record["words"])
                places = [place for pair in record["offsets"] for place in pair]
                places = [record["start"], *places, record["start"] + len(record["text"])]
                assert places == sorted(places), text


def test_curly_quotes_give_the_same_tree(parse):
    assert parse("“He’s late,” I said.", "--to", "brackets") == parse(
        '"He\'s late," I said.', "--to", "brackets"
    )


def test_given_tokens_are_kept(parse):
    (record,) = records(parse("A well-known f(x)\tca n't run.", "--tokenized"))
    assert record["words"] == ["A", "well-known", "f(x)", "ca", "n't", "run."]
    assert "(JJ well-known)" in record["tree"]


def test_skipped_sentences_keep_their_place(parse):
    text = f"It ran.\n\n{'a ' * 501}\n{'a' * 20_000}\nWe won.\n"
    found = records(parse(text))
    reasons = [record.get("skipped_because") for record in found]
    assert reasons == [None, "no words", "too long", "too long", None]
    assert [record["text"] for record in found] == [line.strip() for line in text.splitlines()]
    assert parse(text, "--to", "brackets").splitlines()[1:4] == ["(())"] * 3
    assert parse("") == ""


def test_shards_and_cores_change_nothing(parse):
    text = f"{NOTES}\n\n" * 3 + f"{'x' * 9000}\n\nIt ran. We won.\n\n" * 6
    whole = parse(text, "--split", "-j", 1)
    assert parse(text, "--split", "-j", 2) == whole
    assert "".join(parse(text, "--split", "--shard", f"{i}/3") for i in (1, 2, 3)) == whole


def test_records_get_new_trees_and_keep_the_rest(parse):
    given = records("".join(SAMPLE[:20]))
    flat = [
        record | {"tree": f"(X {' '.join(f'(XX {w})' for w in Tree(record['tree']).words)})"}
        for record in given
    ]
    pieces = matched = 0
    for old, new in zip(given, records(parse(lines(flat), "--from", "jsonl")), strict=True):
        tree = Tree(new["tree"])
        assert tree.words == Tree(old["tree"]).words
        assert new == old | {"tree": new["tree"], "dependencies": new["dependencies"]}
        spans = [s for p in old["predicates"] for argument in p["gold"] for s in argument["spans"]]
        pieces += len(spans)
        matched += sum(tuple(span) in zip(tree.starts, tree.ends, strict=True) for span in spans)
    assert matched > 0.85 * pieces > 0


def test_a_sentence_that_spacy_parsed_leads_back_to_its_doc():
    doc = spacy.tokens.Doc(
        spacy.blank("en").vocab,
        words=["Hi", "Ann", "\n", "left"],
        spaces=[True, False, False, False],
        tags=["UH", "NNP", "_SP", "VBD"],
        heads=[0, 2, 3, 3],
        deps=["ROOT", "nsubj", "dep", "ROOT"],
    )
    record, tokens = record_of(doc[1:])
    assert record["tree"] == "(S (NP (NNP Ann)) (VP (VBD left)))"
    assert (record["start"], record["offsets"], tokens) == (3, [[3, 6], [7, 11]], [1, 3])
    with pytest.raises(InputError, match="a tagger and a parser"):
        record_of(spacy.blank("en")("Ann left")[:])


def test_the_vocabulary_does_not_grow_without_end(parser, monkeypatch):
    before = Parser(parser).load()
    assert Parser(parser).load() is before
    monkeypatch.setattr(pipeline, "_MOST_WORDS", len(before.vocab))
    before("Zzyzxq")
    assert "Zzyzxq" not in Parser(parser).load().vocab


def test_labelled_sentences_become_a_classifier(parse, tmp_path):
    text = "".join(
        f"a person\tWho sold {thing}?\n\nplace\tWhere are {thing}?\n"
        for thing in ("cars", "hats", "the boats")
    )
    examples = parse(text, "--to", "grct")
    assert examples.splitlines()[0] == (
        "a_person |BT| (SYNT##root(SYNT##nsubj(POS##WP(LEX##who::w)))(POS##VBD(LEX##sell::v))"
        "(SYNT##dobj(POS##NNS(LEX##car::n)))) |ET|"
    )
    srltk("train-svm", "-o", tmp_path / "svm", stdin=examples)
    unseen = parse("Where are my keys?\nWho sold it?", "--to", "grct")
    answers = srltk("classify", "-m", tmp_path / "svm", stdin=unseen).splitlines()
    assert [answer.split()[0] for answer in answers] == ["place", "a_person"]


def test_conllu_gives_its_own_dependencies():
    assert srltk("parse", "--from", "conllu", "--to", "lct", stdin=CONLLU) == (
        "LOC |BT| (LEX##go::v(LEX##do::v(POS##VB)(SYNT##aux))(LEX##not::r(POS##RB)(SYNT##advmod))"
        "(POS##VB)(SYNT##root)) |ET|\n"
    )


def test_conllu_words_are_parsed_for_phrases(parse):
    assert parse(CONLLU, "--from", "conllu", "--to", "brackets") == (
        "(S (VP (VB Do) (RB n't) (VP (VB go))) (. !))\n"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("It ran.\n", "not CoNLL-U"),
        (CONLLU.replace("\t_\t_\n4", "\n4"), "10 columns"),
        (CONLLU.replace("0\troot", "1\troot"), "does not make a tree"),
        (CONLLU.replace("3\taux", "9\taux"), "does not make a tree"),
    ],
)
def test_broken_conllu_is_refused(text, message):
    with pytest.raises(InputError, match=f"stdin:1: .*{message}"):
        srltk("parse", "--from", "conllu", "--to", "lct", stdin=text)


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="python -m spacy download en_core_web_none"):
        Parser("en_core_web_none").load()
    with pytest.raises(InputError, match=r"no config\.cfg"):
        Parser(str(tmp_path)).load()
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(InputError, match="needs an English tagger and parser"):
        Parser(str(tmp_path)).load()
    monkeypatch.setattr(pipeline, "find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"pip install 'srltk\[text\]'"):
        Parser("any").load()


def test_commands_are_verbs_and_keep_their_words(parser):
    text = "Edit config.yaml to set the port. \x1b[1mInstall\x1b[0m dependencies."
    first, second = records(srltk("parse", "-j1", "--split", "--parser", parser, stdin=text))
    assert first["words"][:2] == ["Edit", "config.yaml"]
    assert "(VB Edit)" in first["tree"]
    assert "(VP (VB Install) (NP (NNS dependencies)))" in second["tree"]
