"""Independent pieces of work, done on local cores or on a Dask cluster behind one `map`."""

import gc
import os
import pickle
import signal
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import IO, Any, TypeVar

from srltk.runtime.errors import InputError
from srltk.runtime.threads import core_count, thread_limit

S = TypeVar("S")
T = TypeVar("T")
R = TypeVar("R")

_KILLED = "a worker was killed, perhaps for memory; try fewer --jobs"
_inherited: Any = None  # in a forked worker: the function and what it shares


class Workers:
    """Forked processes, so that what the pieces share is neither copied nor pickled."""

    def map(self, function: Callable[[S, T], R], shared: S, items: Iterable[T]) -> Iterator[R]:
        """`function(shared, item)` for each item, in order, with few items in flight."""
        items = iter(items)
        first = list(islice(items, core_count()))
        if len(first) <= 1:
            yield from (function(shared, item) for item in chain(first, items))
            return
        import multiprocessing
        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor

        others = set(multiprocessing.active_children())
        context = multiprocessing.get_context("fork")
        pool = ProcessPoolExecutor(len(first), context, _become_worker, (function, shared))
        try:
            for future in in_order(
                lambda item: pool.submit(_work, item), chain(first, items), lambda: 2 * len(first)
            ):
                yield future.result()
        except BrokenProcessPool:
            raise InputError(_KILLED) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    @contextmanager
    def aside(self, work: Callable[["Workers"], R]) -> Iterator[Callable[[], R]]:
        """Start work that can fill the cores that other work leaves idle. Calling waits for it."""
        if self is not LOCAL or core_count() == 1:
            yield partial(work, self)
            return
        import multiprocessing
        from tempfile import TemporaryFile

        # Not a pipe, which would keep the process and all its memory waiting for a reader.
        with TemporaryFile() as outcome:
            context = multiprocessing.get_context("fork")
            process = context.Process(target=_work_aside, args=(work, outcome))
            process.start()

            def result() -> R:
                process.join()
                if process.exitcode:
                    raise InputError(_KILLED)
                outcome.seek(0)
                value, error = pickle.load(outcome)
                if error:
                    raise error
                return value

            try:
                yield result
            finally:
                process.kill()
                process.join()


LOCAL = Workers()


def in_order(
    submit: Callable[[T], Any], items: Iterable[T], room: Callable[[], int]
) -> Iterator[Any]:
    """Futures to wait for, of which at most `room()` exist at a time."""
    pending: deque[Any] = deque()
    for item in items:
        pending.append(submit(item))
        while len(pending) >= room():
            yield pending.popleft()
    while pending:
        yield pending.popleft()


def _become_worker(function: Callable[..., Any], shared: Any) -> None:
    global _inherited
    _inherited = function, shared
    thread_limit.set(1)
    gc.freeze()  # a collection would write to, and so copy, all that it shares with its parent
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_follow_parent, daemon=True).start()


def _work_aside(work: Callable[[Workers], Any], outcome: IO[bytes]) -> None:
    _become_worker(work, None)
    with outcome:
        try:
            outcome.write(pickle.dumps((work(LOCAL), None)))
        except Exception as error:
            error.add_note(traceback.format_exc())
            pickle.dump((None, error), outcome)


def _follow_parent() -> None:
    """An orphan would hold the pipe to the next stage open for ever."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _work(item: Any) -> Any:
    function, shared = _inherited
    return function(shared, item)
