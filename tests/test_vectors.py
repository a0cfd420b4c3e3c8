import random

from srltk.srl.features.extraction import index_of
from srltk.srl.vectors import binary_vectors


def test_compiled_hashing_numbers_features_as_the_line_writer_does():
    rng = random.Random(0)
    pairs = [f"b{rng.randrange(9)}={'é↑x y'[: rng.randrange(6)]}" for _ in range(60)]
    rows = [rng.choices(pairs, k=rng.randrange(70)) for _ in range(200)] + [[]]
    vectors = binary_vectors(rows)
    for at, row in enumerate(rows):
        found = vectors.columns[vectors.starts[at] : vectors.starts[at + 1]]
        assert found.tolist() == sorted(set(map(index_of, row)))
