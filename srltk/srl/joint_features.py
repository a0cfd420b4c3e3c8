"""Flat features of a whole labelling, for the re-ranker, built from those of its candidates."""

from collections.abc import Iterator, Sequence

import numpy as np

from srltk.formats.records import Predicate
from srltk.runtime.compiled import Floats
from srltk.srl.inputs import picker
from srltk.srl.nbest import LEAST_PROBABILITY

# A re-ranker uses those of these that its training records have.
OF_PREDICATE = ("b1", "voice", "frame", "clause")
OF_ARGUMENT = ("b3", "marker", "projected-path", "b5")
USED = OF_PREDICATE + OF_ARGUMENT
_LINEAR_SCALE, _LOG_SCALE = 0.5, 0.175


def joint_features(predicate: Predicate, names: Sequence[str]) -> Iterator[list[str]]:
    """For each labelling of the n-best list."""
    pick = picker(predicate["prepared"]["features"], tuple(names))
    shared = sum(name in OF_PREDICATE for name in names)
    texts = {candidate["node"]: candidate["features"] for candidate in predicate["candidates"]}
    starts = {candidate["node"]: candidate["span"][0] for candidate in predicate["candidates"]}
    used = {node for labelling in predicate["nbest"] for node, _ in labelling["nodes"]}
    described = {node: pick(texts[node]) for node in used}
    about = next(iter(described.values()), ())[:shared]
    voice = "".join(pair for pair in about if pair.startswith("voice="))
    for labelling in predicate["nbest"]:
        nodes = labelling["nodes"]
        core = [(node, role) for node, role in nodes if _is_core(role)]
        order = [role for _, role in core]
        order.insert(sum(starts[node] < predicate["token"] for node, _ in core), "V")
        sequence, present = " ".join(order), " ".join(sorted(order))
        features = [f"order={sequence} {voice}", f"count={len(nodes) - len(core)}"]
        features += [f"order={sequence} {voice} {pair}" for pair in about]
        features += [f"roles={present} {pair}" for pair in about]
        roles = [role for _, role in nodes]
        for at, (node, role) in enumerate(nodes):
            features += [f"role={role} {pair}" for pair in described[node][shared:]]
            features.append(f"after={roles[at - 1] if at else ''} {role}")
            if role in roles[:at]:
                features += [f"repeated={role}", f"repeated-core={len(role) == 2}"]
            if role[:2] in ("R-", "C-") and role[2:] not in roles[:at]:
                features.append(f"orphan={role[0]}")
        yield features


def confidence_features(predicates: Sequence[Predicate]) -> Floats:
    """A row for each labelling: how sure the local models were of its core and other arguments.

    The search multiplies p(argument) and p(role) as if both were equally reliable and every error
    cost the same. Sums over the arguments of each part let the re-ranker weigh them afresh for F1.
    """
    arguments, height = [], 0
    for predicate in predicates:
        by_node = {candidate["node"]: candidate for candidate in predicate["candidates"]}
        for labelling in predicate["nbest"]:
            for node, role in labelling["nodes"]:
                candidate = by_node[node]
                given = candidate.get("boundary", 1), candidate.get("roles", {}).get(role, 1)
                arguments.append((2 * height + _is_core(role), *given))
            height += 1
    groups, boundary, role = np.array(arguments, float).reshape(-1, 3).T
    linear = np.array([np.ones(len(role)), boundary, role, boundary * role])
    logs = np.log(np.maximum([boundary, 1 - boundary, role], LEAST_PROBABILITY))
    terms = [*(_LINEAR_SCALE * linear), *(_LOG_SCALE * logs)]
    sums = [np.bincount(groups.astype(int), term, 2 * height) for term in terms]
    return np.array(sums, float).T.reshape(height, -1)


def _is_core(role: str) -> bool:
    return role[:1] == "A" and len(role) == 2
