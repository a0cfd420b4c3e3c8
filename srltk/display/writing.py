"""A sentence as its writer wrote it, cut into the words of its tree."""

from itertools import pairwise

from srltk.formats.records import Record
from srltk.scoring.propositions import Extent
from srltk.syntax.tree import parse_tree


class Writing:
    """`gaps[t]` is what stands before `words[t]`, and the last gap follows the last word.

    Without "text" and "offsets" to tell where the spaces were, there is one between all words.
    """

    def __init__(self, record: Record) -> None:
        self.tree = parse_tree(record.get("tree", "(())"))
        self.words: list[str] = record.get("words") or self.tree.words
        reason = record.get("skipped_because") or (None if self.words else "the parse failed")
        self.note = reason and f"not labelled: {reason}"
        self.gaps = [" " if token else "" for token in range(len(self.words))] + [""]
        self.text: str = record.get("text") or " ".join(self.words)
        if "text" in record and len(record.get("offsets", ())) == len(self.words):
            start = record.get("start", 0)
            cuts = [offset - start for token in record.get("offsets", ()) for offset in token]
            parts = [self.text[left:right] for left, right in pairwise([0, *cuts, len(self.text)])]
            self.gaps, self.words = parts[::2], parts[1::2]

    def phrase(self, spans: Extent) -> str:
        """The text of some spans, as in "picked … up"."""
        return " … ".join(
            self.words[start] + "".join(self.gaps[t] + self.words[t] for t in range(start + 1, end))
            for start, end in spans
        )
