"""How every program of ours starts and ends: one line for a fault, and a status that tells."""

import gc
import os
import signal
import sys
from typing import NoReturn

import click

from srltk.runtime.errors import InputError

FAILURE = 1


def run(command: click.Command, name: str) -> NoReturn:
    # We run our own threads, and results must not depend on how many BLAS would start.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Records are trees of small objects without cycles: frequent collections only cost time.
    gc.set_threshold(1_000_000)
    # A batch system's SIGTERM unwinds like Ctrl-C, so that draft files are removed.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # A stream that the caller closed is None. Results that are written to it must fail.
    sys.stdin = sys.stdin or open(os.devnull)  # noqa: SIM115
    sys.stdout = sys.stdout or open(os.open(os.devnull, os.O_RDONLY), "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    stdout = sys.stdout
    try:
        try:
            command(prog_name=name, standalone_mode=False)
            sys.stdout.flush()
        except SystemExit:
            if sys.stdout is stdout:
                raise
            raise BrokenPipeError from None  # click has muffled the stream, and would exit with 1
    except BrokenPipeError:
        os._exit(128 + signal.SIGPIPE)
    except (click.Abort, KeyboardInterrupt):
        sys.exit(128 + signal.SIGINT)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except InputError as error:
        _fail(name, str(error))
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(name, f"{place}{error.strerror or error}")
    except MemoryError:
        _fail(name, "out of memory")
    gc.freeze()  # spares the interpreter a last sweep over everything that Numba imported
    sys.exit(0)


def _fail(name: str, message: str) -> NoReturn:
    print(f"{name}: {message}", file=sys.stderr, flush=True)
    try:
        sys.stdout.flush()
    except OSError:  # the fault may be standard output itself; do not report it twice
        os._exit(FAILURE)
    sys.exit(FAILURE)
