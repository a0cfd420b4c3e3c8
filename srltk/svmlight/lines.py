"""Example lines as each dialect reads and writes them."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from srltk.formats.files import FilePath, display_name
from srltk.formats.tk_examples import Block, read_blocks
from srltk.kernels.examples import Examples
from srltk.kernels.settings import KernelSettings
from srltk.kernels.sparse import Sparse
from srltk.runtime.compiled import Floats, Ints
from srltk.runtime.errors import InputError

_EMPTY_WORD = re.compile(rb"(\([^\s()]*) \)")


class Labelled(NamedTuple):
    examples: Examples
    labels: Floats
    queries: Ints
    costs: Floats


def read_examples(path: FilePath, settings: KernelSettings, dialect: str) -> Labelled:
    examples, columns = Examples(), []
    for block in read_blocks(path, partial(in_dialect, dialect), patient=True):
        check_tree_counts(block, settings)
        examples = examples.plus_block(block)
        columns.append((block.lines.labels, block.lines.queries, block.lines.costs))
    if not columns:
        raise InputError(f"{display_name(path)}: there are no examples")
    return Labelled(examples, *map(np.concatenate, zip(*columns, strict=True)))


def in_dialect(dialect: str, text: bytes) -> bytes:
    """1.2 reads ``(D )`` as D over a word that is empty, and 1.5 as the leaf D."""
    return _EMPTY_WORD.sub(rb"\1 ())", text) if dialect == "1.2" and b" )" in text else text


def check_tree_counts(block: Block, settings: KernelSettings) -> None:
    """A forest too short for its pairing would score 0, or as half of a pair, unnoticed."""
    if not (trees := settings.trees):
        return
    needed = {"preference": 2, "single": trees.position + 1}.get(trees.pairing, 0)
    counts = np.diff(block.lines.tree_starts)
    for example in np.flatnonzero((counts > 0) & (counts < needed))[:1]:
        raise InputError(
            f"{block.where(example)}: this kernel needs {needed} trees, and the example has "
            f"{counts[example]}; a |BT| with nothing after it is an empty tree"
        )


def example_lines(labels: Floats, examples: Examples, dialect: str) -> Iterator[bytes]:
    """With the spacing and the digits of a model's support vectors."""
    trees = examples.forest.texts(examples.roots, bracket_leaves=dialect != "1.2")
    if dialect == "1.2":
        trees = [tree.replace(b" ())", b" )") for tree in trees]
    vectors = vector_texts(examples.vectors)
    tree_spans = pairwise(examples.tree_starts.tolist())
    vector_spans = pairwise(examples.vector_starts.tolist())
    for label, (a, b), (c, d) in zip(labels.tolist(), tree_spans, vector_spans, strict=True):
        yield b"%.32g %b%b\n" % (
            label,
            b" |BT| %b |ET| " % b" |BT| ".join(trees[a:b]) if a < b else b"",
            b" |BV| ".join(vectors[c:d]) + b" |EV| " if c < d else b"",
        )


def vector_texts(vectors: Sparse) -> list[bytes]:
    """Values are formatted once each, because most features are binary."""
    values, places = np.unique(vectors.values, return_inverse=True)
    formats = np.array([b"%%d:%.8g " % value for value in values.tolist()], object)
    pairs, indices = formats[places].tolist(), vectors.columns.tolist()
    return [
        b"".join(pairs[start:end]) % tuple(indices[start:end])
        for start, end in pairwise(vectors.starts.tolist())
    ]
