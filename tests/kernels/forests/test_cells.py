import random

import pytest

from srltk.kernels.forests.cells import distinct_cells


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_cells_are_numbered_in_order_of_appearance(count):
    generator = random.Random(count)
    cells = ["".join(generator.choices("a→ \n", k=generator.randrange(7))) for _ in range(count)]
    distinct, places = distinct_cells("\t".join([*cells, ""]), "\t", count)
    assert distinct == list(dict.fromkeys(cells))
    assert [distinct[place] for place in places] == cells


def test_one_long_cell_fits():
    assert distinct_cells("é" * 10_000 + "\t", "\t", 1)[0] == ["é" * 10_000]
