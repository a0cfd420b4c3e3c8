"""Scoring identification and classification each by itself (Jiang and Ng 2006, section 5.1).

Both count nodes, as the local models see them: a support verb is one, and so is each piece of an
argument. The scorer's overall F1 counts whole arguments instead.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from srltk.scoring.counts import Counts, count_arguments
from srltk.srl.batch import Candidates, Labellings, Predicate
from srltk.srl.candidates.gold import gold_labelling, gold_roles
from srltk.srl.local.model import LocalModel
from srltk.srl.recipes import Decoding
from srltk.srl.rerank.preferences import counts_of
from srltk.srl.search.arguments import joined
from srltk.srl.search.nbest import best_labellings

_EQUATION_2 = Decoding(n=1, margin=0)


def _gold_pieces(row: Predicate) -> list[tuple[str, int, int, float]]:
    tree, labelling = row.sentence.tree, gold_labelling(row)
    return [(role, tree.starts[node], tree.ends[node], 1.0) for node, role in labelling.items()]


def lost_arguments(rows: Iterable[Predicate]) -> int:
    """How many gold arguments no labelling of nodes can give."""
    return sum(count_arguments(row.gold or [], joined(_gold_pieces(row))).missed for row in rows)


def identification(candidates: Candidates) -> Counts:
    """For candidates that have boundary probabilities. Lost arguments count as missed."""
    chosen = best_labellings(replace(candidates, roles=None), _EQUATION_2).choices.candidate
    rows = candidates.predicates.rows
    found = set(zip(candidates.predicate[chosen], *candidates.span[:, chosen], strict=True))
    wanted = {(at, *piece[1:3]) for at, row in enumerate(rows) for piece in _gold_pieces(row)}
    missed = len(wanted - found) + lost_arguments(rows)
    return Counts(len(found & wanted), len(found - wanted), missed)


def on_gold_nodes(candidates: Candidates) -> Candidates:
    """As a perfect boundary model would leave them, without the other candidates."""
    kept = candidates.take(gold_roles(candidates).test(bool).nonzero()[0])
    return replace(kept, boundary=np.ones(len(kept)))


def classification(model: LocalModel, candidates: Candidates) -> Counts:
    """A role model on the gold nodes. Its F1 is its accuracy."""
    arguments = on_gold_nodes(candidates)
    if model.neighbours:
        labellings = model.named(best_labellings(arguments, _EQUATION_2))
    else:
        labellings = best_labellings(model.apply(arguments), _EQUATION_2)
    given, wanted = labellings.choices.role.tolist(), gold_roles(arguments).tolist()
    correct = sum(a == b for a, b in zip(given, wanted, strict=True))
    return Counts(correct, len(given) - correct, len(given) - correct)


def overall(labellings: Labellings) -> Counts:
    """The winners, as eval-conll scores them."""
    return sum(counts_of(labellings.take(labellings.winners)), Counts())
