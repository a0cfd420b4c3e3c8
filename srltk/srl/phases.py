"""Scoring identification and classification each by itself (Jiang and Ng 2006, section 5.1).

Both count nodes, as the local models see them: a support verb is one, and so is each piece of an
argument. The scorer's overall F1 counts whole arguments instead.
"""

from collections.abc import Iterable

from srltk.formats.records import Predicate, Record
from srltk.scoring.counts import Counts, count_arguments
from srltk.srl.arguments import arguments_of, gold_labelling
from srltk.srl.local import LocalModel
from srltk.srl.nbest import add_nbest, best_labellings
from srltk.srl.predicates import predicates_in
from srltk.srl.recipes import Decoding
from srltk.syntax.tree import Tree

_EQUATION_2 = Decoding(n=1, margin=0)


def gold_roles(records: Iterable[Record]) -> list[str]:
    """For each candidate its gold role, or a blank."""
    roles = []
    for _, tree, predicate in predicates_in(records):
        gold = gold_labelling(tree, predicate)
        roles += [gold.get(candidate["node"], "") for candidate in predicate["candidates"]]
    return roles


def lost_arguments(tree: Tree, predicate: Predicate) -> int:
    """How many gold arguments no labelling of nodes can give."""
    choices = [(node, role, 1.0) for node, role in gold_labelling(tree, predicate).items()]
    return count_arguments(predicate["gold"], arguments_of(tree, tree.words, choices)).missed


def identification(records: list[Record]) -> Counts:
    """For candidates that have boundary probabilities. Lost arguments count as missed."""
    counts = Counts()
    for _, tree, predicate in predicates_in(records):
        [(_, choices)] = best_labellings(predicate["candidates"], _EQUATION_2, roles=False)
        found, wanted = (
            {(tree.starts[node], tree.ends[node]) for node in nodes}
            for nodes in ([choice.node for choice in choices], gold_labelling(tree, predicate))
        )
        missed = len(wanted - found) + lost_arguments(tree, predicate)
        counts += Counts(len(found & wanted), len(found - wanted), missed)
    return counts


def on_gold_nodes(records: list[Record]) -> list[Record]:
    """A copy as a perfect boundary model would leave it, without the other candidates."""
    copies = []
    for record, tree, predicate in predicates_in(records):
        gold = gold_labelling(tree, predicate)
        candidates = [c | {"boundary": 1.0} for c in predicate["candidates"] if c["node"] in gold]
        copy = predicate | {"candidates": candidates, "prepared": dict(predicate["prepared"])}
        copies.append(record | {"predicates": [copy]})
    return copies


def classification(model: LocalModel, records: list[Record]) -> Counts:
    """A role model on the gold nodes. Its F1 is its accuracy."""
    records = on_gold_nodes(records)
    model.apply(add_nbest(records, _EQUATION_2))
    if not model.neighbours:
        add_nbest(records, _EQUATION_2)
    given = [role for *_, p in predicates_in(records) for _, role in p["nbest"][0]["nodes"]]
    correct = sum(a == b for a, b in zip(given, gold_roles(records), strict=True))
    return Counts(correct, len(given) - correct, len(given) - correct)
