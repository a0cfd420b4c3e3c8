"""A sentence's phrases as they are built, with punctuation where the Penn Treebank puts it.

The rules see words only. A mark goes to the lowest phrase that has words on both sides of it, and
the second of a pair of marks follows the first.
"""

from typing import NamedTuple

from srltk.text.dependencies import Dependencies

_CLOSERS = {"-LRB-": "-RRB-", "``": "''"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()}


class Phrase(NamedTuple):
    label: str
    start: int
    end: int
    text: str


class Chart:
    def __init__(self, sentence: Dependencies) -> None:
        self.words = [word.lower() for word in sentence.words]
        self.tags = [*sentence.tags, ""]  # there is no tag before or after the sentence
        self.heads, self.labels = sentence.heads, sentence.labels
        self.leaves = [
            Phrase(tag, at, at + 1, f"({tag} {sentence.words[at]})")
            for at, tag in enumerate(sentence.tags)
        ]
        self.phrases = self.leaves.copy()  # the largest so far that each word heads
        self.wh: set[int] = set()  # the heads of phrases such as "in which town"

    def of(self, words: list[int]) -> list[Phrase]:
        return [self.phrases[word] for word in words]

    def conjuncts(self, right: list[int]) -> tuple[list[int], list[int], list[int]]:
        """A word's own dependents, then the conjunctions and conjuncts, then what all share."""
        labels = [self.labels[other] for other in right]
        if "conj" not in labels:
            return right, [], []
        start, end = labels.index("conj"), len(labels) - labels[::-1].index("conj")
        if "cc" in labels[:start]:
            start = labels.index("cc")
        return right[:start], right[start:end], right[end:]

    def node(self, label: str, parts: list[Phrase]) -> Phrase:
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

    def enclosed(self, phrase: Phrase) -> Phrase:
        """With the brackets or quotation marks that hold nothing else. Speech leaves its own."""
        opener = self.tags[phrase.start - 1]
        if (
            self.tags[phrase.end] != _CLOSERS.get(opener)
            or phrase is self.leaves[phrase.start]
            or (opener == "``" and phrase.label.startswith("S"))
        ):
            return phrase
        return self.widened(phrase, phrase.start - 1, phrase.end + 1)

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
            end += tags[end] == closer
        if phrase.label == "NP" == parts[0].label and tags[end] in (",", ":"):
            end += self._closes_aside(end, parts, marks)
        return self.widened(phrase, start, end)

    def _closes_aside(self, closer: int, parts: list[Phrase], marks: list[int]) -> bool:
        """As the second comma does in "Smith, the chairman, resigned"."""
        words = self.words
        is_list = len(parts) > 3 and any(part.label == "CC" for part in parts)
        openers = [words[mark] for mark in marks if mark == parts[0].end or mark >= parts[-2].end]
        return words[closer] in (",", "--", "—") and words[closer] in openers and not is_list
