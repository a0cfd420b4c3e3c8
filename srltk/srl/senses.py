"""A predicate's roleset, from a classifier for each lemma that had several in training."""

from collections import defaultdict
from dataclasses import dataclass, field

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
from srltk.srl.predicates import predicates_in
from srltk.syntax.tree import Tree

_COST = 3.0


@dataclass(frozen=True)
class Senses:
    rolesets: dict[str, list[str]] = field(default_factory=dict)  # by "kind lemma"
    weights: dict[str, Weights] = field(default_factory=dict)  # for those with a choice

    def apply(self, records: list[Record]) -> None:
        """Add "roleset", unless training had no senses. An unseen lemma gets its first, 01."""
        for _, tree, predicate in predicates_in(records if self.rolesets else ()):
            key, choice = _key(predicate), 0
            if key in self.weights:
                choice = best_class(self.weights[key], _cues(tree, predicate["token"]))
            known = self.rolesets.get(key)
            predicate["roleset"] = known[choice] if known else f"{predicate['lemma']}.01"


def train_senses(records: list[Record]) -> Senses:
    uses: dict[str, list[tuple[str, Tree, int]]] = defaultdict(list)
    for _, tree, predicate in predicates_in(records):
        roleset = predicate.get("gold_roleset")
        if roleset and not roleset.endswith(".XX"):  # PropBank's mark for an undecided sense
            uses[_key(predicate)].append((roleset, tree, predicate["token"]))
    senses = Senses()
    for key, used in sorted(uses.items()):
        senses.rolesets[key] = rolesets = sorted({roleset for roleset, *_ in used})
        if len(rolesets) > 1:
            rows = (_cues(tree, token) for _, tree, token in used)
            labels = [rolesets.index(roleset) for roleset, *_ in used]
            senses.weights[key] = learn_weights(rows, labels, _COST)
    return senses


def _key(predicate: Predicate) -> str:
    return f"{predicate['kind']} {predicate['lemma']}"


def _cues(tree: Tree, token: int) -> list[str]:
    node, labels = tree.tag_nodes[token], tree.labels
    sisters = next_sisters(tree, node)
    cues = [
        f"word {word_at(tree, token)}",
        f"tag {labels[node]}",
        f"before {word_at(tree, token - 1)}",
        f"after {word_at(tree, token + 1)}",
        f"tag-after {tag_at(tree, token + 1)}",
        f"above {' '.join(labels_above(tree, node))}",
        f"frame {' '.join([labels[sister] for sister in sisters])}",
    ]
    for sister in sisters:
        label = labels[sister]
        cues += (
            f"sister {label}",
            f"first {label} {word_at(tree, tree.starts[sister])}",
            f"last {word_at(tree, tree.ends[sister] - 1)}",
        )
    return cues
