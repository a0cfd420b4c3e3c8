"""NLTK's sample of the Penn Treebank, with its PropBank and NomBank annotation."""

import io
import os
from pathlib import Path

import nltk

from srltk.errors import InputError
from srltk.formats.nombank import read_nombank
from srltk.formats.propbank import read_propbank
from srltk.formats.records import Record
from srltk.messages import note

_PACKAGES = ("treebank", "propbank", "nombank.1.0")
_TERMS = (
    "NLTK's Penn Treebank sample is (c) 1995 LDC and for non-commercial use only. PropBank I and "
    "NomBank 1.0 are distributed by NLTK with permission, under no open licence. Mind these terms "
    "when you use or share a model trained on them."
)


def fetch_nltk_corpus() -> tuple[list[Record], list[Path]]:
    """Records with verb and noun predicates, and the releases that hold their lexicons."""
    note(_TERMS)
    treebank, propbank, nombank = (_find(name) or _download(name) for name in _PACKAGES)
    records = list(read_propbank([propbank], treebank))
    for record, nouns in zip(records, read_nombank([nombank], treebank), strict=True):
        by_token = {p["token"]: p for p in nouns["predicates"] + record["predicates"]}
        record["predicates"] = [by_token[token] for token in sorted(by_token)]
    return records, [propbank, nombank]


def _find(package: str) -> Path | None:
    """Not `nltk.data.find`, which refuses the group-writable files of shared disks."""
    folders = [Path(folder, "corpora") for folder in nltk.data.path]
    paths = (folder / name for folder in folders for name in (package, f"{package}.zip"))
    return next((path for path in paths if os.access(path, os.R_OK)), None)


def _download(package: str) -> Path:
    note(f"downloading NLTK's package {package}")
    try:
        nltk.download(package, quiet=True, raise_on_error=True, print_error_to=io.StringIO())
        cause = "it is not on NLTK's data path"
    except (OSError, ValueError) as error:
        cause = " ".join(str(error).split())
    if path := _find(package):
        return path
    raise InputError(
        f"could not download {package} ({cause}); on a machine with a network, run "
        f"'python -m nltk.downloader -d DIR {' '.join(_PACKAGES)}', copy DIR here and set "
        "NLTK_DATA=DIR"
    )
