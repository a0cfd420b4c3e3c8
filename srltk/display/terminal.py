"""A record as lines of text: each predicate's roles in brackets, and optionally the tree."""

import os
import re
import sys

import click

from srltk.display.marks import Mark, predicate_marks, why_not_drawn
from srltk.formats.corpora.props_columns import CONTINUATION
from srltk.formats.readable import bracketed
from srltk.formats.records import Predicate, Record, words_of
from srltk.formats.roles import PREDICATE
from srltk.syntax.tree import Tree, parse_tree

ERROR_SIGN = "✗"
_COLOURS = {"A0": "blue", "A1": "green", "A2": "yellow", "A": "cyan", "AM": "magenta"}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not declined colour."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def record_text(record: Record, *, colour: bool = False, tree: bool = False) -> str:
    """The sentence, then a line for each predicate, and its gold too where that differs."""
    words = [_inert(word) for word in words_of(record)]
    name = [click.style(_inert(str(record["id"])), dim=True)] if "id" in record else []
    lines = ["  ".join([*name, " ".join(words) or "(failed parse)"])]
    rows = [row for predicate in record.get("predicates", ()) for row in _rows(predicate, words)]
    width = max((len(title) for title, _ in rows), default=0)
    lines += [f"  {click.style(title.rjust(width), bold=True)}  {text}" for title, text in rows]
    if tree and words:
        lines += ["", _drawn(parse_tree(record["tree"]), words)]
    text = "\n".join(lines) + "\n"
    return text if colour else click.unstyle(text)


def _inert(text: str) -> str:
    """Text that a terminal will show and not obey."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def _rows(predicate: Predicate, words: list[str]) -> list[tuple[str, str]]:
    token = predicate["token"]
    lemma = _inert(predicate.get("lemma", "")) or words[token]
    gold, answer = predicate_marks(predicate)
    if gold is None or answer is None:
        title = lemma if gold is None else f"{lemma} (gold)"
        return [(title, _marked(words, token, gold or answer or []))]
    rows = [(lemma, _marked(words, token, answer))]
    if any(mark.error for mark in gold + answer):
        rows.append(("(gold)", _marked(words, token, gold)))
    return rows


def _marked(words: list[str], token: int, marks: list[Mark]) -> str:
    pieces = [
        (start, end, CONTINUATION * (index > 0) + _inert(mark.role), mark)
        for mark in marks
        for index, (start, end) in enumerate(mark.spans)
    ]
    brackets = []
    colours: list[str | None] = [None] * len(words)
    for start, end, label, mark in sorted(pieces, key=lambda piece: (piece[0], -piece[1])):
        colour = _COLOURS.get(mark.family)
        sign = click.style(ERROR_SIGN, fg="red", bold=True) if mark.error else ""
        opening, closing = (click.style(text, fg=colour, bold=True) for text in (f"[{label}", "]"))
        brackets.append((start, end, opening + sign, closing))
        colours[start:end] = [colour] * (end - start)
    shown = [click.style(w, fg=c) if c else w for w, c in zip(words, colours, strict=True)]
    shown[token] = click.style(f"[{PREDICATE} {words[token]}]", bold=True)
    return bracketed(shown, reversed(brackets))


def _drawn(tree: Tree, words: list[str]) -> str:
    if reason := why_not_drawn(tree):
        return f"({reason})"
    from nltk.tree import Tree as NltkTree
    from nltk.tree import TreePrettyPrinter

    def copy(node: int) -> NltkTree:
        children = [copy(child) for child in tree.children[node]] or [tree.starts[node]]
        return NltkTree(_inert(tree.labels[node]), children)

    drawing = TreePrettyPrinter(copy(0), words).text(unicodelines=True, maxwidth=None)
    return "\n".join(line.rstrip() for line in drawing.splitlines())
