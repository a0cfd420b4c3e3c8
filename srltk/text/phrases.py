"""Phrases as bracketed text, with punctuation where the Penn Treebank puts it.

The rules of `constituents` see words only. A mark goes to the lowest phrase that has words on both
sides of it, and the second of a pair of marks follows the first.
"""

from typing import NamedTuple

_CLOSERS = {"-LRB-": "-RRB-", "``": "''"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}


class Phrase(NamedTuple):
    label: str
    start: int
    end: int
    text: str


class Brackets:
    def __init__(self, words: list[str], tags: list[str]) -> None:
        self.words, self.tags = words, [*tags, ""]  # there is no tag before or after the sentence
        self.leaves = [
            Phrase(tag, at, at + 1, f"({tag} {words[at]})") for at, tag in enumerate(tags)
        ]

    def phrase(self, label: str, parts: list[Phrase]) -> Phrase:
        start = end = parts[0].start
        texts: list[str] = []
        marks: list[int] = []
        for part in parts:
            if part.start > end:
                marks += range(end, part.start)
                texts += [leaf.text for leaf in self.leaves[end : part.start]]
            texts.append(part.text)
            end = part.end
        phrase = Phrase(label, start, end, f"({label} {' '.join(texts)})")
        return self._with_paired_marks(phrase, parts, marks) if marks else phrase

    def widened(self, phrase: Phrase, start: int, end: int) -> Phrase:
        label, leaves = phrase.label, self.leaves
        texts = [leaf.text for leaf in leaves[start : phrase.start]]
        texts.append(phrase.text[len(label) + 2 : -1])
        texts += [leaf.text for leaf in leaves[phrase.end : end]]
        return Phrase(label, start, end, f"({label} {' '.join(texts)})")

    def _with_paired_marks(self, phrase: Phrase, parts: list[Phrase], marks: list[int]) -> Phrase:
        tags, start, end = self.tags, phrase.start, phrase.end
        unclosed: list[str] = []
        for mark in marks:
            tag = tags[mark]
            if tag in _CLOSERS:
                unclosed.append(_CLOSERS[tag])
            elif unclosed and tag == unclosed[-1]:
                unclosed.pop()
            elif tag in _OPENERS and tags[start - 1] == _OPENERS[tag]:
                start -= 1
        for closer in reversed(unclosed):
            if tags[end] == closer:
                end += 1
        # "Smith, the chairman, resigned"
        if phrase.label == "NP" and tags[end] == "," and self.words[end] == ",":
            is_set_off = any(self.words[mark] == "," for mark in marks if mark >= parts[-2].end)
            if is_set_off and parts[0].label == "NP" and all(p.label != "CC" for p in parts):
                end += 1
        return (
            phrase if end - start == phrase.end - phrase.start else self.widened(phrase, start, end)
        )
