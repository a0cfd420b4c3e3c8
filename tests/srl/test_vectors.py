import random
from math import log
from zlib import crc32

import numpy as np
import pytest

from srltk.srl.batch import Labellings
from srltk.srl.features.hashing import Hashing
from srltk.srl.features.vectors import FIRST_INDEX, Named
from srltk.srl.rerank.features import REAL_FEATURES, confidence_features
from srltk.syntax.column import Column
from srltk.syntax.tree import Tree
from support.batches import scored


@pytest.mark.parametrize("indices", [7, 2**22, 2**31 - 17])
def test_a_features_index_is_a_hash_of_its_name_and_value(indices):
    rng = random.Random(0)
    rows = [["é↑x y"[: rng.randrange(6)] for _ in range(9)] for _ in range(200)]
    columns = map(Column.of, zip(*rows, strict=True))
    features = [Named(np.arange(200), f"b{at}=", column) for at, column in enumerate(columns)]
    vectors = Hashing(indices).vectors(features, 201)
    for at, row in enumerate([*rows, []]):
        hashes = {crc32(f"b{place}={value}".encode()) for place, value in enumerate(row)}
        expected = sorted({each % (2**31 - 17) % indices + 16 for each in hashes})
        assert vectors.columns[vectors.starts[at] : vectors.starts[at + 1]].tolist() == expected


def test_a_model_remembers_the_names_of_all_but_the_rarest_features():
    features = [Named(np.arange(3), "head=", Column.of(["é", "rare", "é"]))]
    hashing = Hashing.remembering(features)
    assert hashing.spellings() == {hashing.vectors(features, 3).columns[0]: "head=é"}


def test_confidence_features_add_up_core_and_other_arguments_apart():
    def terms(boundary, role):
        linear = [1, boundary, role, boundary * role]
        logs = [log(boundary), log(1 - boundary), log(role)]
        return np.array([0.5 * each for each in linear] + [0.175 * each for each in logs])

    given = [(1, 0.9, {"A0": 0.7, "A1": 0.2}), (2, 0.4, {"A1": 0.6, "AM-TMP": 0.3})]
    candidates = scored(Tree("(X (T a) (T b))"), given)
    choices = candidates.roles.take(np.array([0, 2, 1, 3]))
    labellings = Labellings(candidates, np.zeros(3, int), np.zeros(3), np.array([2, 2, 0]), choices)
    nothing = np.zeros(7)
    expected = [
        [*nothing, *terms(0.9, 0.7) + terms(0.4, 0.6)],
        [*terms(0.4, 0.3), *terms(0.9, 0.2)],
        [*nothing, *nothing],
    ]
    found = confidence_features(labellings)
    assert found == pytest.approx(np.array(expected))
    assert 1 + found.shape[1] == max(REAL_FEATURES) < FIRST_INDEX
