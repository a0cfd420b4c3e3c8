"""Named features as sparse vectors.

A feature's index is a hash of its ``name=value``, so it is the same in every run and every shard.
"""

from collections.abc import Iterable
from itertools import repeat
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np

from srltk.runtime.arrays import Ints, Owned
from srltk.syntax.column import Column

FIRST_INDEX = 16  # those below are kept for real-valued features
INDICES = 2**22  # few enough for SVM-light, which sets aside 8 bytes for each
_HASHES = 2**31 - 1 - FIRST_INDEX


class Named(NamedTuple):
    """Some rows have the feature that is spelt `prefix` and then their value."""

    rows: Ints
    prefix: str
    values: Column[Any]


def named_columns(features: dict[str, Column[str]], names: Iterable[str]) -> list[Named]:
    rows = np.arange(len(next(iter(features.values()), ())))
    return [Named(rows, f"{name}=", features[name]) for name in names]


def _hashed(named: Named, indices: int) -> Ints:
    """The index of each distinct value."""
    texts = map(str.encode, map(str, named.values.values))
    hashes = np.fromiter(map(crc32, texts, repeat(crc32(named.prefix.encode()))), np.int64)
    return hashes % _HASHES % indices + FIRST_INDEX


def indexed(features: Iterable[Named], indices: int = INDICES) -> Owned:
    """Each row's indices, rising and none twice."""
    none = np.empty(0, np.int64)
    parts = [Owned(each.rows, _hashed(each, indices)[each.values.codes]) for each in features]
    return Owned.union(Owned(none, none), *parts)


def spellings(features: Iterable[Named], indices: int = INDICES, least: int = 1) -> dict[int, str]:
    """The ``name=value`` behind each index, or the commonest of several. Rare ones are left out."""
    found: list[tuple[int, int, str]] = []
    for rows, prefix, column in features:
        counts = np.bincount(column.codes, minlength=len(column.values))
        common = (counts >= least).nonzero()[0]
        texts = Column(common, column.values).tolist()
        hashes = _hashed(Named(rows, prefix, Column(common, texts)), indices).tolist()
        named = (f"{prefix}{text}" for text in texts)
        found += zip(counts[common].tolist(), hashes, named, strict=True)
    return {index: text for _, index, text in sorted(found)}
