"""The exact n likeliest labellings in which no two arguments overlap.

A labelling's probability is a product over all candidates: p(argument)·p(role) for a labelled one,
and 1 - p(argument), or its square (Moschitti, Pighin and Basili 2008), for any other. With n = 1
and no roles this is Equation 2 of Jiang and Ng (2006).

Labelling a node multiplies that product by a gain of its own, so the task is to pick disjoint spans
with the largest gains. Working on spans rather than on the tree also keeps the nodes of a unary
chain from filling the list with the same answer.

A consistent labelling has no core role twice, none that the predicate's roleset lacks, no C- or R-
role before its head, and no argument on the verb's particle. With a margin, a candidate that is
further than that behind being no argument is never one, so its roles need not be scored.
"""

from functools import lru_cache
from math import inf

import numpy as np

from srltk.formats.roles import head_role, is_core
from srltk.runtime.arrays import Flags, Floats, Ints, is_new
from srltk.srl.batch import ANY_ROLE, DIGITS, LEAST_PROBABILITY, Candidates, Labellings, Roles
from srltk.srl.lexicon import Lexicon
from srltk.srl.recipes import Decoding
from srltk.srl.search.lattice import Options, best_answers
from srltk.syntax.column import Column, joint

_BITS = 63
_NO_FRAMES = Lexicon()


def best_labellings(
    candidates: Candidates, decoding: Decoding, lexicon: Lexicon = _NO_FRAMES
) -> Labellings:
    """Without a role model's probabilities, every argument gets the role ARG."""
    count, margin = len(candidates.predicates), inf if decoding.margin is None else decoding.margin
    roles = candidates.roles or _any_role(np.arange(len(candidates)))
    boundary = candidates.likelihood.clip(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
    none = np.log(1 - boundary) * (1 + decoding.square_none)
    gain = np.log(boundary[roles.candidate] * np.maximum(roles.probability, LEAST_PROBABILITY))
    gain -= none[roles.candidate]
    predicate, (start, end) = (
        candidates.predicate[roles.candidate],
        candidates.span[:, roles.candidate],
    )
    rank, *masks = _numbered(tuple(roles.role.values), decoding.consistent)[:, roles.role.codes]
    kept = _within_reach(predicate, gain, masks, margin)
    kept &= candidates.likelihood[roles.candidate] >= decoding.least_boundary
    if decoding.consistent:
        particle = np.array([row.particle for row in candidates.predicates.rows])[predicate]
        kept &= (particle < start) | (particle >= end)
    if decoding.consistent and lexicon.rolesets:
        frames = Column.of(tuple(lexicon.gloss(row)) for row in candidates.predicates.rows)
        kept &= joint(_is_allowed, roles.role, frames[predicate]).test(bool)
    rows = kept.nonzero()[0]
    place = ((predicate[rows] << 12 | end[rows]) << 12 | start[rows]) << 16 | rank[rows]
    order = np.lexsort((-gain[rows], place))
    rows = rows[order[is_new(place[order])]]  # the likeliest node for each span and role
    starts = predicate[rows].searchsorted(np.arange(count + 1))
    options = Options(starts, start[rows], end[rows], gain[rows], *(each[rows] for each in masks))
    base = np.bincount(candidates.predicate, none, count).astype(float)
    found = best_answers(options, base, decoding.n, margin)
    choices = roles.take(rows[found.chosen])
    return Labellings(candidates, found.problem, found.score.round(DIGITS), found.sizes, choices)


def _any_role(candidates: Ints) -> Roles:
    return Roles(
        candidates, Column(np.zeros_like(candidates), [ANY_ROLE]), np.ones(len(candidates))
    )


def _is_allowed(role: str, framed: tuple[str, ...]) -> bool:
    """Few frames list the causer AA, which any verb may have."""
    role = head_role(role)
    return not framed or role in framed or not is_core(role) or role == "AA"


@lru_cache(maxsize=16)
def _numbered(roles: tuple[str, ...], consistent: bool) -> Ints:
    """(4, roles): each one's alphabetical rank, and the bits that it sets, needs and forbids."""
    heads = {head_role(role) for role in roles if is_core(role) or head_role(role) != role}
    bits = {role: 1 << at for at, role in enumerate(sorted(heads)[:_BITS]) if consistent}
    table = []
    for rank, role in zip(np.argsort(roles).argsort().tolist(), roles, strict=True):
        own, head = bits.get(role, 0), head_role(role)
        needs = 0 if head == role else bits.get(head, 0)
        table.append((rank, own, needs, own if is_core(role) else 0))
    return np.array(table, np.int64).reshape(-1, 4).T


def _within_reach(predicate: Ints, gain: Floats, masks: list[Ints], margin: float) -> Flags:
    """An option that costs more than the margin can still pay, as the head of others that gain."""
    sets, needs, _ = masks
    kept, enabled = gain >= -margin, (needs != 0) & (gain > 0)
    if enabled.any():
        wanted = np.zeros(predicate[-1] + 1, np.int64)
        np.bitwise_or.at(wanted, predicate[enabled], needs[enabled])
        bonus = np.bincount(predicate[enabled], gain[enabled], len(wanted))
        kept |= (sets & wanted[predicate] != 0) & (gain + bonus[predicate] >= -margin)
    return kept
