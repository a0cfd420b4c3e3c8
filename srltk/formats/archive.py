"""Stored models: a zip of `manifest.json` and NumPy arrays. Data only, never code."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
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
    with open_output(path if path == "-" else model_file(path)) as stream:
        stream.write(packed.getbuffer())


@contextmanager
def read_archive(path: FilePath, arrays: bool = True) -> Iterator[dict[str, Any]]:
    """Data that turns out to be malformed while the block builds on it is reported as damage."""
    file = model_file(path)
    if not is_archive(file):
        raise InputError(f"{file}: this is not a model made by srltk's train commands")
    try:
        with zipfile.ZipFile(file) as archive:
            data = orjson.loads(archive.read(_MANIFEST))
            if data["format"] > FORMAT_VERSION:
                raise InputError(f"model format {data['format']} needs a newer srltk")
            if arrays:
                data = _with_arrays(data, archive)
            for version in range(data["format"], FORMAT_VERSION):
                MIGRATIONS[version](data)
            yield data
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    except (
        zipfile.BadZipFile,
        zlib.error,
        AttributeError,
        EOFError,
        LookupError,
        LZMAError,
        OSError,
        RuntimeError,
        TypeError,
        ValueError,
    ) as error:
        raise InputError(f"{file}: the model is damaged or cut off ({error})") from None


def _with_arrays(data: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(data, dict) and _ARRAY in data:
        return _array(archive.read(data[_ARRAY]))
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, dict | list):
            data[key] = _with_arrays(value, archive)
    return data


def _array(content: bytes) -> Any:
    """Not `np.load`, which first sets aside as much memory as the header claims."""
    import numpy as np

    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, by_column, dtype = np.lib.format.read_array_header_1_0(stream)
    flat = np.frombuffer(content, dtype, offset=stream.tell()).copy()
    return flat.reshape(shape, order="F" if by_column else "C")
