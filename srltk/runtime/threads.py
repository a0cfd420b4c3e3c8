"""Plain threads over compiled loops. No pool outlives a call, so a process may fork at any time."""

import os
from collections.abc import Callable, Sequence
from contextvars import ContextVar, copy_context
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

thread_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def core_count() -> int:
    """The cores that this process may use, which under a batch system is not all of them."""
    if limit := thread_limit.get():
        return limit
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def in_threads(function: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """Map in order. Work that is already on one of these threads starts no more."""
    threads = min(core_count(), len(items))
    if threads <= 1:
        return [function(item) for item in items]
    from concurrent.futures import ThreadPoolExecutor

    context = copy_context()
    context.run(thread_limit.set, 1)
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(lambda item: context.copy().run(function, item), items))


def slices(length: int, most: int) -> list[slice]:
    """The fewest even pieces of `range(length)` with at most `most` in each."""
    count = -(-length // most)
    return [slice(length * at // count, length * (at + 1) // count) for at in range(count)]
