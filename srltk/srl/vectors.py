"""Named features as sparse vectors, numbered as `extraction.index_of` does it for one."""

from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from srltk.kernels.sparse import Features, Sparse, sorted_sets
from srltk.runtime.compiled import Bytes, Flags, Ints, compiled, span, starts_of
from srltk.srl.features.extraction import FIRST_HASHED_INDEX, HASHED_INDICES, SEPARATOR

_ONES = 0xFFFFFFFF
_CRC_STEPS = np.array([crc32(bytes([byte]), _ONES) ^ _ONES for byte in range(256)], np.int64)
_SEPARATOR = ord(SEPARATOR)


def binary_vectors(rows: Iterable[Sequence[str]]) -> Sparse:
    """A row for each list of ``name=value`` pairs, with its indices rising and none twice."""
    return vectors_of_texts(map(SEPARATOR.join, rows))


def vectors_of_texts(texts: Iterable[str], skipped: Sequence[bool] = ()) -> Sparse:
    """The same, for rows whose pairs are still joined, leaving out those at some positions."""
    encoded = list(map(str.encode, texts))
    text = np.frombuffer(b"".join(encoded), np.uint8)
    text_starts = starts_of(np.fromiter(map(len, encoded), np.int64, len(encoded)))
    indices = np.empty(np.count_nonzero(text == _SEPARATOR) + len(encoded), np.uint32)
    starts = np.zeros(len(text_starts), np.int64)
    _hash_pairs(text, text_starts, np.array(skipped, bool), starts, indices)
    starts, indices = sorted_sets(starts, indices)
    return Sparse(starts, indices.astype(np.int64), np.ones(len(indices)))


@compiled
def _hash_pairs(
    text: Bytes, text_starts: Ints, skipped: Flags, starts: Ints, indices: Features
) -> None:
    end = 0
    for row in range(len(starts) - 1):
        pairs, position = text[span(text_starts, row)], 0
        while len(pairs):
            crc, length = _ONES, 0
            for byte in pairs:
                if byte == _SEPARATOR:
                    break
                crc = _CRC_STEPS[(crc ^ byte) & 0xFF] ^ (crc >> 8)
                length += 1
            indices[end] = (crc ^ _ONES) % HASHED_INDICES + FIRST_HASHED_INDEX
            end += position >= len(skipped) or not skipped[position]
            pairs, position = pairs[length + 1 :], position + 1
        starts[row + 1] = end
