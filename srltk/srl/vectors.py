"""Named features as sparse vectors."""

from array import array
from collections.abc import Iterable, Sequence
from zlib import crc32

import numpy as np

from srltk.compiled import starts_of
from srltk.kernels.sparse import Sparse
from srltk.srl.features.extraction import SEPARATOR, index_of_checksum


def binary_vectors(rows: Iterable[Sequence[str]]) -> Sparse:
    """A row for each list of ``name=value`` pairs, with its indices rising and none twice."""
    checksums, lengths, separator = array("I"), array("q"), SEPARATOR.encode()
    for pairs in rows:
        if pairs:
            checksums.extend(map(crc32, SEPARATOR.join(pairs).encode().split(separator)))
        lengths.append(len(pairs))
    keys = np.repeat(np.arange(len(lengths)) << 32, lengths)
    keys += index_of_checksum(np.array(checksums, np.int64))
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) > 0]
    starts = starts_of(np.bincount(keys >> 32, minlength=len(lengths)))
    return Sparse(starts, keys & 0xFFFFFFFF, np.ones(len(keys)))
