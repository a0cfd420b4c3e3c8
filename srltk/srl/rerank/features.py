"""Features of a whole labelling, for the re-ranker, built from those of its candidates."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from srltk.formats.roles import head_role, is_core
from srltk.runtime.arrays import Floats, starts_of
from srltk.srl.batch import LEAST_PROBABILITY, Labellings
from srltk.srl.features.vectors import Named
from srltk.syntax.column import Column, joint

# A re-ranker uses those of these that its training records have.
OF_PREDICATE = ("b1", "voice", "frame", "clause")
OF_ARGUMENT = ("b3", "marker", "projected-path", "b5")
USED = OF_PREDICATE + OF_ARGUMENT
PROBABILITY_INDEX = 1  # the confidences follow it
_PROBABILITY_SCALE = 0.25  # so that it weighs about as much as a normalised tree
_LINEAR_SCALE, _LOG_SCALE = 0.5, 0.175
DESCRIPTIONS = {
    "order": "order of core roles",
    "roles": "set of core roles",
    "role": "an argument's role",
    "count": "number of other arguments",
    "after": "two roles in a row",
    "repeated": "repeated role",
    "repeated-core": "the repeated role is a core role",
    "orphan": "prefix of a role without its head",
}
_SUMS = "number;p(argument);p(role);p(argument)·p(role);log p(argument);log p(none);log p(role)"
REAL_FEATURES = dict(
    enumerate(
        ["log-probability of the labelling, less the likeliest's"]
        + [f"{kind} arguments: {term}" for kind in ("other", "core") for term in _SUMS.split(";")],
        PROBABILITY_INDEX,
    )
)


def joint_features(labellings: Labellings, names: Sequence[str]) -> list[Named]:
    """For lists that each have an argument somewhere."""
    candidates, (chosen, role, _) = labellings.candidates, labellings.choices
    rows, starts = np.arange(len(labellings)), labellings.choice_starts
    owners = rows.repeat(labellings.sizes)
    is_left = candidates.node < candidates.predicates.node[candidates.predicate]
    on_left = Column.of_numbers(np.diff(starts_of(is_left[chosen])[starts]))
    roles = role.runs(starts)
    core = joint(_core_roles, roles, on_left)
    order, present = core.map(" ".join), core.map(lambda roles: " ".join(sorted(roles)))
    about = candidates.starts[labellings.predicate]  # any candidate has its predicate's features
    voice = candidates.features["voice"][about] if "voice" in names else None
    order = joint("{} voice={}".format, order, voice) if voice else order.map("{} ".format)
    places, irregularities = roles.map(_of_sequence).flattened()
    features = [Named(rows, "order=", order), Named(places, "", irregularities)]
    for name in names:
        pair, values = f"{{}} {name}={{}}".format, candidates.features[name]
        if name in OF_PREDICATE:
            features.append(Named(rows, "order=", joint(pair, order, values[about])))
            features.append(Named(rows, "roles=", joint(pair, present, values[about])))
        else:
            features.append(Named(owners, "role=", joint(pair, role, values[chosen])))
    return features


@lru_cache(maxsize=2**14)
def _core_roles(roles: tuple[str, ...], on_left: int) -> tuple[str, ...]:
    return (*filter(is_core, roles[:on_left]), "V", *filter(is_core, roles[on_left:]))


@lru_cache(maxsize=2**14)
def _of_sequence(roles: tuple[str, ...]) -> tuple[str, ...]:
    def features() -> Iterator[str]:
        yield f"count={len(roles) - sum(map(is_core, roles))}"
        for at, role in enumerate(roles):
            yield f"after={roles[at - 1] if at else ''} {role}"
            if role in roles[:at]:
                yield from (f"repeated={role}", f"repeated-core={len(role) == 2}")
            if head_role(role) not in (role, *roles[:at]):
                yield f"orphan={role[0]}"

    return tuple(features())


def probability_features(labellings: Labellings) -> Floats:
    """How far each labelling's log-probability is behind the first's."""
    logs = labellings.log_probability
    return _PROBABILITY_SCALE * (logs - logs[labellings.starts[labellings.predicate]])


def confidence_features(labellings: Labellings) -> Floats:
    """A row for each labelling: how sure the local models were of its other and core arguments.

    The search multiplies p(argument) and p(role) as if both were equally reliable and every error
    cost the same. Sums over the arguments of each part let the re-ranker weigh them afresh for F1.
    """
    (chosen, roles, role), height = labellings.choices, len(labellings)
    groups = 2 * np.arange(height).repeat(labellings.sizes) + roles.test(is_core)
    boundary = labellings.candidates.likelihood[chosen]
    linear = np.array([np.ones(len(role)), boundary, role, boundary * role])
    logs = np.log(np.maximum([boundary, 1 - boundary, role], LEAST_PROBABILITY))
    terms = [*(_LINEAR_SCALE * linear), *(_LOG_SCALE * logs)]
    sums = [np.bincount(groups, term, 2 * height) for term in terms]
    return np.array(sums, float).T.reshape(height, -1)
