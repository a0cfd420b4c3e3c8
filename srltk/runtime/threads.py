"""Plain threads over compiled loops. No pool outlives a call, so a process may fork at any time."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

thread_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def core_count() -> int:
    """The cores that this process may use, which under a batch system is not all of them."""
    if limit := thread_limit.get():
        return limit
    if hasattr(os, "sched_getaffinity"):
        return min([len(os.sched_getaffinity(0)), *cpu_quotas()])
    return os.cpu_count() or 1


@cache
def cpu_quotas(root: str = "/") -> list[int]:
    """The cores' worth of time granted to our control group, as in a container, and those above."""
    from pathlib import Path

    quotas = []
    with suppress(OSError):
        groups = Path(root, "proc/self/cgroup").read_text()
        for controllers, group in re.findall(r":(|(?:\w+,)*cpu(?:,\w+)*):/(.*)", groups):
            files = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
            for level in Path(group), *Path(group).parents:
                folder = Path(root, "sys/fs/cgroup", controllers, level)
                with suppress(OSError, ValueError):  # no limit is no file, "max" or -1
                    text = " ".join((folder / name).read_text() for name in files)
                    quota, period = map(int, text.split())
                    if quota > 0:
                        quotas.append(-(-quota // period))
    return quotas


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
