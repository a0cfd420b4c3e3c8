import random
from math import log

import numpy as np
import pytest

from srltk.srl.features.extraction import FIRST_HASHED_INDEX, index_of
from srltk.srl.joint_features import confidence_features
from srltk.srl.preferences import PROBABILITY_INDEX
from srltk.srl.vectors import binary_vectors


def test_compiled_hashing_numbers_features_as_the_line_writer_does():
    rng = random.Random(0)
    pairs = [f"b{rng.randrange(9)}={'é↑x y'[: rng.randrange(6)]}" for _ in range(60)]
    rows = [rng.choices(pairs, k=rng.randrange(70)) for _ in range(200)] + [[]]
    vectors = binary_vectors(rows)
    for at, row in enumerate(rows):
        found = vectors.columns[vectors.starts[at] : vectors.starts[at + 1]]
        assert found.tolist() == sorted(set(map(index_of, row)))


def test_confidence_features_add_up_core_and_other_arguments_apart():
    def terms(boundary, role):
        linear = [1, boundary, role, boundary * role]
        logs = [log(boundary), log(1 - boundary), log(role)]
        return np.array([0.5 * each for each in linear] + [0.175 * each for each in logs])

    candidates = [
        {"node": 1, "boundary": 0.9, "roles": {"A0": 0.7, "A1": 0.2}},
        {"node": 5, "boundary": 0.4, "roles": {"A1": 0.6, "AM-TMP": 0.3}},
    ]
    labellings = [[[1, "A0"], [5, "A1"]], [[1, "A1"], [5, "AM-TMP"]], []]
    predicate = {"candidates": candidates, "nbest": [{"nodes": nodes} for nodes in labellings]}
    nothing = np.zeros(7)
    expected = [
        [*nothing, *terms(0.9, 0.7) + terms(0.4, 0.6)],
        [*terms(0.4, 0.3), *terms(0.9, 0.2)],
        [*nothing, *nothing],
    ]
    found = confidence_features([predicate, predicate])
    assert found == pytest.approx(np.array(expected * 2))
    assert PROBABILITY_INDEX + found.shape[1] < FIRST_HASHED_INDEX
