"""Cutting a stream into consecutive pieces, for job arrays and for workers."""

import marshal
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")


class Shard(NamedTuple):
    number: int  # from 1
    total: int


def take_shard(items: Iterable[T], shard: Shard | None) -> Iterator[T]:
    """The shard's items, which must be plain data. They wait on disk until all are counted."""
    if shard is None:
        yield from items
        return
    from tempfile import TemporaryFile

    with TemporaryFile() as spool:
        count = 0
        item: Any
        for item in items:
            marshal.dump(item, spool)
            count += 1
        spool.seek(0)
        first = count * (shard.number - 1) // shard.total
        for position in range(count * shard.number // shard.total):
            item = marshal.load(spool)
            if position >= first:
                yield item


def batches(items: Iterable[Any], characters: int, most: int | None = None) -> Iterator[list[Any]]:
    """Of tuples whose second field is their text. Each has about this many characters, or items."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += len(item[1]) + 1
        if size >= characters or len(batch) == most:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
