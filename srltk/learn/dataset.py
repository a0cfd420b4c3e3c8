"""Examples in memory, with what their lines say of them."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from srltk.formats.tk_examples import Block
from srltk.kernels.examples import Examples
from srltk.runtime.arrays import Floats, Ints


class Dataset(NamedTuple):
    examples: Examples
    labels: Floats
    queries: Ints  # examples are ranked within these
    costs: Floats  # factors on C

    @staticmethod
    def of_blocks(blocks: Iterable[Block]) -> "Dataset":
        examples, columns = Examples(), [(np.empty(0), np.empty(0, np.int64), np.empty(0))]
        for block in blocks:
            examples = examples.plus_block(block)
            columns.append((block.lines.labels, block.lines.queries, block.lines.costs))
        return Dataset(examples, *map(np.concatenate, zip(*columns, strict=True)))
