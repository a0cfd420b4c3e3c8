"""How we use Numba.

Compiled functions never allocate: Python hands them their arrays. That keeps reference counts out
of inner loops and compile times short. A function whose output may not fit says how far it got, and
is called again with more room. Numba mistranslates ``:=``, so compiled code does without it.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from mmap import mmap
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.extending import intrinsic, is_jitted

from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.messages import note

F = TypeVar("F", bound=Callable[..., Any])

_MULTIPLIER = np.uint64(0x2545F4914F6CDD1D)
_intrinsic: Callable[[Any], Callable[[Any, Any], None]] = intrinsic
_njit: Any = partial(numba.njit, _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


class _Notice(event.Listener):
    cached = True
    said = mmap(-1, 1)  # a flag that forked workers share

    def on_start(self, event: event.Event) -> None:
        if self.said[0] or not event.data["dispatcher"].py_func.__module__.startswith("srltk."):
            return
        self.said[0] = True
        if self.cached:
            note("compiling for this machine, which takes some seconds; later runs start at once")
        else:
            note("compiling; set NUMBA_CACHE_DIR to a writable folder and that happens only once")

    def on_end(self, event: event.Event) -> None:
        pass


event.register("numba:compile", _Notice())


class _Cache(FunctionCache):
    """Numba's disk cache, made quicker to load and safe to share."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # Numba would first ready its whole compiler, which takes longer than most of our commands.
        # Code that never allocates can be loaded without that.
        target_context.refresh = lambda: None
        try:
            found = super().load_overload(sig, target_context)
        except (AttributeError, ImportError):  # an older version's index names a class that is gone
            found = self.flush()
        finally:
            del target_context.refresh
        # Jobs that race to fill an empty cache can file one signature's code under another's.
        return found if found and found.signature.args == tuple(sig) else None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # a full home folder should cost time, not the job
            super().save_overload(sig, data)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba notices changes to a function's own file, but not to what it takes from others."""
        digest = sha256(Path(__file__).read_bytes())
        for part in _ingredients(self._py_func):
            digest.update(part)
        return (*super()._index_key(sig, codegen), digest.hexdigest())


def _ingredients(function: Any) -> Iterator[bytes]:
    """All that is frozen into a function's machine code: its own, its helpers', and constants."""
    functions = [function]
    for each in functions:  # which grows
        code = each.__code__
        yield code.co_code + repr((code.co_consts, code.co_names)).encode()
        for value in map(each.__globals__.get, code.co_names):
            if is_jitted(value) and value.py_func not in functions:
                functions.append(value.py_func)
            elif isinstance(value, np.ndarray):
                yield value.tobytes()
            elif isinstance(value, int | float | str | bytes | tuple | np.generic):
                yield repr(value).encode()


class _HelperLibrary(JITCodeLibrary):
    """Code that will only be copied into its callers, and so is optimised and emitted there."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    @property
    def codegen(self) -> Any:
        """Numba would store a pointer in the emitted code."""
        return SimpleNamespace(set_env=lambda *_: None)


class _HelperCompiler(Compiler):
    def define_pipelines(self) -> Any:
        self.state.library = _HelperLibrary(self.state.targetctx.codegen(), "helper")
        return super().define_pipelines()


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
    return _njit(forceinline=True, no_cpython_wrapper=True, pipeline_class=_HelperCompiler)(
        function
    )


@_intrinsic
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to fetch an array's item from memory, without waiting. Any index is harmless."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, arguments[1:]), cgutils.voidptr_t)
        to_read, to_keep, is_data = map(cgutils.int32_t, (0, 3, 1))
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, to_read, to_keep, is_data])

    return types.void(array, types.int64), emit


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
