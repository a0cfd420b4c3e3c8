"""Finding the predicates of a sentence, by a rule or as a training corpus would have them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from srltk.formats.records import Predicate, Record
from srltk.srl.cues import (
    Weights,
    best_class,
    labels_above,
    learn_weights,
    next_sisters,
    tag_at,
    word_at,
)
from srltk.srl.predicates import completed, only, predicates_in
from srltk.syntax.lemmas import kind_of, lemmas_of
from srltk.syntax.tree import Tree, parse_tree

_AUXILIARIES = ("be", "have", "do", "get")
_COST = 3.0


@dataclass(frozen=True)
class Finder:
    """Without weights it follows the rule: every verb but the auxiliaries and "be"."""

    weights: dict[str, Weights] = field(default_factory=dict)  # for each kind that it finds
    framed: list[str] = field(default_factory=list)  # "kind lemma", from the lexicon
    seen: list[str] = field(default_factory=list)  # the same, from the training data
    renamed: dict[str, str] = field(default_factory=dict)  # the corpus's lemma, where it differs

    def apply(self, records: list[Record]) -> None:
        """Give "predicates" to a record without them, and a kind and lemma to those named."""
        for record in records:
            tree = parse_tree(record["tree"])
            if "predicates" not in record:
                record["predicates"] = list(self._predicates(tree))
            unnamed = [p for p in record["predicates"] if "lemma" not in p]
            completed([record])
            for predicate in unnamed:
                predicate["lemma"] = self._lemma(tree.words[predicate["token"]], predicate["kind"])

    def _predicates(self, tree: Tree) -> Iterator[Predicate]:
        for token, kind in enumerate(map(kind_of, tree.tags)):
            if kind in self.weights:
                found = bool(best_class(self.weights[kind], self.cues(tree, token, kind)))
            else:
                found = not self.weights and kind == "verb" and self._is_main_verb(tree, token)
            if found:
                yield {"token": token, "lemma": self._lemma(tree.words[token], kind), "kind": kind}

    def _is_main_verb(self, tree: Tree, token: int) -> bool:
        lemma = self.base_form(tree.words[token], "verb")
        sisters = (tree.labels[sister] for sister in next_sisters(tree, tree.tag_nodes[token]))
        return lemma != "be" and not (lemma in _AUXILIARIES and "VP" in sisters)

    @cached_property
    def _framed(self) -> frozenset[str]:
        return frozenset(self.framed)

    @cached_property
    def _known(self) -> frozenset[str]:
        return self._framed.union(self.seen)

    def base_form(self, word: str, kind: str) -> str:
        lemmas = lemmas_of(word.replace("’", "'"), kind)
        for lemma in lemmas:
            if f"{kind} {lemma}" in self._known:
                return lemma
        return lemmas[0]

    def _lemma(self, word: str, kind: str) -> str:
        base = self.base_form(word, kind)
        return self.renamed.get(f"{kind} {base}", base)

    def cues(self, tree: Tree, token: int, kind: str) -> list[str]:
        node, word = tree.tag_nodes[token], word_at(tree, token)
        lemma, tag = self.base_form(word, kind), tree.labels[node]
        parent, grandparent = labels_above(tree, node)
        sisters = [tree.labels[sister] for sister in next_sisters(tree, node)]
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


def train_finder(sources: Iterable[list[Record]], framed: Iterable[str] = ()) -> Finder:
    """Each source, such as a file, teaches only the kinds of predicate that it has.

    A word is a predicate if any copy of its sentence says so.
    """
    records: list[Record] = []
    taught: dict[str, set[str]] = defaultdict(set)  # each tree's kinds
    for source in sources:
        named = completed(only(source, bool))
        records += named
        kinds = {predicate["kind"] for record in named for predicate in record["predicates"]}
        for record in source:
            if "predicates" in record:
                taught[record["tree"]] |= kinds - {"other"}
    finder = _with_lemmas(records, sorted(framed))
    marked = {(record["tree"], p["token"]) for record in records for p in record["predicates"]}
    examples: dict[str, list[tuple[Tree, int, bool]]] = defaultdict(list)
    for text, kinds in taught.items():
        tree = parse_tree(text)
        for token, kind in enumerate(map(kind_of, tree.tags)):
            if kind in kinds:
                examples[kind].append((tree, token, (text, token) in marked))
    for kind, listed in sorted(examples.items()):
        rows = (finder.cues(tree, token, kind) for tree, token, _ in listed)
        finder.weights[kind] = learn_weights(rows, [int(label) for *_, label in listed], _COST)
    return finder


def _with_lemmas(records: list[Record], framed: list[str]) -> Finder:
    """Some corpora give "destruction" the lemma "destroy"."""
    uses = Counter(
        (p["kind"], tree.words[p["token"]], p["lemma"]) for _, tree, p in predicates_in(records)
    )
    finder = Finder(framed=framed, seen=sorted({f"{kind} {lemma}" for kind, _, lemma in uses}))
    lemmas: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for (kind, word, lemma), times in uses.items():
        lemmas[kind, finder.base_form(word, kind)][lemma] += times
    commonest = {key: counts.most_common(1)[0][0] for key, counts in lemmas.items()}
    renamed = {f"{k} {base}": lemma for (k, base), lemma in commonest.items() if lemma != base}
    return replace(finder, renamed=renamed)
