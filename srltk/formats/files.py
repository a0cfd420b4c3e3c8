"""Opening files: ``-`` is a standard stream, input may be compressed, output is all or nothing."""

import codecs
import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import IO, Any

from srltk.runtime.errors import MAX_LINE, InputError

STANDARD_STREAM = "-"
FilePath = str | os.PathLike[str]
COMPRESSED = {".gz": b"\x1f\x8b", ".bz2": b"BZh", ".xz": b"\xfd7zXZ", ".zst": b"(\xb5/\xfd"}
_OPENING = re.compile(rb"[{(:]")
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,6})")
_CHUNK_BYTES = _MOST_HELD = 2**16


def display_name(path: FilePath) -> str:
    return "stdin" if path == STANDARD_STREAM else os.fspath(path)


@contextmanager
def open_input(path: FilePath) -> Iterator[IO[bytes]]:
    with nullcontext(sys.stdin.buffer) if path == STANDARD_STREAM else open(path, "rb") as source:
        yield unpacked(source, display_name(path))


def unpacked(source: Any, name: str) -> IO[bytes]:
    """A buffered stream's contents, decompressed if its first bytes call for that."""
    start = source.peek(8)
    for suffix, signature in COMPRESSED.items():
        if start.startswith(signature):
            from xopen import xopen  # which takes as long to import as click

            stream = xopen(source, "rb", threads=0, format=suffix[1:])
            return io.BufferedReader(Unpacking(stream, name), _CHUNK_BYTES)
    if start.startswith(b"PK\3\4"):
        raise InputError(f"{name}: this is a zip, where a single file is needed; unzip it")
    return source


class Unpacking(io.RawIOBase):
    """A decompressor's stream, whose faults are the file's. Each library has its own errors."""

    def __init__(self, stream: Any, name: str) -> None:
        self.stream, self.name = stream, name

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with refusing_damage(self.name):
            return self.stream.readinto1(buffer)


@contextmanager
def refusing_damage(name: FilePath) -> Iterator[None]:
    """For a call that does nothing but unpack."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"{name}: damaged or cut off ({error})") from None


def read_lines(path: FilePath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Each line with its number, from 1. Any line end reads as a newline, and stays on."""
    return lines_of(read_chunks(path, encoding))


def read_chunks(path: FilePath, encoding: str) -> Iterator[tuple[int, str]]:
    with open_input(path) as stream:
        yield from decode_chunks(stream, display_name(path), encoding)


def decode_lines(
    stream: IO[bytes], name: str, encoding: str, newline: str | None = None
) -> Iterator[tuple[int, str]]:
    """With `newline=""`, line ends stay as they are."""
    return lines_of(decode_chunks(stream, name, encoding, translate=newline is None))


def lines_of(chunks: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    for number, text in chunks:
        yield from enumerate(io.StringIO(text, newline=""), number)


def decode_chunks(
    stream: Any, name: str, encoding: str, translate: bool = True
) -> Iterator[tuple[int, str]]:
    """As many whole lines at a time as have arrived, with the number of the first."""
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(codec)(), translate)
    number, started, has_ended = 1, "", False
    while not has_ended:
        data = stream.read1(_CHUNK_BYTES)
        has_ended = not data
        try:
            text = decoder.decode(data, has_ended)
            if codec == encoding:
                text.encode()  # the likes of UTF-7 can yield half a character
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                number += error.object.count(b"\n", 0, error.start)
            raise InputError(
                f"{name}:{number}: not {encoding} text; name the file's encoding with --encoding"
            ) from None
        if len(started) + (text.find("\n") + 1 or len(text)) > MAX_LINE:
            raise InputError(f"{name}:{number}: longer than the limit of {MAX_LINE:,}")
        if end := text.rfind("\n") + 1:
            yield number, started + text[:end]
            number, started = number + text.count("\n"), ""
        started += text[end:]
    if started:
        yield number, started


@contextmanager
def open_output(path: FilePath) -> Iterator[IO[bytes]]:
    """The file appears whole when the block ends, or stays as it was. ``.gz`` compresses.

    Nothing at all never replaces something: that is what a pipe gives if its first stage fails.
    """
    if path == STANDARD_STREAM:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    descriptor = _inherited_descriptor(path)
    if descriptor or (os.path.exists(path) and not os.path.isfile(path)):  # cannot be replaced
        with open(descriptor or path, "wb", closefd=not descriptor) as stream:
            yield stream
        return
    folder, name = os.path.split(target := os.path.realpath(path))
    draft = os.path.join(folder, f".{os.urandom(4).hex()}-{name}")
    try:
        with _create(draft) as stream:
            yield stream
        with open(draft, "rb") as written:
            os.fsync(written.fileno())
        if os.path.exists(target):
            if _is_empty(draft) and not _is_empty(target):
                raise InputError(
                    f"{path}: left as it was, since there is nothing to write; "
                    "did the stage before this one fail?"
                )
            os.chmod(draft, os.stat(target).st_mode)
        os.replace(draft, target)
    except OSError as error:
        if error.filename in (None, draft):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _inherited_descriptor(path: FilePath) -> int | None:
    """For the likes of ``/dev/stdout``, which may lead to a log that others also write."""
    named = _DESCRIPTOR.fullmatch(os.path.abspath(path))
    for descriptor in [int(named[1])] if named else [1, 2]:
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(descriptor)):
                return descriptor
    return None


def _create(path: str) -> IO[bytes]:
    if os.path.splitext(path)[1] not in COMPRESSED:
        return open(path, "wb")
    from xopen import xopen

    return xopen(path, "wb", threads=0)


def _is_empty(path: str) -> bool:
    with suppress(InputError, PermissionError), open_input(path) as stream:
        return not stream.read(1)
    return False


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
