"""Named features as sparse vectors.

A feature's index is a hash of its ``name=value``, so it is the same in every run and every shard.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate, chain, repeat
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


def _hashes(prefix: str, values: Iterable[Any]) -> Iterator[int]:
    return map(crc32, map(str.encode, map(str, values)), repeat(crc32(prefix.encode())))


def _indices(hashes: Iterable[int], indices: int) -> Ints:
    return np.fromiter(hashes, np.int64) % _HASHES % indices + FIRST_INDEX


def indexed(features: list[Named], indices: int = INDICES) -> Owned:
    """Each row's indices, rising and none twice. Each distinct value is hashed once."""
    if not features:
        return Owned.each(np.empty(0, np.int64))
    columns = [each.values.trimmed() for each in features]
    hashes = (
        _hashes(each.prefix, used.values) for each, used in zip(features, columns, strict=True)
    )
    table = _indices(chain.from_iterable(hashes), indices)
    firsts = accumulate([len(column.values) for column in columns], initial=0)
    items = np.concatenate(
        [table[at:][each.codes] for each, at in zip(columns, firsts, strict=False)]
    )
    return Owned.union(Owned(np.concatenate([each.rows for each in features]), items))


def spellings(features: Iterable[Named], indices: int = INDICES, least: int = 1) -> dict[int, str]:
    """The ``name=value`` behind each index, or the commonest of several. Rare ones are left out."""
    found: list[tuple[int, int, str]] = []
    for _, prefix, column in features:
        counts = np.bincount(column.codes, minlength=len(column.values))
        common = (counts >= least).nonzero()[0]
        texts = Column(common, column.values).tolist()
        hashes = _indices(_hashes(prefix, texts), indices).tolist()
        named = (f"{prefix}{text}" for text in texts)
        found += zip(counts[common].tolist(), hashes, named, strict=True)
    return {index: text for _, index, text in sorted(found)}
