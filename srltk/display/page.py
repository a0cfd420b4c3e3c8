"""Records as one self-contained web page.

The page carries its sentences as JSON, and its script builds them a screenful at a time, so that
a long corpus opens at once. Users' text enters the document only as text nodes.
"""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from importlib.util import find_spec
from string import Template
from typing import Any

import orjson

from srltk.display.marks import Mark, marks, predicate_marks, why_not_drawn
from srltk.formats.records import Predicate, Record, parse_record, words_of
from srltk.runtime.errors import InputError
from srltk.scoring.counts import Scores, count_arguments, tally_record
from srltk.scoring.report import as_data
from srltk.syntax.tree import Tree, parse_tree


def page(lines: Iterable[tuple[str, str]], title: str) -> Iterator[bytes]:
    """The page in pieces, from the places and texts that `record_lines` gives."""
    if not find_spec("svgling"):
        raise InputError("--html draws trees with svgling: pip install 'srltk[pictures]'")
    parts = {"css": _asset("page.css"), "js": _asset("page.js"), "data": "\0"}
    before, after = Template(_asset("page.html")).substitute(parts).encode().split(b"\0")
    yield before + b'{"sentences":['
    scores = Scores()
    for where, line in lines:
        record = parse_record(where, line)
        yield b"," * bool(scores.sentences) + _json(_sentence(record))
        scores.add(tally_record(record))
    title = title.encode(errors="replace").decode()  # a file's name may be any bytes
    yield b'],"title":%b,"scores":%b}%b' % (_json(title), _json(as_data(scores)), after)


def _asset(name: str) -> str:
    return files("srltk.display").joinpath(name).read_text(encoding="utf-8")


def _json(value: Any) -> bytes:
    """JSON that cannot end the script element that holds it."""
    return orjson.dumps(value, default=Mark._asdict).replace(b"<", rb"\u003c")


def _sentence(record: Record) -> dict[str, Any]:
    words, tree = words_of(record), parse_tree(record["tree"])
    return {
        "id": str(record.get("id", "")),
        "words": words,
        "tree": why_not_drawn(tree) or _layout(tree, words),
        "predicates": [_predicate(predicate) for predicate in record.get("predicates", ())],
    }


def _predicate(predicate: Predicate) -> dict[str, Any]:
    gold, answer = predicate_marks(predicate)
    return {
        **{field: predicate.get(field) for field in ("token", "lemma", "kind", "choice")},
        "gold": gold,
        "answer": answer,
        "nbest": [_labelling(entry, predicate) for entry in predicate.get("nbest", ())],
    }


def _labelling(entry: dict[str, Any], predicate: Predicate) -> dict[str, Any]:
    gold, arguments = predicate.get("gold"), entry["arguments"]
    return {
        "probability": entry.get("probability"),
        "score": entry.get("score"),
        "f1": count_arguments(gold, arguments).f1 if gold else None,
        "marks": marks(arguments, gold, "excess"),
    }


def _layout(tree: Tree, words: list[str]) -> list[tuple[str, int, int, int, int, int]]:
    """Each node in pre-order as (label, parent, start, end, left, right), the last two in pixels.

    svgling lays the tree out. Its own SVG is not used: at 15 kB a tree it is too heavy for a long
    page, and each predicate needs its own highlights.
    """
    from svgling.core import NodePos, TreeLayout, TreeOptions

    options = TreeOptions(leaf_padding=2, average_glyph_width=1.9, font_size=14)

    def box(text: str) -> NodePos:
        return NodePos(None, width=options.label_width(text), height=1, text=text)

    def nested(node: int) -> tuple[Any, ...]:
        children = [nested(child) for child in tree.children[node]]
        return box(tree.labels[node]), *(children or [box(words[tree.starts[node]])])

    def place(node: int, layout: list[Any], left: float, width: float) -> Iterator[Any]:
        position, *children = layout  # x and width are percentages of the parent's width
        left, width = left + width * position.x / 100, width * position.width / 100
        span = tree.starts[node], tree.ends[node]
        yield tree.labels[node], tree.parents[node], *span, round(left), round(left + width)
        for child, child_layout in zip(tree.children[node], children, strict=False):
            yield from place(child, child_layout, left, width)

    drawing = TreeLayout(nested(0), options)
    return list(place(0, drawing.layout, 0, drawing.width()))
