"""The exact n likeliest labellings in which no two arguments overlap.

A labelling's probability is a product over all candidates: p(argument)·p(role) for a labelled one,
and 1 - p(argument), or its square (Moschitti, Pighin and Basili 2008), for any other. With n = 1
and no roles this is Equation 2 of Jiang and Ng (2006).

Labelling a node multiplies that product by a gain of its own. So the task is to pick disjoint spans
with the largest gains, which one pass from left to right does exactly. Working on spans rather than
on the tree also keeps the nodes of a unary chain from filling the list with the same answer.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import groupby
from math import exp, inf, log
from operator import itemgetter
from typing import NamedTuple

from srltk.formats.records import Predicate, Record, words_of
from srltk.runtime.errors import InputError
from srltk.srl.arguments import arguments_of
from srltk.srl.predicates import Candidate, candidates_of, name_of, predicates_in
from srltk.srl.recipes import Decoding
from srltk.syntax.tree import Tree

DIGITS = 6  # of a probability in a record, so that the order of additions never shows
ANY_ROLE = "ARG"
LEAST_PROBABILITY = 10**-DIGITS
_first = itemgetter(0)


class Choice(NamedTuple):
    node: int
    role: str
    probability: float


Scored = tuple[float, Sequence[Choice]]  # a log-probability and a labelling


def best_labellings(
    candidates: Iterable[Candidate], decoding: Decoding, roles: bool
) -> list[Scored]:
    margin = inf if decoding.margin is None else decoding.margin
    gains: dict[tuple[int, int, str], tuple[float, Choice]] = {}
    all_none = 0.0
    for candidate in candidates:
        boundary = min(max(candidate["boundary"], LEAST_PROBABILITY), 1 - LEAST_PROBABILITY)
        none = log(1 - boundary) * (1 + decoding.square_none)
        all_none += none
        for role, p in candidate.get("roles", {}).items() if roles else ((ANY_ROLE, 1),):
            gain, (start, end) = log(boundary * max(p, LEAST_PROBABILITY)) - none, candidate["span"]
            if gain >= -margin and gain > gains.get((end, start, role), (-inf,))[0]:
                choice = Choice(candidate["node"], role, round(boundary * p, DIGITS))
                gains[end, start, role] = gain, choice
    ends: list[int] = []
    best: list[list[tuple[float, tuple[Choice, ...]]]] = [[(all_none, ())]]  # up to each end
    for end, keys in groupby(sorted(gains), _first):
        merged = best[-1].copy()
        for key in keys:
            gain, choice = gains[key]
            merged += [
                (s + gain, (*chosen, choice)) for s, chosen in best[bisect_right(ends, key[1])]
            ]
        merged.sort(key=_first, reverse=True)
        least = merged[0][0] - margin
        best.append([scored for scored in merged[: decoding.n] if scored[0] >= least])
        ends.append(end)
    return list(best[-1])


def add_nbest(records: list[Record], decoding: Decoding) -> list[Record]:
    """Without a role model's probabilities, every argument gets the role ARG."""
    for record, tree, predicate in predicates_in(records):
        candidates = candidates_of(record, predicate)
        if candidates and "boundary" not in candidates[0]:
            raise InputError(
                f"{name_of(record)} has no boundary probabilities; run 'srltk classify' first"
            )
        roles = any("roles" in c for c in candidates) or "roles" in predicate.get("prepared", ())
        set_labellings(record, tree, predicate, best_labellings(candidates, decoding, roles))
    return records


def set_labellings(record: Record, tree: Tree, predicate: Predicate, listed: list[Scored]) -> None:
    """Store the list, and make its first labelling the answer."""
    words = words_of(record)
    predicate.pop("choice", None)
    predicate["nbest"] = [
        {
            "probability": float(f"{exp(score):.{DIGITS}g}"),
            "log_probability": round(score, DIGITS),
            "nodes": [[node, role] for node, role, _ in choices],
            "arguments": arguments_of(tree, words, choices),
        }
        for score, choices in listed
    ]
    predicate["arguments"] = predicate["nbest"][0]["arguments"]
