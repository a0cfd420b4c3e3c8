"""A predicate's particle and its roleset, from small classifiers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from srltk.srl.batch import Predicate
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
from srltk.syntax.tree import Tree

_COST = 3.0
_OPEN_SENSE = ".XX"  # PropBank's mark for an undecided one
EVERY_PARTICLE: Weights = {"": [-1.0], "label PRT": [2.0]}
_PARTICLES = frozenset(
    """
    about across ahead along apart around aside away back behind by down forth forward in off on out
    over through together up upon
    """.split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Senses:
    rolesets: dict[str, list[str]] = field(default_factory=dict)  # by "kind headword"
    weights: dict[str, Weights] = field(default_factory=dict)  # for those with a choice
    particles: Weights = field(default_factory=dict)  # whether a word joins its verb

    def apply(self, predicate: Predicate, lexicon: Lexicon) -> None:
        """Give it any particle, and a roleset unless training had no senses."""
        if predicate.particle < 0 and self.particles:
            for token, cues in _possible_particles(predicate, lexicon):
                if best_class(self.particles, cues):
                    predicate.join(token)
                    break
        if self.rolesets:
            predicate.roleset = self._roleset(predicate, lexicon)

    def _roleset(self, predicate: Predicate, lexicon: Lexicon) -> str:
        key, tree = f"{predicate.kind} {predicate.headword}", predicate.sentence.tree
        if key in self.weights:
            return self.rolesets[key][best_class(self.weights[key], _cues(tree, predicate.token))]
        if key in self.rolesets:
            return self.rolesets[key][0]
        guess = predicate.headword + (".01" if predicate.particle < 0 else _OPEN_SENSE)
        return lexicon.aliases.get(key, guess)


def train_senses(predicates: Iterable[Predicate], lexicon: Lexicon) -> Senses:
    uses: dict[str, list[tuple[str, Predicate]]] = defaultdict(list)
    particles, joined = [], []
    for predicate in predicates:
        own = predicate.fields.get("gold_predicate_spans", ())
        predicate = replace(predicate, particle=-1)
        for token, cues in list(_possible_particles(predicate, lexicon)):
            particles.append(cues)
            joined.append(int(any(start <= token < end for start, end in own)))
            if joined[-1] and predicate.particle < 0:
                predicate.join(token)
        roleset = predicate.fields.get("gold_roleset")
        if roleset and not roleset.endswith(_OPEN_SENSE):
            uses[f"{predicate.kind} {predicate.headword}"].append((roleset, predicate))
    senses = Senses(particles=learn_weights(particles, joined, _COST) if any(joined) else {})
    for key, used in sorted(uses.items()):
        senses.rolesets[key] = rolesets = sorted({roleset for roleset, _ in used})
        if len(rolesets) > 1:
            rows = (_cues(each.sentence.tree, each.token) for _, each in used)
            labels = [rolesets.index(roleset) for roleset, _ in used]
            senses.weights[key] = learn_weights(rows, labels, _COST)
    return senses


def _possible_particles(predicate: Predicate, lexicon: Lexicon) -> Iterator[tuple[int, list[str]]]:
    """Parsers often take a particle for an adverb, or for a preposition without an object."""
    tree = predicate.sentence.tree
    sisters = (
        next_sisters(tree, tree.tag_nodes[predicate.token]) if predicate.kind == "verb" else []
    )
    for sister in sisters:
        label, token = tree.labels[sister], tree.starts[sister]
        if tree.ends[sister] == token + 1:
            word = word_at(tree, token)
            if label == "PRT" or word in _PARTICLES:
                is_framed = f"verb {predicate.lemma}_{word}" in lexicon.aliases
                cues = [f"label {label}", f"word {word}", f"pair {predicate.lemma} {word}"]
                yield token, [*cues, f"framed {is_framed}", f"framed {is_framed} {label}"]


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
