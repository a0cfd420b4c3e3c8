"""A sentence as its writer wrote it, cut into the words of its tree."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

from srltk.formats.records import Record
from srltk.syntax.tree import FAILED_PARSE, escape, parse_tree, unescape

Spans = Iterable[Sequence[int]]
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[mK]")  # as in a log or the output of grep
# What a tokeniser may have found where it wrote one of these.
_RESPELT = {"``": '``|["“]', "''": "''|[\"”]", "`": "[`'‘]", "'": "['’]", "--": "--|[–—]"}
_RESPELLING = re.compile(f"({'|'.join(_RESPELT)})")
_LEAF = re.compile(r"(\([^ ()]+ )[^()]+\)")


class Writing:
    """Without a "text" to tell where the spaces were, there is one between all words."""

    def __init__(self, record: Record) -> None:
        self.record = record
        self.tree = parse_tree(record.get("tree", FAILED_PARSE))
        self.words: list[str] = record.get("words") or self.tree.words
        if "B-" in record.get("tree", "") and "words" not in record:
            self.words = list(map(unescape, self.words))
        self.start: int = 0
        self.offsets: list[list[int]] | None = None  # of each word, in the document
        if isinstance(text := record.get("text"), str):
            self.start = start if type(start := record.get("start")) is int else 0
            self.offsets = self._given(text) or _found(self.words, text, self.start)

    def _given(self, text: str) -> list[list[int]] | None:
        """A user's own "offsets" may mean anything."""
        offsets, start = self.record.get("offsets", ()), self.start
        try:
            is_sound = [text[a - start : b - start] for a, b in offsets] == self.words
            return offsets if is_sound and offsets[0][0] >= start else None
        except (LookupError, TypeError, ValueError):
            return None

    @cached_property
    def text(self) -> str:
        """The record's, unless that is some other text than the tree's."""
        return " ".join(self.words) if self.offsets is None else self.record["text"]

    @property
    def note(self) -> str | None:
        reason = self.record.get("skipped_because") or (None if self.words else "the parse failed")
        return reason and f"not labelled: {reason}"

    def characters(self, spans: Spans) -> list[list[int]]:
        offsets = self.offsets or []
        return [[offsets[start][0], offsets[end - 1][1]] for start, end in spans]

    def pieces(self, spans: Spans) -> list[str]:
        if self.offsets is None:
            return [" ".join(self.words[start:end]) for start, end in spans]
        return [self.text[a - self.start : b - self.start] for a, b in self.characters(spans)]

    def phrase(self, spans: Spans) -> str:
        """As in "picked … up"."""
        return " … ".join(self.pieces(spans))

    def written_words(self) -> list[str]:
        return self.pieces((token, token + 1) for token in range(len(self.words)))

    def tree_as_written(self) -> str:
        """With any words that a parser respelt put back, so that they can be found in the text."""
        words = (escape(" ".join(word.split())) for word in self.written_words())
        return _LEAF.sub(lambda leaf: f"{leaf[1]}{next(words)})", self.tree.text)

    def gaps(self) -> list[str]:
        """What stands before each word, and what follows the last."""
        if self.offsets is None:
            return [" " if token else "" for token in range(len(self.words))] + [""]
        cuts = [0, *(cut - self.start for word in self.offsets for cut in word), len(self.text)]
        return [self.text[left:right] for left, right in zip(cuts[::2], cuts[1::2], strict=True)]


def _found(words: list[str], text: str, start: int) -> list[list[int]] | None:
    """Where the words are in the text, if it has them all."""
    offsets, end = [], 0
    for word in words:
        parts = _RESPELLING.split(word)
        pattern = "".join(f"(?:{_RESPELT.get(part) or re.escape(part)})" for part in parts)
        if not (match := re.compile(pattern).search(text, end)):
            return None
        end = match.end()
        offsets.append([start + match.start(), start + end])
    return offsets
