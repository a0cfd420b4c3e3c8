"""Small tables of a batch, from a tree and a word."""

from dataclasses import replace

import numpy as np

from srltk.srl.batch import Predicate, Predicates, Roles, Sentence
from srltk.srl.candidates.pruning import candidates_of
from srltk.syntax.column import Column


def predicate_at(tree, token, kind="verb", lemma=None, **fields):
    sentence = Sentence(tree, {"tree": tree.text})
    return Predicate(sentence, token, kind, lemma or tree.words[token], fields=fields)


def candidates_for(tree, word, kind="verb", pruning="none"):
    return candidates_of(Predicates.of([predicate_at(tree, tree.words.index(word), kind)]), pruning)


def scored(tree, listed):
    """Candidates from a node, a boundary and roles for each, in order. The predicate is aside."""
    predicates = Predicates.of([predicate_at(tree, 0)])
    nodes, boundaries, roles = zip(*listed, strict=True)
    entries = [(row, role, p) for row, given in enumerate(roles) for role, p in given.items()]
    rows, names, given = zip(*entries, strict=True)
    return replace(
        candidates_of(predicates, "none"),
        predicate=np.zeros(len(nodes), int),
        node=np.array(nodes),
        boundary=np.array(boundaries),
        roles=Roles(np.array(rows), Column.of(names), np.array(given)),
    )
