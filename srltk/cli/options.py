"""Options that several commands share."""

import codecs
import os
import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from srltk.errors import InputError
from srltk.formats.files import STANDARD_STREAM
from srltk.sharding import Shard


def files_or_stdin(
    ctx: click.Context, _: click.Parameter | None, paths: tuple[str, ...]
) -> list[str]:
    if not paths and sys.stdin.isatty() and not ctx.resilient_parsing:
        raise click.UsageError("name an input file, or pipe one in ('-' reads the keyboard)")
    return list(paths) or [STANDARD_STREAM]


def writable(_: click.Context, option: click.Parameter, path: str | None) -> str | None:
    """Refuse now what could not be saved after hours of work."""
    if path and path != STANDARD_STREAM and not os.path.exists(path):
        folder = os.path.dirname(os.path.abspath(path))
        while not getattr(option.type, "file_okay", True) and not os.path.exists(folder):
            folder = os.path.dirname(folder)  # a folder's parents will be made
        if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
            raise InputError(f"{path}: {folder} is not a folder that can be written to")
    return path


def _known_encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError as error:
        raise click.BadParameter(str(error)) from None


def _shard(_: click.Context, __: click.Parameter, text: str | None) -> Shard | None:
    if text is None:
        return None
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise click.BadParameter("give I/N with I from 1 to N, such as 3/8")
    return Shard(int(match[1]), int(match[2]))


files = click.argument("files", nargs=-1, type=click.Path(), callback=files_or_stdin)
output = click.option(
    "-o",
    "--output",
    type=click.Path(),
    default=STANDARD_STREAM,
    help="Write to this file, whole or not at all, instead of standard output.",
)
encoding = click.option(
    "--encoding",
    default="utf-8",
    show_default=True,
    callback=_known_encoding,
    help="Encoding of the input. Output is always UTF-8.",
)
shard = click.option(
    "--shard",
    metavar="I/N",
    callback=_shard,
    help="Do only the I-th of N consecutive pieces; cat joins the outputs.",
)
model = click.option(
    "-m", "--model", required=True, type=click.Path(), help="A model's file or folder."
)
lexicon = click.option(
    "--lexicon",
    "releases",
    multiple=True,
    type=click.Path(exists=True),
    help="A PropBank or NomBank release, folder or zip, for its frames and dictionaries. "
    "Repeatable.",
)
harvest = click.option(
    "--harvest",
    type=click.Path(),
    help="Training records from which to collect the DEFREL nouns.",
)


def model_output(required: bool) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        "-o",
        "--output",
        required=required,
        type=click.Path(),
        callback=writable,
        help="The file for the model.",
    )


def workers(command: Callable[..., None]) -> Callable[..., None]:
    """Add --jobs and --scheduler, and pass them as one argument `workers`."""

    @click.option(
        "-j",
        "--jobs",
        type=click.IntRange(1),
        help="Cores to use here.  [default: all that this job may use]",
    )
    @click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster.")
    @wraps(command)
    def call(*, jobs: int | None, scheduler: str | None, **arguments: Any) -> None:
        from srltk.threads import thread_limit
        from srltk.workers import LOCAL

        thread_limit.set(jobs)
        if scheduler is None:
            command(workers=LOCAL, **arguments)
            return
        from srltk.cluster import connect

        with connect(scheduler) as cluster:
            command(workers=cluster, **arguments)

    return call
