"""Options that several commands share."""

import codecs
import math
import os
import re
import sys
from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from srltk.formats.files import STANDARD_STREAM
from srltk.runtime.errors import InputError
from srltk.runtime.sharding import Shard


class Number(click.FloatRange):
    """The type of every option that takes a float, since click's floats include nan and inf."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number

    def _describe_range(self) -> str:
        return "" if self.min is self.max is None else super()._describe_range()


POSITIVE = Number(0, min_open=True)


def refuse_unused(where: str, *flags: str) -> None:
    """Stop with status 2 if the command line has one of these options, which would do nothing.

    >>> refuse_unused("with --to props", "--keep-nbest")
    """
    ctx = click.get_current_context()
    options = {flag: option for option in ctx.command.params for flag in option.opts}
    for flag in flags:
        option = options[flag]
        if ctx.get_parameter_source(option.name or "") == ParameterSource.COMMANDLINE:
            raise click.UsageError(
                f"{'/'.join([flag, *option.secondary_opts])} has no effect {where}"
            )


def files_or_stdin(
    ctx: click.Context, _: click.Parameter | None, paths: tuple[str, ...]
) -> list[str]:
    if not paths and sys.stdin.isatty() and not ctx.resilient_parsing:
        raise click.UsageError("name an input file, or pipe one in ('-' reads the keyboard)")
    if paths.count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one of the files can be standard input")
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


def refuse_overwriting(output: str | None, inputs: list[str]) -> None:
    """For an output that could not stand in for the input, such as a model or one shard."""
    existing = filter(os.path.isfile, inputs)
    if output and os.path.isfile(output) and any(os.path.samefile(output, p) for p in existing):
        raise InputError(f"{output}: this is also the input, which would be lost; name another -o")


def _known_encoding(_: click.Context, __: click.Parameter, name: str) -> str:
    try:
        "".encode(name)  # unlike a look-up, this refuses codecs such as base64
    except LookupError:
        raise click.BadParameter(f"unknown encoding: {name}") from None
    return codecs.lookup(name).name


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
model_or_ready = click.option(
    "-m",
    "--model",
    type=click.Path(),
    help="A model's file or folder.  [default: the one from 'srltk setup']",
)
settings_from = click.option(
    "-m", "--model", type=click.Path(), help="Do as was done to this model's training data."
)
lexicon = click.option(
    "--lexicon",
    "releases",
    multiple=True,
    type=click.Path(exists=True),
    help="A PropBank or NomBank release, folder or zip, for its frames and dictionaries. "
    "Repeatable.",
)
jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    help="Cores to use here.  [default: all that this job may use]",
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

    @jobs
    @click.option("--scheduler", metavar="ADDRESS", help="Send the work to this Dask cluster.")
    @wraps(command)
    def call(*, jobs: int | None, scheduler: str | None, **arguments: Any) -> None:
        from srltk.runtime.threads import thread_limit
        from srltk.runtime.workers import LOCAL

        thread_limit.set(jobs)
        if scheduler is None:
            command(workers=LOCAL, **arguments)
            return
        from srltk.runtime.cluster import connect

        with connect(scheduler) as cluster:
            command(workers=cluster, **arguments)

    return call
