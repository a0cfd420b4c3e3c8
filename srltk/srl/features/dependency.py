"""Features from a dependency parse, which the records of `srltk parse` have beside their tree.

They are NULL in a sentence without one, so a model can learn how far to trust each kind of tree.
"""

import numpy as np

from srltk.runtime.arrays import Ints, Owned
from srltk.srl.features.constituent import Words
from srltk.srl.features.context import Pairs, Targets
from srltk.srl.features.registry import of_pair, of_predicate
from srltk.syntax.column import Column, joint
from srltk.syntax.treebank import NULL

_KIN = ("self", "child", "parent", "sister", "grandchild", "grandparent", "uncle", "far")
_CORE = "nsubj nsubjpass csubj dobj dative attr acomp oprd ccomp xcomp agent expl prt auxpass"


@of_predicate("predicate-relation")
def dependency_of_predicate(p: Targets) -> Words:
    return p.predicates.dependencies.labels[p.token]


@of_predicate("relations")
def dependencies_under_predicate(p: Targets) -> Words:
    heads, labels, _ = p.predicates.dependencies
    tokens = labels.among(*_CORE.split()).nonzero()[0]
    above, below = Owned.union(Owned(heads[tokens], tokens))
    runs = labels[below].slices(above.searchsorted(p.token), above.searchsorted(p.token, "right"))
    return runs.map(" ".join)


def _top_word(c: Pairs) -> Ints:
    """The candidate's word that is highest among the dependencies."""
    t, size = c.treebank, len(c.treebank.words)
    ranks = c.targets.predicates.dependencies.depths * size + np.arange(size)
    cuts = np.column_stack([t.starts[c.node], t.ends[c.node]]).ravel()
    return np.minimum.reduceat(ranks, cuts)[::2] % size


@of_pair("relation")
def dependency_of_candidate(c: Pairs) -> Words:
    return c.targets.predicates.dependencies.labels[_top_word(c)]


@of_pair("link")
def dependency_and_kinship_to_predicate(c: Pairs) -> Words:
    (up, labels, _), own, other = c.targets.predicates.dependencies, _top_word(c), c.token
    pairs = [(own, other), (up[own], other), (own, up[other]), (up[own], up[other])]
    pairs += [(up[up[own]], other), (own, up[up[other]]), (up[own], up[up[other]]), (own, own)]
    kin = Column(np.argmax([a == b for a, b in pairs], axis=0), _KIN)
    return joint("{} {}".format, labels[own], kin).where(up[other] >= 0, NULL)
