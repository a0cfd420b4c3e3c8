"""Opening files: ``-`` is a standard stream, input may be compressed, output is all or nothing."""

import codecs
import io
import os
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from lzma import LZMAError
from pathlib import Path
from typing import IO

from xopen import xopen

from srltk.runtime.errors import MAX_LINE, InputError

STANDARD_STREAM = "-"
FilePath = str | os.PathLike[str]
_OPENING = re.compile(rb"[{(:]")
_MOST_HELD = 2**16


def display_name(path: FilePath) -> str:
    return "stdin" if path == STANDARD_STREAM else os.fspath(path)


@contextmanager
def open_input(path: FilePath) -> Iterator[IO[bytes]]:
    source = sys.stdin.buffer if path == STANDARD_STREAM else open(path, "rb")  # noqa: SIM115
    with source:
        try:
            yield xopen(source, "rb", threads=0)
        except (EOFError, LZMAError, zlib.error) as error:
            raise InputError(f"{display_name(path)}: damaged or cut off ({error})") from None


def read_lines(path: FilePath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1. Any line end reads as a newline, and stays on."""
    with open_input(path) as stream:
        yield from decode_lines(stream, display_name(path), encoding)


def decode_lines(
    stream: IO[bytes], name: str, encoding: str, newline: str | None = None
) -> Iterator[tuple[int, str]]:
    if codecs.lookup(encoding).name == "utf-8":
        encoding = "utf-8-sig"
    text = io.TextIOWrapper(stream, encoding, newline=newline)
    number = 0
    try:
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), 1):
            if len(line) > MAX_LINE:
                raise InputError(f"{name}:{number}: longer than the limit of {MAX_LINE:,}")
            yield number, line
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # decoding runs a buffer ahead of the lines
            number += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{name}:{number + 1}: not {encoding.removesuffix('-sig')} text; "
            "name the file's encoding with --encoding"
        ) from None


@contextmanager
def open_output(path: FilePath) -> Iterator[IO[bytes]]:
    """The file appears whole when the block ends, or stays as it was. ``.gz`` compresses."""
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or device cannot be replaced
        with open(path, "wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{os.urandom(4).hex()}-{target.name}")
    try:
        with xopen(draft, "wb", threads=0) as stream:
            yield stream
        with open(draft, "rb") as written:
            os.fsync(written.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, draft, str(draft)):
            error.filename = os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_items(path: FilePath, items: Iterable[bytes]) -> None:
    """Write sentences, stopping inside the latest of them until all are done.

    If this process dies, the next stage of a pipe then sees a broken item and refuses it, where a
    clean break would look like the end of the data. No format may end on an opening bracket or on
    a feature's colon, so that is where we stop. Items without one wait for an item that has one.
    """
    with open_output(path) as stream:
        held = bytearray()
        for item in items:
            if opening := _OPENING.search(item):
                stream.write(held + item[: opening.end()])
                held[:] = item[opening.end() :]
            elif len(held) > _MOST_HELD:
                stream.write(held)
                held[:] = item
            else:
                held += item
        stream.write(held)
