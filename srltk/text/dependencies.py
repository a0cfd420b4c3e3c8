"""A sentence's dependencies, as plain lists."""

from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from spacy.tokens import Doc

SUBJECTS = frozenset({"nsubj", "nsubjpass", "csubj", "csubjpass", "expl"})
AUXILIARIES = frozenset({"aux", "auxpass"})
RUN_ON = "run-on"  # our own label, for a clause that only stands beside its head's


class Dependencies(NamedTuple):
    """The labels are those of spaCy's English pipelines (Choi and Palmer 2012)."""

    words: list[str]
    tags: list[str]
    heads: list[int]  # -1 at a root
    labels: list[str]

    def dependents(self) -> list[list[int]]:
        """Each word's dependents, in order. The roots come last, and so at index -1."""
        below: list[list[int]] = [[] for _ in range(len(self.heads) + 1)]
        for word, head in enumerate(self.heads):
            below[head].append(word)
        return below

    def part(self, start: int, end: int) -> "Dependencies":
        heads = [head - start if start <= head < end else -1 for head in self.heads[start:end]]
        return Dependencies(
            self.words[start:end], self.tags[start:end], heads, self.labels[start:end]
        )

    def joined(self, owners: list[int], words: list[str]) -> "Dependencies":
        """The dependencies of `words`, if our word p is a part of `words[owners[p]]`."""
        if len(words) == len(owners):
            return self._replace(words=words)
        depths = [0] * len(owners)
        for part in top_down(self.dependents()):
            depths[part] = depths[self.heads[part]] + 1
        chiefs = [0] * len(words)
        for part in sorted(range(len(owners)), key=lambda part: -depths[part]):
            chiefs[owners[part]] = part  # the highest part wins, so no cycle can arise
        tags = [self.tags[part] for part in chiefs]
        for word, part in enumerate(chiefs):
            is_modifier = self.labels[part] in ("amod", "acomp", "compound", "nmod")
            if is_modifier and words[word] != self.words[part] and tags[word] != "NNP":
                tags[word] = "JJ" if owners.count(word) > 1 else tags[word]
        heads = [-1 if self.heads[part] < 0 else owners[self.heads[part]] for part in chiefs]
        return Dependencies(words, tags, heads, [self.labels[part] for part in chiefs])


def dependencies_of(doc: "Doc") -> Dependencies:
    *names, steps = doc.to_array(["ORTH", "TAG", "DEP", "HEAD"]).T
    strings: Any = doc.vocab.strings
    words, tags, labels = ([strings[key] for key in row.tolist()] for row in names)
    heads = [at + step if step else -1 for at, step in enumerate(steps.astype(int).tolist())]
    return Dependencies(words, tags, heads, labels)


def top_down(dependents: list[list[int]]) -> list[int]:
    """The words, each after its head."""
    order = dependents[-1].copy()
    for word in order:
        order += dependents[word]
    return order
