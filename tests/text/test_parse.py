"""srltk parse: against a stand-in for the library, and for real where it is installed."""

import json
import sys
from importlib.util import find_spec
from types import SimpleNamespace

import nltk
import pytest
from click.testing import CliRunner

from srltk.cli.main import srltk as group
from srltk.runtime.errors import InputError
from srltk.syntax.parser import split_words
from srltk.syntax.tree import escape

MODEL = "models/bllip_wsj_no_aux"


class FlatParser:
    """Has bllipparser's interface and limits, and puts every word under one node."""

    def load_parser_model(self, folder):
        pass

    def load_reranker_model(self, features, weights):
        self.reranks = True

    def parse(self, tokens):
        assert self.reranks and 0 < len(tokens) < 399
        words = " ".join(f"(NN {escape(token)})" for token in tokens)
        return [] if tokens == ["."] else [SimpleNamespace(ptb_parse=f"(S1 (NP {words}))")]


def install(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()


def install_model(folder):
    install(folder / MODEL, "parser/pSgT.txt", "reranker/features", "reranker/weights")


@pytest.fixture
def parse(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "bllipparser", SimpleNamespace(RerankingParser=FlatParser))
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(nltk, "download", lambda *_, **__: False)
    install_model(tmp_path)

    def parse(text, *options):
        return CliRunner().invoke(
            group, ["parse", "-", *options], input=text, catch_exceptions=False
        )

    return parse


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_words_are_split_as_in_the_treebank():
    assert " ".join(split_words("“Zoë’s can’t,” he said—twice </s> (ok).")) == (
        "`` Zoë 's ca n't , '' he said -- twice < /s > ( ok ) ."
    )


def test_records_hold_cleaned_trees(parse):
    assert records(parse("\ufeffIt ran.\r\n")) == [
        {"id": "stdin:0", "tree": "(NP (NN It) (NN ran) (NN .))"}
    ]


def test_given_tokens_are_kept(parse):
    (record,) = records(parse("f(x)\t’s ran.", "--tokenized"))
    assert record["tree"] == "(NP (NN f-LRB-x-RRB-) (NN 's) (NN ran.))"
    assert record["words"] == ["f(x)", "’s", "ran."]


def test_failures_keep_their_place(parse):
    result = parse(f"a\n\n{'a ' * 399}\n.\n{'a ' * 398}\n", "--to", "brackets")
    assert [line == "(())" for line in result.stdout.splitlines()] == [0, 1, 1, 1, 0]
    assert "1 empty, 1 over 398 tokens, 1 no parse" in result.stderr


def test_shards_join_up(parse):
    text = "a\nb\n\nc\nd\n"
    assert "".join(parse(text, "--shard", f"{i}/3").stdout for i in (1, 2, 3)) == parse(text).stdout


def test_running_text_is_split(parse, tmp_path):
    tables = "collocations.tab", "sent_starters.txt", "abbrev_types.txt", "ortho_context.tab"
    install(tmp_path / "tokenizers/punkt_tab/english", *tables)
    result = parse("Title\n\n\nIt ran\naway. We won.", "--split")
    assert [record["tree"].count("(NN") for record in records(result)] == [1, 4, 3]


@pytest.mark.parametrize("text", ['{"tree": "(())"}', "(S (NP (NN a)))", "( (S (NN a)))"])
def test_parsed_input_is_refused(parse, text):
    with pytest.raises(InputError, match="stdin:1: this is parsed already"):
        parse(text)


def test_a_missing_model_is_downloaded_or_named(parse, tmp_path, monkeypatch):
    elsewhere = tmp_path / "elsewhere"
    monkeypatch.setattr(nltk.data, "path", [str(elsewhere)])
    with pytest.raises(InputError, match=r"nltk\.downloader -d DIR bllip_wsj_no_aux"):
        parse("a")
    assert records(parse("a", "--model", str(tmp_path / MODEL)))
    with pytest.raises(InputError, match="not a BLLIP parser's model"):
        parse("a", "--model", str(tmp_path))
    monkeypatch.setattr(nltk, "download", lambda *_, **__: install_model(elsewhere))
    assert records(parse("a"))


def test_a_missing_extra_is_named(parse, monkeypatch):
    monkeypatch.setitem(sys.modules, "bllipparser", None)
    with pytest.raises(InputError, match=r"srltk\[bllipparser\]"):
        parse("a")


def test_the_real_parser(run):
    if not find_spec("bllipparser"):
        pytest.skip("needs the bllipparser extra")
    try:
        model = nltk.data.find(MODEL).path
    except LookupError:
        pytest.skip("needs NLTK's bllip_wsj_no_aux; see NLTK_DATA")
    text = f"Paul has delivered a talk.\n\n{'word ' * 399}\n"
    result = run("srltk", "parse", "--model", model, "--to", "brackets", stdin=text)
    assert result.stdout.splitlines() == [
        "(S (NP (NNP Paul)) (VP (VBZ has) (VP (VBN delivered) (NP (DT a) (NN talk)))) (. .))",
        "(())",
        "(())",
    ]
