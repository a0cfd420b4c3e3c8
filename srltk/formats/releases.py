"""The files of a corpus release, be it a folder, a zip or a single file."""

import io
import os
import zipfile
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from glob import glob
from itertools import chain, count
from pathlib import Path
from typing import IO, NamedTuple

from srltk.formats.files import (
    COMPRESSED,
    FilePath,
    Unpacking,
    decode_chunks,
    display_name,
    lines_of,
    open_input,
    refusing_damage,
    unpacked,
)
from srltk.runtime.errors import InputError


class Member(NamedTuple):
    path: str  # as shown in messages
    open: Callable[[], AbstractContextManager[IO[bytes]]]

    def lines(self, encoding: str) -> Iterator[tuple[int, str]]:
        return lines_of(self.chunks(encoding))

    def chunks(self, encoding: str) -> Iterator[tuple[int, str]]:
        with self.open() as stream:
            yield from decode_chunks(stream, self.path, encoding)


def members(release: FilePath, wanted: Callable[[str], object], what: str) -> list[Member]:
    """The files of a folder or zip whose `file_name` is wanted, in order of their paths.

    Any other path stands for itself. Finding nothing is an error, which names `what`.
    """
    if not is_release(release):
        return [plain_file(release)]
    found = [member for member in all_members(release) if wanted(file_name(member.path))]
    if not found:
        raise InputError(f"{release}: holds no {what}")
    return found


def documents(
    releases: Iterable[FilePath], wanted: Callable[[str], object], what: str
) -> dict[str, Member]:
    """The `members` of all the releases in order, by the names that their sentences' ids take."""
    return by_document([member for each in releases for member in members(each, wanted, what)])


def by_document(files: list[Member]) -> dict[str, Member]:
    """Files that share a `document_name` also get the folders in which they differ: ``a/x``."""
    folders = [os.path.dirname(os.path.abspath(member.path)) for member in files]
    names = [document_name(member.path) for member in files]
    namesakes = defaultdict(list)
    for name, folder in zip(names, folders, strict=True):
        namesakes[name].append(folder)
    shared = {name: os.path.commonpath(group) for name, group in namesakes.items()}
    named: dict[str, Member] = {}
    for member, name, folder in zip(files, names, folders, strict=True):
        path = bytes(Path(folder, name).relative_to(shared[name]))
        named[unused_name(path.decode(errors="replace"), named)] = member  # an id must be Unicode
    return named


def unused_name(name: str, used: Container[str]) -> str:
    """The first of ``x``, ``x~2``, ``x~3`` and so on that is free."""
    choices = chain([name], (f"{name}~{number}" for number in count(2)))
    return next(choice for choice in choices if choice not in used)


def plain_file(path: FilePath) -> Member:
    return Member(display_name(path), partial(open_input, path))


def is_release(path: FilePath) -> bool:
    return os.path.isdir(path) or os.fspath(path).lower().endswith(".zip")


def all_members(release: FilePath) -> list[Member]:
    """Every file of a folder or zip but the hidden ones, such as macOS's ``._`` files."""
    if os.path.isdir(release):
        paths = glob("**", root_dir=release, recursive=True)
        files = filter(os.path.isfile, (os.path.join(release, path) for path in sorted(paths)))
        return [plain_file(path) for path in files]
    os.stat(release)  # a missing file is not a damaged one
    with refusing_damage(release):
        archive = zipfile.ZipFile(release)  # closes when its last member is dropped
    return [
        Member(f"{release}/{name}", partial(_open_zipped, archive, name))
        for name in sorted(archive.namelist())
        if os.path.basename(name)[:1] not in ("", ".")
    ]


def file_name(path: str) -> str:
    """The name without its folders, and as it was before compression."""
    name = os.path.basename(path)
    stem, suffix = os.path.splitext(name)
    return stem if suffix.lower() in COMPRESSED else name


def document_name(path: str) -> str:
    """``wsj/00/wsj_0001.mrg`` is ``wsj_0001``."""
    return Path(file_name(path)).stem


@contextmanager
def _open_zipped(archive: zipfile.ZipFile, name: str) -> Iterator[IO[bytes]]:
    place = f"{archive.filename}/{name}"
    with refusing_damage(place):
        stream = archive.open(name)
    with stream:
        yield unpacked(io.BufferedReader(Unpacking(stream, place)), place)
