"""srltk show in the terminal."""

import re
import sys

import click
import pytest

from srltk.display.terminal import record_text, wants_colour
from srltk.runtime.errors import InputError
from support.shown import A0, A1, A2, DEEP, SKIPPED, TIME, WRITTEN, argument, record, show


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
    odd = record(arguments=[argument("\x1b[2J", (0, 1))], lemma="\x00")
    odd |= {"id": "\x07", "words": ["\x1b[31m\x1b[9A", "a\nb", "(", "東京", "x"]}
    text = record_text(odd, tree=True)
    assert text.startswith("\\x07  \\x1b[9A a b ( 東京 x\n")
    assert text.replace("\n", "").isprintable()


def test_trees_are_drawn_where_they_can_be():
    text = show([record(), {"tree": "(())"}, DEEP], "--trees")
    assert re.search(r"NNP +VBZ +DT +NN +NN\n.*│\nPaul +gives +a +talk +today\n", text)
    assert "(not labelled: the parse failed)" in text
    assert "over 100 nodes deep" in text


def test_colour_is_refused_for_the_page():
    with pytest.raises(AssertionError, match="no effect with --html"):
        show([record()], "--html", "--color")


def test_no_records_leave_a_page_as_it_was(tmp_path):
    path = tmp_path / "page.html"
    show([record()], "--html", "-o", str(path))
    good = path.read_bytes()
    with pytest.raises(InputError, match="left as it was"):
        show([], "--html", "-o", str(path))
    assert path.read_bytes() == good


@pytest.mark.parametrize("nbest", [3, [{}], [{"arguments": [argument("A0", (0, 9))]}]])
def test_a_broken_nbest_list_is_refused(nbest):
    with pytest.raises(InputError, match='stdin:1: "nbest"'):
        show([record(nbest=nbest)], "--html")


def test_own_text_is_shown_as_written_with_meanings():
    assert show([WRITTEN]).splitlines() == [
        "🎉 Zoë didn’t pick “the <b> box” (mine) up, smiling.",
        "  pick … up  pick_up.04  lift  confidence 0.87",
        "    A0 (lifter)        Zoë",
        "    AM-NEG (negation)  n’t",
        "    A1 (thing lifted)  “the <b> box” (mine)",
        "",
    ]


def test_a_skipped_sentence_says_why():
    text = record_text(SKIPPED, tree=True)
    assert text == "Beyond the parser…\n  (not labelled: it is too long)\n"


@pytest.mark.parametrize(
    ("fields", "is_shown"),
    [
        ({}, True),  # found, and not labelled yet
        ({"arguments": []}, False),
        ({"gold": []}, False),
        ({"gold": [], "arguments": []}, False),
        ({"gold": [A0], "arguments": []}, True),
        ({"gold": [], "arguments": [A0]}, True),
        ({"auxiliary": True, "arguments": [A0]}, False),
        ({"auxiliary": True, "gold": [A0, A1], "arguments": [A1, A0]}, False),
        ({"auxiliary": True, "gold": [A0], "arguments": [A1]}, True),
    ],
)
def test_auxiliaries_and_bare_predicates_are_shown_only_as_errors(fields, is_shown):
    assert ("[V gives]" in record_text(record(**fields))) == is_shown
