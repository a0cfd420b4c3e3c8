"""`Workers` on a Dask cluster. We only connect to its scheduler, and listen on nothing.

What the pieces of a `map` share travels as a worker plugin. Unlike scattered data, the scheduler
keeps a plugin and hands it to each worker once, also to one that replaces a dead one.
"""

import asyncio
import logging
import pickle
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from typing import Any
from uuid import uuid4

from srltk import __version__
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.runtime.threads import thread_limit
from srltk.runtime.workers import R, S, T, Workers, in_order

try:
    from distributed import Client, KilledWorker, Security, WorkerPlugin, get_worker, rpc
except ImportError:
    raise InputError("--scheduler needs an extra: pip install 'srltk[dask]'") from None

CONNECT_SECONDS = 5
WATCH_SECONDS = 5


@contextmanager
def connect(address: str) -> Iterator["Cluster"]:
    if not address.strip():  # as from an unset variable; Dask would start a cluster of its own
        raise InputError("--scheduler needs an address, such as tcp://HOST:8786")
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL + 1)  # we report in one line
    try:
        asyncio.run(asyncio.wait_for(_greet(address), CONNECT_SECONDS))
        client = Client(address, timeout=2 * CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        cause = str(error) or f"no answer in {CONNECT_SECONDS} s"
        raise InputError(f"cannot reach a Dask scheduler at {address} ({cause})") from None
    with client, ExitStack() as cleanup:
        if not client.nthreads():
            note(f"the scheduler at {address} has no workers yet; work will wait for them")
        yield Cluster(client, address, cleanup)


async def _greet(address: str) -> None:
    """A `Client` would wait for ever on a port that is open but silent."""
    async with rpc(address, connection_args=Security().get_connection_args("client")) as far:
        if (kind := (await far.identity())["type"]) != "Scheduler":
            raise ValueError(f"that is a {kind}")


class Cluster(Workers):
    def __init__(self, client: Client, address: str, cleanup: ExitStack) -> None:
        self.client, self.address, self.cleanup = client, address, cleanup
        self.has_warned = False

    def map(self, function: Callable[[S, T], R], shared: S, items: Iterable[T]) -> Iterator[R]:
        name = f"srltk-{uuid4().hex}"

        def submit(item: T) -> Any:
            # As bytes, because Dask searches lists and tuples for things that look like tasks.
            return self._ask(self.client.submit, _work, name, pickle.dumps(item), pure=False)

        def room() -> int:
            return 2 * max(sum(self._ask(self.client.nthreads).values()), 1)

        # A caller that fails leaves this generator open, so the connection tidies up as well.
        sharing = self.cleanup.enter_context(ExitStack())
        sharing.callback(self._unshare, name)
        try:
            self._share(_Shared(pickle.dumps((function, shared))), name)
            yield from map(self._result, in_order(submit, items, room))
        except KilledWorker:
            raise InputError("a piece of work killed several workers, perhaps for memory") from None
        except CancelledError:
            raise self._lost() from None
        finally:
            sharing.close()

    def _result(self, future: Any) -> Any:
        """Dask pauses a worker that is short of memory, and says so only in that worker's log."""
        while not self.has_warned and not future.done():
            with suppress(TimeoutError):
                return future.result(WATCH_SECONDS)
            if self._ask(self.client.run_on_scheduler, _all_are_paused):
                self.has_warned = True
                note(
                    f"every worker at {self.address} is paused for lack of memory, and the work "
                    "waits; start workers with a higher --memory-limit"
                )
        return future.result()

    def _unshare(self, name: str) -> None:
        with suppress(Exception):  # the scheduler may be gone, and then so is the plugin
            self._ask(self.client.unregister_worker_plugin, name)

    def _share(self, plugin: "_Shared", name: str) -> None:
        """A worker that dies meanwhile fails the broadcast; the scheduler then forgets it."""
        try:
            self.client.register_plugin(plugin, name)
        except OSError:
            self._ask(self.client.register_plugin, plugin, name)

    def _ask(self, request: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        if self.client.status != "running":
            raise self._lost()
        try:
            return request(*arguments, **options)
        except OSError:
            raise self._lost() from None

    def _lost(self) -> InputError:
        return InputError(f"lost the Dask scheduler at {self.address}")


class _Shared(WorkerPlugin):
    def __init__(self, pickled: bytes) -> None:
        self.pickled, self.version = pickled, __version__
        self.copies: dict[int, Any] = {}

    def unpacked(self) -> Any:
        """Each thread has its own copy, because a solver keeps caches."""
        if self.version != __version__:
            raise InputError(f"this is srltk {self.version}, but a worker has {__version__}")
        thread = threading.get_ident()
        if thread not in self.copies:
            self.copies[thread] = pickle.loads(self.pickled)
        return self.copies[thread]


def _all_are_paused(dask_scheduler: Any) -> bool:
    return {worker.status.name for worker in dask_scheduler.workers.values()} == {"paused"}


def _work(name: str, item: bytes) -> Any:
    thread_limit.set(1)
    plugin: Any = get_worker().plugins[name]
    function, shared = plugin.unpacked()
    return function(shared, pickle.loads(item))
