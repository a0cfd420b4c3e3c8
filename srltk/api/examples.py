"""Examples as Python has them: trees, vectors, or tuples of those."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from srltk.formats.files import FilePath
from srltk.formats.kelp import feature_index
from srltk.formats.tk_examples import Block
from srltk.formats.tk_loose import LooseLines
from srltk.kernels.examples import Examples
from srltk.kernels.forests.forest import BadTree, Forest
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Floats, Ints, starts_of
from srltk.svmlight.lines import in_dialect
from srltk.syntax.nltk_trees import is_nltk_tree, text_of_nltk_tree
from srltk.tasks.reading import Labels, class_name, number

Vector = tuple[Ints, Floats]
_LINE_ENDS_TO_SPACES = bytes.maketrans(b"\r\n", b"  ")


def load_examples(
    path: FilePath, representation: str | Sequence[str] = (), *, return_groups: bool = False
) -> tuple[NDArray[Any], ...]:
    """`X, y` from a file of SVM-light-TK's or KeLP's lines, and if asked each line's ``qid:``.

    An example is its tree if it has nothing else, and otherwise a tuple of its trees and then its
    vectors, as dictionaries. `representation` names those to take from KeLP's lines.
    """
    reader = LooseLines([representation] if isinstance(representation, str) else representation)
    labels, groups = Labels(), []
    examples: list[Any] = []
    for block in labels.read(reader, [path]):
        Examples().plus_block(block)  # a bad tree is reported now, with its line
        examples += _of_block(block, reader.kelp.feature_names)
        groups += block.lines.queries.tolist()
    X, y = np.fromiter(examples, "O"), label_array(labels.texts)
    return (X, y, np.array(groups)) if return_groups else (X, y)


def label_array(labels: Sequence[str]) -> NDArray[Any]:
    """Whole numbers, floats or strings: the first that all the labels can be."""
    numbers = list(map(number, labels))
    if None in numbers:
        return np.array(list(map(class_name, labels)))
    values = np.array(numbers, float)
    return values if (values % 1).any() or (abs(values) > 2**53).any() else values.astype(int)


def _of_block(block: Block, names: dict[int, str]) -> Iterator[Any]:
    lines = block.lines
    trees = [os.fsdecode(block.text[start:end].strip()) for start, end in lines.tree_spans.tolist()]
    keys, values = [names.get(i, i) for i in lines.indices.tolist()], lines.values.tolist()
    vectors = [
        dict(zip(keys[a:b], values[a:b], strict=True)) for a, b in pairwise(lines.pair_starts)
    ]
    spans = zip(pairwise(lines.tree_starts), pairwise(lines.vector_starts), strict=True)
    for (a, b), (c, d) in spans:
        yield trees[a] if (b - a, d - c) == (1, 0) else (*trees[a:b], *vectors[c:d])


class Converter:
    """Makes the engine's examples, and remembers the names of the features that had one."""

    def __init__(self, dialect: str | None = None) -> None:
        self.dialect = dialect
        self.feature_names: dict[int, str] = {}

    def examples(self, X: Any) -> Examples:
        if isinstance(X, str | Mapping) or is_nltk_tree(X):
            raise TypeError("expected a list of examples, not one tree or vector")
        if hasattr(X, "columns"):
            X = np.asarray(X, object)
        trees: list[bytes] = []
        vectors: list[Vector] = []
        ends = [(0, 0)]
        for at, example in enumerate(sparse.csr_array(X) if sparse.issparse(X) else X):
            try:
                for part in _parts(example):
                    if isinstance(part, str) or is_nltk_tree(part):
                        trees.append(self._tree(part))
                    else:
                        vectors.append(self._vector(part))
            except (TypeError, ValueError) as error:
                raise type(error)(f"example {at}: {error}") from None
            ends.append((len(trees), len(vectors)))
        tree_starts, vector_starts = np.array(ends).T.copy()
        try:
            forest, roots = Forest().plus_texts(trees)
        except BadTree as error:
            at = int(np.searchsorted(tree_starts, error.position, "right")) - 1
            hint = "; load_examples reads lines" if b"|BT" in trees[error.position] else ""
            raise ValueError(f"example {at}: {error}{hint}") from None
        return Examples(forest, tree_starts, roots, vector_starts, _stacked(vectors))

    def _tree(self, tree: Any) -> bytes:
        text = os.fsencode(tree if isinstance(tree, str) else text_of_nltk_tree(tree))
        return in_dialect(self.dialect, text.translate(_LINE_ENDS_TO_SPACES))

    def _vector(self, vector: Any) -> Vector:
        """A position counts from 1, as in a line."""
        if isinstance(vector, Mapping):
            indices = np.fromiter(map(self._index, vector), np.int64)
            values = np.array(list(vector.values()), float)
        elif sparse.issparse(vector):
            row = sparse.coo_array(vector.reshape(1, -1))
            row.sum_duplicates()
            indices, values = row.col + np.int64(1), row.data.astype(float)
        elif np.ndim(vector) == 1:
            indices, values = np.arange(1, len(vector) + 1), np.array(vector, float)
        else:
            raise TypeError(f"expected a tree or a vector, not {type(vector).__name__}")
        if not np.isfinite(values).all():
            raise ValueError("a value is missing (NaN) or infinite")
        kept = np.flatnonzero(values)
        kept = kept[np.argsort(indices[kept])]
        return indices[kept], values[kept]

    def _index(self, key: object) -> int:
        if isinstance(key, Integral) and 0 < int(key) < 10**18:
            return int(key)
        self.feature_names[index := feature_index(str(key))] = str(key)
        return index


def _parts(example: Any) -> Iterable[Any]:
    """The lone numbers in a row, such as a data frame's, make one last vector."""
    is_array = isinstance(example, np.ndarray)
    if is_array and example.dtype.kind in "biuf":
        return [example]
    if is_nltk_tree(example) or not (is_array or isinstance(example, tuple | list)):
        return [example]
    numbers = [part for part in example if isinstance(part, Real | np.bool_)]
    others = [
        each for part in example if not isinstance(part, Real | np.bool_) for each in _parts(part)
    ]
    return [*others, numbers] if numbers else others


def _stacked(vectors: list[Vector]) -> Sparse:
    starts = starts_of(np.array([len(indices) for indices, _ in vectors], np.int64))
    empty = (np.empty(0, np.int64), np.empty(0))
    return Sparse(starts, *map(np.concatenate, zip(empty, *vectors, strict=True)))
