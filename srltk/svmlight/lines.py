"""Example lines as each dialect reads and writes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from srltk.formats.files import FilePath, display_name, open_input
from srltk.formats.tk_examples import Block, stream_blocks
from srltk.kernels.examples import Examples
from srltk.kernels.settings import KernelSettings
from srltk.kernels.sparse import Sparse
from srltk.learn.dataset import Dataset
from srltk.runtime.arrays import Bytes, Flags, Floats, Ints
from srltk.runtime.compiled import compiled
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note

_OPEN, _CLOSE, _SPACE = b"() "
_EMPTY_WORD = re.compile(rb"(\([^\s()]*) \)")


def read_examples(path: FilePath, settings: KernelSettings, dialect: str) -> Dataset:
    name, checks = display_name(path), LineChecks(settings, dialect)
    with open_input(path) as stream:
        blocks = stream_blocks(stream, name, edit=partial(in_dialect, dialect), patient=True)
        data = Dataset.of_blocks(map(checks.passed, blocks))
    if not len(data.examples):
        raise InputError(f"{name}: there are no examples")
    checks.report()
    return data


def in_dialect(dialect: str | None, text: bytes) -> bytes:
    """1.2 reads ``(D )`` as D over a word that is empty, and 1.5 as the leaf D."""
    return _EMPTY_WORD.sub(rb"\1 ())", text) if dialect == "1.2" and b" )" in text else text


@dataclass
class LineChecks:
    """Looks for lines that the kernel cannot use, or that the original reads otherwise."""

    settings: KernelSettings
    dialect: str | None
    mangled: int = 0
    first_mangled: str = ""

    def passed(self, block: Block) -> Block:
        if not (trees := self.settings.trees):
            return block
        # A forest too short for its pairing would score 0, or as half of a pair, unnoticed.
        needed = {"preference": 2, "single": trees.position + 1}.get(trees.pairing, 0)
        counts = np.diff(block.lines.tree_starts)
        for example in np.flatnonzero((counts > 0) & (counts < needed))[:1]:
            raise InputError(
                f"{block.where(example)}: this kernel needs {needed} trees, and the example has "
                f"{counts[example]}; a |BT| with nothing after it is an empty tree"
            )
        if self.dialect == "1.2":
            found = np.zeros(counts.sum(), bool)
            _find_bare_words(np.frombuffer(block.text, np.uint8), block.lines.tree_spans, found)
            examples = np.unique(np.repeat(np.arange(len(counts)), counts)[found])
            if len(examples) and not self.mangled:
                self.first_mangled = block.where(examples[0])
            self.mangled += len(examples)
        return block

    def report(self) -> None:
        if self.mangled:
            note(
                f"{self.first_mangled}: a bare word stands beside a phrase, in {self.mangled:,} "
                "of the lines; the original 1.2 mangles such trees, so its scores differ"
            )


@compiled
def _find_bare_words(text: Bytes, spans: Ints, found: Flags) -> None:
    """Mark the trees that have a word after a closing bracket, or before an opening one."""
    for tree in range(len(spans)):
        in_label = has_word = after_phrase = False
        for byte in text[spans[tree, 0] : spans[tree, 1]]:
            if byte == _OPEN or byte == _CLOSE:  # noqa: SIM109
                found[tree] |= has_word and (after_phrase or byte == _OPEN)
                in_label, after_phrase, has_word = byte == _OPEN, byte == _CLOSE, False
            elif byte <= _SPACE:
                in_label = False
            elif not in_label:
                has_word = True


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
