"""Stored models: a zip of `manifest.json` and NumPy arrays. Data only, never code."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import orjson

from srltk import __version__
from srltk.formats.files import FilePath, open_output
from srltk.formats.migrations import MIGRATIONS
from srltk.runtime.errors import InputError

FORMAT_VERSION = 2
FILE_IN_FOLDER = "model.zip"
_MANIFEST = "manifest.json"
_ARRAY = "$array"
_ARRAY_MENTION = re.compile(rb'"\$array":\s*"\d+\.npy"')


def model_file(path: FilePath) -> Path:
    """A model is named by its file, or by the folder that `srltk train` put it in."""
    return Path(path, FILE_IN_FOLDER) if Path(path).is_dir() else Path(path)


def is_archive(path: FilePath) -> bool:
    with open(model_file(path), "rb") as stream:
        return stream.read(2) == b"PK"


def holds_labeller(path: FilePath) -> bool:
    """Whether a model is for records, as against example lines."""
    if not is_archive(path):
        return False
    with read_archive(path, arrays=False) as data:
        return "pipelines" in data


def write_archive(path: FilePath, data: dict[str, Any]) -> None:
    """`data` is JSON, with arrays anywhere in it. The same data gives the same bytes."""
    import numpy as np

    members: dict[str, bytes] = {}

    def set_aside(array: Any) -> dict[str, str]:
        name, content = f"{len(members)}.npy", io.BytesIO()
        np.save(content, array, allow_pickle=False)
        members[name] = content.getvalue()
        return {_ARRAY: name}

    header = {"format": FORMAT_VERSION, "written_by": f"srltk {__version__}"}
    manifest = orjson.dumps(header | data, set_aside)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in {_MANIFEST: manifest, **members}.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
        archive.comment = _seal(archive)
    with open_output(path if path == "-" else model_file(path)) as stream:
        stream.write(packed.getbuffer())


@contextmanager
def read_archive(path: FilePath, arrays: bool = True) -> Iterator[dict[str, Any]]:
    """If the block fails on a file that is just as we wrote it, the fault is ours, and shows."""
    file = model_file(path)
    if not is_archive(file):
        raise InputError(f"{file}: this is not a model made by srltk's train commands")
    is_ours = False
    try:
        with zipfile.ZipFile(file) as archive:
            data = orjson.loads(manifest := archive.read(_MANIFEST))
            if data["format"] > FORMAT_VERSION:
                raise InputError(f"model format {data['format']} needs a newer srltk")
            if arrays:
                # Not the count of members: a damaged directory loses its last ones in silence.
                count = len(_ARRAY_MENTION.findall(manifest))
                for holder, key in islice(_array_places(data), count):
                    holder[key] = _array(archive.read(holder[key][_ARRAY]))
            is_ours = _is_unedited(archive, data["format"])
        for version in range(data["format"], FORMAT_VERSION):
            MIGRATIONS[version](data)
        yield data
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except Exception as error:
        if is_ours or isinstance(error, MemoryError):
            raise
        raise InputError(f"{file}: the model is damaged or cut off ({error})") from None


def _seal(archive: zipfile.ZipFile) -> bytes:
    """A zip's own checksums show damage, but not an edit."""
    members = [(member.filename, member.CRC) for member in archive.infolist()]
    return b"%08x" % zlib.crc32(orjson.dumps(members))


def _is_unedited(archive: zipfile.ZipFile, version: int) -> bool:
    if version == 1:  # it had no seal, but whatever edits a member gives it a date
        undated = zipfile.ZipInfo().date_time
        return all(member.date_time == undated for member in archive.infolist())
    return archive.comment == _seal(archive)


def _array_places(data: Any) -> Iterator[tuple[Any, Any]]:
    """Lazily, so that large tables after the last array are not walked."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, dict) and _ARRAY in value:
            yield data, key
        elif isinstance(value, dict | list):
            yield from _array_places(value)


def _array(content: bytes) -> Any:
    """Not `np.load`, which first sets aside as much memory as the header claims."""
    import numpy as np

    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    flat = np.frombuffer(content, dtype, offset=stream.tell()).copy()
    return flat.reshape(shape, order="F" if by_column else "C")
