"""Finding NLTK's data packages, and downloading those that are missing."""

import io
import os
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

from srltk.runtime.errors import InputError
from srltk.runtime.messages import note


def nltk_packages(packages: Sequence[str]) -> list[Path]:
    """Each corpus. Its zip wins: a folder may be half unzipped."""
    found = []
    for package in packages:
        names = [f"{package}.zip", package]
        cause = "" if _find(names) else _download(package)
        if not (path := _find(names)):
            raise InputError(
                f"could not download NLTK's {package} ({cause}); on a machine with a network, run "
                f"'python -m nltk.downloader -d DIR {' '.join(packages)}', copy DIR here and set "
                "NLTK_DATA=DIR"
            )
        found.append(path)
    return found


def _find(names: list[str]) -> Path | None:
    """Not `nltk.data.find`, which refuses the group-writable files of shared disks."""
    import nltk

    paths = (Path(folder, "corpora", name) for name in names for folder in nltk.data.path)
    return next((path for path in paths if os.access(path, os.R_OK)), None)


def _download(package: str) -> str:
    """The reason to give if the package is still missing afterwards."""
    import nltk

    note(f"downloading NLTK's {package}")
    try:
        with redirect_stdout(io.StringIO()) as chatter:
            nltk.download(package, quiet=True, raise_on_error=True, print_error_to=chatter)
    except (OSError, ValueError) as error:
        return " ".join(str(error).split())
    return "it is not on NLTK's data path"
