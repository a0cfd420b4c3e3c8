"""Finding the predicates of a sentence, by a rule or as a training corpus would have them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from srltk.srl.batch import Predicate, Sentence
from srltk.srl.lexicon import Lexicon
from srltk.srl.predicates.cues import (
    Weights,
    best_class,
    labels_above,
    learn_weights,
    next_sisters,
    tag_at,
    word_at,
)
from srltk.syntax.lemmas import kind_of, lemmas_of
from srltk.syntax.tree import Tree

_AUXILIARIES = ("be", "have", "do", "get")
_CODE = re.compile(r"\w[./\\_=@:]\w|^[a-z]{2,}[A-Z][a-z]|^[^a-zA-Z]+$|^[-/.~_$<]")
_COST = 3.0


@dataclass(frozen=True)
class Finder:
    """Without weights it follows the rule: every verb but the auxiliaries and "be"."""

    weights: dict[str, Weights] = field(default_factory=dict)  # for each kind that it finds
    framed: list[str] = field(default_factory=list)  # "kind lemma", from the lexicon
    seen: list[str] = field(default_factory=list)  # the same, from the training data
    renamed: dict[str, str] = field(default_factory=dict)  # the corpus's lemma, where it differs

    def find(self, tree: Tree) -> Iterator[tuple[int, str]]:
        """Each predicate's token and kind."""
        finds_verbs = "verb" in self.weights or not self.weights
        for token, kind in enumerate(map(kind_of, tree.tags)):
            if kind == "other" or (kind == "verb" and _CODE.search(tree.words[token])):
                continue
            if finds_verbs and self._is_sure_verb(tree, token, kind):
                yield token, "verb"
            elif kind in self.weights and best_class(self.weights[kind], self.cues(tree, token)):
                yield token, kind

    def _is_sure_verb(self, tree: Tree, token: int, kind: str) -> bool:
        """What the rule finds, or with weights, what a small corpus may not have taught."""
        node = tree.tag_nodes[token]
        if kind != "verb":  # a parser may build a VP for a command, and yet tag its verb as a noun
            is_first = node > 0 and tree.labels[node - 1] == "VP"
            return is_first and not any(map(_is_verbal, _labels_after(tree, token)))
        lemma, after = self._base_form(word_at(tree, token), kind), _labels_after(tree, token)
        if lemma == "be" or (lemma in _AUXILIARIES and "VP" in after):
            return False
        return not self.weights or ("NP" in after and labels_above(tree, node)[0] == "VP")

    @cached_property
    def _framed(self) -> frozenset[str]:
        return frozenset(self.framed)

    @cached_property
    def _known(self) -> frozenset[str]:
        return self._framed.union(self.seen)

    def _base_form(self, word: str, kind: str) -> str:
        lemmas = lemmas_of(word, kind)
        for lemma in lemmas:
            if f"{kind} {lemma}" in self._known:
                return lemma
        return lemmas[0]

    def lemma(self, tree: Tree, token: int, kind: str) -> str:
        base = self._base_form(word_at(tree, token), kind)
        return self.renamed.get(f"{kind} {base}", base)

    def cues(self, tree: Tree, token: int) -> list[str]:
        node, word = tree.tag_nodes[token], word_at(tree, token)
        kind = kind_of(tag := tree.labels[node])
        lemma, sisters = self._base_form(word, kind), _labels_after(tree, token)
        parent, grandparent = labels_above(tree, node)
        sister, is_framed = "".join(sisters[:1]), f"{kind} {lemma}" in self._framed
        before, after = tag_at(tree, token - 1), tag_at(tree, token + 1)
        return [
            f"lemma {lemma}",
            f"word {word}",
            f"ending {lemma[-3:]}",
            f"tag {tag} {is_framed}",
            f"above {parent} {grandparent}",
            f"place {tag} {parent} {sister}",
            f"use {lemma} {'VP' if 'VP' in sisters else sister}",
            f"auxiliary {lemma in _AUXILIARIES} {'VP' in sisters}",
            f"tag-before {before} {is_framed}",
            f"tag-after {after} {is_framed}",
            f"before {word_at(tree, token - 1)}",
            f"after {word_at(tree, token + 1)}",
            f"around {before} {after}",
        ]


def _labels_after(tree: Tree, token: int) -> list[str]:
    return [tree.labels[sister] for sister in next_sisters(tree, tree.tag_nodes[token])]


def _is_verbal(label: str) -> bool:
    return label.startswith(("V", "MD"))


def is_auxiliary(predicate: Predicate) -> bool:
    is_candidate = predicate.lemma in _AUXILIARIES and predicate.kind == "verb"
    return is_candidate and "VP" in _labels_after(predicate.sentence.tree, predicate.token)


def train_lemmas(named: Iterable[tuple[str, str, str]], lexicon: Lexicon) -> Finder:
    """From each kind, word and lemma. Some corpora give "destruction" the lemma "destroy"."""
    uses = Counter(named)
    seen = sorted({f"{kind} {lemma}" for kind, _, lemma in uses})
    finder = Finder(framed=sorted(lexicon.aliases), seen=seen)
    lemmas: dict[str, Counter[str]] = defaultdict(Counter)
    for (kind, word, lemma), times in uses.items():
        lemmas[f"{kind} {finder._base_form(word, kind)}"][lemma] += times
    renamed = {
        word: roleset.rpartition(".")[0].partition("_")[0]
        for word, roleset in lexicon.aliases.items()
        if word not in lexicon.frames
    }
    renamed |= {word: counts.most_common(1)[0][0] for word, counts in lemmas.items()}
    differing = {word: lemma for word, lemma in renamed.items() if not word.endswith(f" {lemma}")}
    return replace(finder, renamed=differing)


def train_finder(finder: Finder, sources: list[tuple[list[Sentence], list[Predicate]]]) -> Finder:
    """Each source, such as a file, teaches only the kinds of predicate that it has.

    A word is a predicate if any copy of its sentence says so.
    """
    taught: dict[str, tuple[Tree, set[str]]] = {}
    marked = set()
    for sentences, predicates in sources:
        kinds = {predicate.kind for predicate in predicates} - {"other"}
        marked |= {(predicate.sentence.tree.text, predicate.token) for predicate in predicates}
        for tree, _ in sentences:
            taught.setdefault(tree.text, (tree, set()))[1].update(kinds)
    examples: dict[str, list[tuple[Tree, int]]] = defaultdict(list)
    for tree, kinds in taught.values():
        for token, kind in enumerate(map(kind_of, tree.tags)):
            if kind in kinds:
                examples[kind].append((tree, token))
    weights = {}
    for kind, listed in sorted(examples.items()):
        labels = [int((tree.text, token) in marked) for tree, token in listed]
        weights[kind] = learn_weights((finder.cues(*each) for each in listed), labels, _COST)
    return replace(finder, weights=weights)
