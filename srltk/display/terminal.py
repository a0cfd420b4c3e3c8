"""A record as lines of text: each predicate's roles, and optionally the tree."""

import os
import re
import sys
from collections.abc import Iterator

import click

from srltk.display.marks import Mark, is_hidden, marks, why_not_drawn
from srltk.formats.readable import marked_sentence
from srltk.formats.records import PredicateFields, Record, detail, own_spans
from srltk.formats.roles import CONTINUATION, PREDICATE
from srltk.formats.writing import COLOUR_CODE, Writing
from srltk.syntax.tree import Tree

ERROR_SIGN = "✗"
_COLOURS = {"A0": "blue", "A1": "green", "A2": "yellow", "A": "cyan", "AM": "magenta"}
_LINE_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]\\s*")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def wants_colour() -> bool:
    """Whether standard output is a terminal whose user has not declined colour."""
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def record_text(record: Record, *, colour: bool = False, tree: bool = False) -> str:
    """The sentence, then its predicates: listed for a user's own text, or else in brackets."""
    writing = Writing(record)
    predicates = [each for each in record.get("predicates", ()) if not is_hidden(each)]
    words = [_inert(word) for word in writing.written_words()]
    name = [click.style(_inert(str(record["id"])), dim=True)] if "id" in record else []
    lines = ["  ".join([*name, _inert(writing.text)]).rstrip()]
    if writing.note:
        lines.append(f"  ({_inert(writing.note)})")
    if writing.offsets and not any("gold" in predicate for predicate in predicates):
        lines += _listed(predicates, writing)
    else:
        rows = [row for predicate in predicates for row in _rows(predicate, writing, words)]
        width = max((len(title) for title, _ in rows), default=0)
        lines += [f"  {click.style(title.rjust(width), bold=True)}  {text}" for title, text in rows]
    if tree and words:
        lines += ["", _drawn(writing.tree, words)]
    text = "\n".join(lines).lstrip("\n") + "\n"
    return text if colour else click.unstyle(text)


def _inert(text: str) -> str:
    """Text on one line, which a terminal will show and not obey."""
    text = _LINE_BREAKS.sub(" ", COLOUR_CODE.sub("", text))
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text)


def _label(mark: Mark) -> str:
    return _inert(f"{mark.role} ({mark.meaning})" if mark.meaning else mark.role)


def _listed(predicates: list[PredicateFields], writing: Writing) -> Iterator[str]:
    """A heading for each predicate, and a line for each of its arguments."""
    answers = [marks(each.get("arguments", []), None, "excess", writing) for each in predicates]
    width = max((len(_label(mark)) for answer in answers for mark in answer), default=0)
    for predicate, answer in zip(predicates, answers, strict=True):
        title = click.style(_inert(writing.phrase(own_spans(predicate))), bold=True)
        notes = [note for field in ("roleset", "sense") if (note := detail(predicate, field))]
        if (confidence := detail(predicate, "confidence")) is not None:
            notes.append(f"confidence {confidence:.2f}")
        yield "  ".join(["", title, *(click.style(_inert(note), dim=True) for note in notes)])
        for mark in answer:
            label = click.style(_label(mark).ljust(width), fg=_COLOURS.get(mark.family))
            yield f"    {label}  {_inert(mark.text)}"


def _rows(predicate: PredicateFields, writing: Writing, words: list[str]) -> list[tuple[str, str]]:
    """The answer, and the gold too where that differs."""
    lemma = _inert(predicate.get("lemma", "")) or words[predicate["token"]]
    gold, answer = predicate.get("gold"), predicate.get("arguments")
    gold_marks = marks(gold or [], answer, "missed", writing)
    gold_line = _marked(words, own_spans(predicate, gold=True), gold_marks)
    if answer is None and gold is not None:
        return [(f"{lemma} (gold)", gold_line)]
    answer_marks = marks(answer or [], gold, "excess", writing)
    rows = [(lemma, _marked(words, own_spans(predicate), answer_marks))]
    if any(mark.error for mark in gold_marks + answer_marks):
        rows.append(("(gold)", gold_line))
    return rows


def _marked(words: list[str], own: list[list[int]], arguments: list[Mark]) -> str:
    labelled = [(_label(m), m.spans, _COLOURS.get(m.family), m.error) for m in arguments]
    pieces = [
        (start, end, CONTINUATION + label if index else label, colour, error)
        for label, spans, colour, error in [*labelled, (PREDICATE, own, None, None)]
        for index, (start, end) in enumerate(spans)
    ]
    brackets = []
    shown = list(words)
    for start, end, label, colour, error in sorted(pieces, key=lambda piece: (piece[0], -piece[1])):
        sign = click.style(ERROR_SIGN, fg="red", bold=True) if error else ""
        opening, closing = (click.style(text, fg=colour, bold=True) for text in (f"[{label}", "]"))
        brackets.append((start, end, opening + sign, closing))
        shown[start:end] = [click.style(word, fg=colour) for word in words[start:end]]
    return marked_sentence(shown, reversed(brackets))


def _drawn(tree: Tree, words: list[str]) -> str:
    if reason := why_not_drawn(tree):
        return f"({reason})"
    from nltk.tree import Tree as NltkTree
    from nltk.tree import TreePrettyPrinter

    def copy(node: int) -> NltkTree:
        children = [copy(child) for child in tree.children[node]] or [tree.starts[node]]
        return NltkTree(_inert(tree.labels[node]), children)

    drawing = TreePrettyPrinter(copy(0), words).text(unicodelines=True, maxwidth=1000)
    return "\n".join(line.rstrip() for line in drawing.splitlines())
