"""A kernel in explicit form: rows of features whose weighted dot product is the kernel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srltk.kernels.numbering import distinct
from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Features, Floats, Ints, starts_of
from srltk.runtime.compiled import compiled


class Design(NamedTuple):
    """A row is a weighted sum of runs, and a run is a list of features, in which they may repeat.

    Two features' product is `weights[f]` if they are the same and otherwise 0, except within a
    block. The last `len(block_rows)` features are the members of blocks: the k-th of them has
    `block_rows[k] = (first feature of its block, size, start of its row in blocks)`.
    """

    rows: Sparse
    run_spans: Ints  # (runs, 2), into `entries`
    entries: Features
    weights: Floats  # of the plain features
    block_rows: Ints
    blocks: Floats

    @staticmethod
    def plain(rows: Sparse, run_spans: Ints, entries: Features, weights: Floats) -> "Design":
        return Design(rows, run_spans, entries, weights, np.empty((0, 3), np.int64), np.empty(0))

    @property
    def feature_count(self) -> int:
        return len(self.weights) + len(self.block_rows)

    def scaled(self, factor: float) -> "Design":
        return self._replace(weights=factor * self.weights, blocks=factor * self.blocks)

    def merged(self) -> "Design":
        """Make one of plain features that occur alike, as told by a 64-bit hash of where."""
        if len(self.block_rows):
            return self
        codes = np.zeros(len(self.weights), np.int64)
        salts = np.random.default_rng(0).integers(-(2**63), 2**63, len(self.run_spans))
        _hash_occurrences(
            self.run_spans, self.entries, salts.view(np.uint64), codes.view(np.uint64)
        )
        numbers = distinct(codes)[1]
        weights = np.bincount(numbers, self.weights).astype(float)
        numbers[np.diff(np.maximum.accumulate(numbers), prepend=-1) == 0] = -1  # not the first
        starts = np.zeros(len(self.run_spans) + 1, np.int64)
        entries = np.empty(np.diff(self.run_spans).sum() + 1, np.uint32)
        _renumber(self.run_spans, self.entries, numbers, starts, entries)
        spans = np.column_stack([starts[:-1], starts[1:]])
        return Design.plain(self.rows, spans, entries[: starts[-1]], weights)

    def coordinates(self) -> Sparse:
        """Ordinary sparse vectors, with rising columns, whose plain dot product is the kernel."""
        from scipy import sparse

        factors = [sparse.diags_array(np.sqrt(self.weights))]
        for _, size, start in self.block_rows[
            np.unique(self.block_rows[:, 0], return_index=True)[1]
        ]:
            values, vectors = np.linalg.eigh(self.blocks[start:][: size * size].reshape(size, size))
            factors.append(sparse.coo_array(vectors * np.sqrt(values.clip(0))))
        packed = _packed([self])
        starts = np.append(packed.run_spans[:, 0], len(packed.entries))
        shape = (len(self.run_spans), self.feature_count)
        runs = sparse.csr_array((np.ones(len(packed.entries)), packed.entries, starts), shape)
        rows = sparse.csr_array(self.rows[::-1], (self.rows.height, shape[0]))
        product = (rows @ runs @ sparse.block_diag(factors, format="csr")).sorted_indices()
        return Sparse(
            product.indptr.astype(np.int64), product.indices.astype(np.int64), product.data
        )


def side_by_side(parts: list[Design]) -> Design:
    """The design of the sum of some kernels on the same rows."""
    return parts[0] if len(parts) == 1 else _packed(parts)


def _packed(parts: list[Design]) -> Design:
    plain_starts = starts_of(np.array([len(part.weights) for part in parts]))
    member_starts = plain_starts[-1] + starts_of(np.array([len(p.block_rows) for p in parts]))
    first_runs = starts_of(np.array([len(part.run_spans) for part in parts]))
    starts = starts_of(np.concatenate([np.diff(part.run_spans).ravel() for part in parts]))
    entries = np.empty(starts[-1], np.uint32)
    block_rows, cells = [], 0
    for at, part in enumerate(parts):
        shifts = (plain_starts[at], member_starts[at] - len(part.weights))
        out = entries[starts[first_runs[at]] :]
        _copy_runs(part.run_spans, part.entries, len(part.weights), *shifts, out)
        block_rows.append(part.block_rows + np.array([shifts[1], 0, cells]))
        cells += len(part.blocks)
    rows = Sparse.from_entries(
        parts[0].rows.height,
        np.concatenate([part.rows.rows() for part in parts]),
        np.concatenate([part.rows.columns + first_runs[at] for at, part in enumerate(parts)]),
        np.concatenate([part.rows.values for part in parts]),
    )
    return Design(
        rows,
        np.column_stack([starts[:-1], starts[1:]]),
        entries,
        np.concatenate([part.weights for part in parts]),
        np.concatenate(block_rows),
        np.concatenate([part.blocks for part in parts]),
    )


@compiled
def _hash_occurrences(
    spans: Ints, entries: Features, salts: NDArray[np.uint64], codes: NDArray[np.uint64]
) -> None:
    for run in range(len(spans)):
        for feature in entries[spans[run, 0] : spans[run, 1]]:
            codes[feature] += salts[run]


@compiled
def _renumber(spans: Ints, entries: Features, numbers: Ints, starts: Ints, out: Features) -> None:
    """Drop the features whose number is -1."""
    end = 0
    for run in range(len(spans)):
        for feature in entries[spans[run, 0] : spans[run, 1]]:
            out[end] = numbers[feature]
            end += numbers[feature] >= 0
        starts[run + 1] = end


@compiled
def _copy_runs(
    spans: Ints, entries: Features, plain: int, plain_shift: int, block_shift: int, out: Features
) -> None:
    end = 0
    for run in range(len(spans)):
        source, target = entries[spans[run, 0] : spans[run, 1]], out[end:]
        for at in range(len(source)):
            target[at] = source[at] + (plain_shift if source[at] < plain else block_shift)
        end += len(source)
