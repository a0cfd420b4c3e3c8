"""How we use Numba.

Compiled functions never allocate: Python hands them their arrays. That keeps reference counts out
of inner loops and compile times short. A function whose output may not fit says how far it got, and
is called again with more room. Numba mistranslates ``:=``, so compiled code does without it.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Any, TypeVar

import numba
import numpy as np
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import is_jitted

from srltk.runtime.arrays import Bytes, Flags, Floats, Ids, Ints, starts_of  # noqa: F401
from srltk.runtime.messages import note

F = TypeVar("F", bound=Callable[..., Any])

_MULTIPLIER = np.uint64(0x2545F4914F6CDD1D)
_njit: Any = partial(numba.njit, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


class _Notice(event.Listener):
    cached = True

    def on_start(self, event: event.Event) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("srltk."):
            self._say()

    def on_end(self, event: event.Event) -> None:
        pass

    @classmethod
    @cache
    def _say(cls) -> None:
        if cls.cached:
            note("compiling for this machine; that happens once")
        else:
            note("compiling; set NUMBA_CACHE_DIR to a writable folder and that happens only once")


event.register("numba:compile", _Notice())


class _Cache(FunctionCache):
    """Numba's disk cache, made quicker to load and safe to share."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first ready its whole compiler, which takes longer than most of our commands.
        # Code that never allocates can be loaded without that.
        target_context.refresh = lambda: None
        try:
            found = super().load_overload(sig, target_context)
        finally:
            del target_context.refresh
        # Jobs that race to fill an empty cache can file one signature's code under another's.
        return found if found and found.signature.args == tuple(sig) else None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full home folder should cost time, not the job
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba notices changes to a function's own file, but not to those of its helpers."""
        helpers = filter(is_jitted, self._py_func.__globals__.values())
        files = {__file__, *(each.py_func.__code__.co_filename for each in helpers)}
        return (*super()._index_key(sig, codegen), *sorted(map(os.path.getmtime, files)))


def compiled(function: F) -> F:
    """A function that Python calls: it releases the GIL, and is cached on disk if anywhere."""
    dispatcher = _njit(nogil=True)(function)
    try:
        dispatcher._cache = _Cache(function)
    except RuntimeError:  # no folder can be written to
        _Notice.cached = False
    return dispatcher


def helper(function: F) -> F:
    """A function that only compiled code calls."""
    return _njit(forceinline=True, no_cpython_wrapper=True)(function)


@helper
def span(starts: Ints, run: int) -> slice:
    """Where one of some consecutive runs is."""
    return slice(starts[run], starts[run + 1])


@helper
def mix(code: int, part: int) -> int:
    """Fold a number into a hash. Unsigned, because the compiler assumes that ints do not wrap."""
    return int(np.int64((np.uint64(code) + np.uint64(part) + np.uint64(1)) * _MULTIPLIER))


@helper
def top_bits(code: int) -> int:
    """The 31 best bits of a hash."""
    return (code >> 33) & 0x7FFFFFFF


@helper
def add_row(target: Floats, to: int, source: Floats, row: int, scale: float) -> None:
    """target[to] += scale * source[row]. One column is common, and not worth a vector loop."""
    if source.shape[1] == 1:
        target[to, 0] += scale * source[row, 0]
    else:
        for column in range(source.shape[1]):
            target[to, column] += scale * source[row, column]


def cut_to(arrays: Iterable[Any], lengths: Iterable[int]) -> list[Any]:
    """The parts of some buffers that were filled."""
    return [array[:length] for array, length in zip(arrays, lengths, strict=True)]
