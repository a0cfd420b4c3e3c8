"""Where the ready model lives."""

import os
from pathlib import Path

from srltk.formats.archive import FILE_IN_FOLDER
from srltk.runtime.errors import InputError


def home() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("SRLTK_HOME") or user_data_path("srltk"))


def ready_model() -> Path:
    if not (path := home() / FILE_IN_FOLDER).is_file():
        raise InputError("there is no ready model yet: run 'srltk setup' once, or name one with -m")
    return path
