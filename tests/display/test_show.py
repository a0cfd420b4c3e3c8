"""srltk show: the terminal's text, and the page as a browser builds it."""

import html
import json
import os
import re
import shutil
import subprocess
import sys

import click
import pytest

from srltk.display.terminal import record_text, wants_colour
from srltk.runtime.errors import InputError
from support.commands import srltk

TREE = "(S (NP (NNP Paul)) (VP (VBZ gives) (NP (DT a) (NN talk)) (NP (NN today))))"
DEEP = {"tree": "(X " * 2000 + "(NN a)" + ")" * 2000}


def argument(role, *spans):
    return {"role": role, "spans": [list(span) for span in spans]}


A0, A1, A2 = argument("A0", (0, 1)), argument("A1", (2, 4)), argument("A2", (2, 4))
TIME = argument("AM-TMP", (4, 5))


def record(**fields):
    return {"id": "s:0", "tree": TREE, "predicates": [{"token": 1, "lemma": "give", **fields}]}


def show(records, *options):
    lines = "".join(json.dumps(each) + "\n" for each in records)
    return srltk("show", "-", *options, stdin=lines)


def test_roles_are_bracketed():
    assert record_text(record(gold=[A0, A1], arguments=[A1, A0])) == (
        "s:0  Paul gives a talk today\n  give  [A0 Paul] [V gives] [A1 a talk] today\n"
    )


def test_gold_is_shown_where_it_differs():
    assert record_text(record(gold=[A0, A1], arguments=[A2, TIME])).splitlines()[1:] == [
        "    give  Paul [V gives] [A2✗ a talk] [AM-TMP✗ today]",
        "  (gold)  [A0✗ Paul] [V gives] [A1✗ a talk] today",
    ]


def test_pieces_and_a_predicate_that_is_its_own_argument():
    text = record_text(record(gold=[argument("A1", (0, 1), (2, 4)), argument("A0", (1, 2))]))
    assert "give (gold)  [A1 Paul] [A0 [V gives]] [C-A1 a talk] today" in text


def test_colour_is_for_terminals(monkeypatch):
    records = [record(arguments=[A0])]
    assert "\x1b[34mPaul" in show(records, "--color")
    assert click.unstyle(show(records, "--color")) == show(records)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("NO_COLOR", "")
    assert wants_colour()
    monkeypatch.setenv("NO_COLOR", "1")
    assert not wants_colour()


def test_words_cannot_command_the_terminal():
    odd = record(arguments=[argument("\x1b[2J", (0, 1))], lemma="\r")
    odd |= {"id": "\x07", "words": ["\x1b[31m", "a\nb", "(", "東京", "x"]}
    text = record_text(odd, tree=True)
    assert text.startswith("\\x07  \\x1b[31m a\\nb ( 東京 x\n")
    assert text.replace("\n", "").isprintable()


def test_trees_are_drawn_where_they_can_be():
    text = show([record(), {"tree": "(())"}, DEEP], "--trees")
    assert re.search(r"NNP +VBZ +DT +NN +NN\n.*│\nPaul +gives +a +talk +today\n", text)
    assert "(failed parse)" in text
    assert "over 100 nodes deep" in text


def test_the_page_names_its_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "svgling", None)
    with pytest.raises(InputError, match=r"srltk\[pictures\]"):
        show([record()], "--html")


@pytest.mark.parametrize("nbest", [3, [{}], [{"arguments": [argument("A0", (0, 9))]}]])
def test_a_broken_nbest_list_is_refused(nbest):
    with pytest.raises(InputError, match='stdin:1: "nbest"'):
        show([record(nbest=nbest)], "--html")


DRIVER = """<script>
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((element) => element.textContent);
const choose = (id, value) => {
  document.getElementById(id).value = value;
  document.getElementById(id).dispatchEvent(new Event("input"));
};
const unfold = () => all("details").forEach((each) => each.dispatchEvent(new Event("toggle")));
document.body.textContent = JSON.stringify((() => { %s })());
</script>"""


@pytest.fixture
def browse(tmp_path):
    """Open the records' page in Chromium, and give back what a script returns there."""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        assert not os.environ.get("SRLTK_TEST_DATA"), "the full test run needs Chromium"
        pytest.skip("needs Chromium")

    def browse(records, script):
        page = tmp_path / "page.html"
        page.write_text(show(records, "--html") + DRIVER % script, encoding="utf-8")
        offline = "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND"
        options = "--headless", "--no-sandbox", f"--user-data-dir={tmp_path}", "--dump-dom"
        dom = subprocess.run(
            [chromium, *offline, *options, page.as_uri()], capture_output=True, timeout=120
        ).stdout.decode()
        return json.loads(html.unescape(re.search(r"(?s)<body>(.*)</body>", dom)[1]))

    return browse


def test_the_page_shows_errors_nbest_and_trees(browse):
    nbest = [
        {"probability": 0.6, "score": -1, "arguments": [A0, A1]},
        {"probability": 0.3, "score": 2, "arguments": [A2, TIME]},
    ]
    wrong = record(gold=[A0, A1], arguments=[A2, TIME], nbest=nbest, choice=1)
    found = browse(
        [wrong, record(gold=[A0], arguments=[A0]), {"tree": "(())"}, DEEP],
        """unfold();
        return ["dd", ".gold em", ".answer em", "h3 .badge", ".chosen td", "svg g", ".none"]
            .map(texts).concat([all("svg text.leaf").slice(0, 5).map((x) => x.getBBox().x)]);""",
    )
    *texts, positions = found
    assert texts == [
        ["33.33", "33.33", "33.33"],
        ["missed", "wrong role"],
        ["wrong role", "excess"],
        ["3 errors", "correct"],
        ["2", "0.300", "2.00", "0", "chosen", "A2a talk✗AM-TMPtoday✗"],
        ["A2", "AM-TMP", "A0 missed", "A0"],
        ["no tree: the parse failed", "the tree is not drawn: it is over 100 nodes deep"],
    ]
    assert positions == sorted(set(positions))


def test_a_long_page_is_filtered_whole_and_built_in_batches(browse):
    records = [record(gold=[A0], arguments=[A0])] * 1999
    records.append(record(gold=[A0, A1], arguments=[A0]) | {"id": "last"})
    found = browse(
        records,
        """const seen = [all("article").length];
        all("#more")[0].click();
        seen.push(all("article").length);
        for (const [id, value] of [["role", "A1"], ["errors", "missed"], ["role", "A0"],
                                   ["errors", ""], ["search", "LAST"]]) {
          choose(id, value);
          seen.push(texts("#found")[0].split(" ")[0]);
        }
        return [...seen, ...texts(".id")];""",
    )
    assert found == [40, 80, "1", "1", "0", "2,000", "1", "last"]


def test_words_stay_text_in_the_page(browse):
    words = ["</script><i>", "<!--<script>", "<img src=x>", "&amp;$data", "東京\u2028"]
    odd = argument("<i>", (0, 1))
    nbest = [{"probability": 1, "arguments": [odd]}]
    found = browse(
        [record(arguments=[odd], lemma="<i>", nbest=nbest) | {"id": "<i>", "words": words}],
        """unfold();
        return [all("i, img").length, texts(".column:not(.key) .word"), texts("text.leaf")];""",
    )
    assert found == [0, words, words]
