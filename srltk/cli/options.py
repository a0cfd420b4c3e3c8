"""Options that several commands share."""

import codecs
import re
import sys

import click

from srltk.formats.files import STANDARD_STREAM
from srltk.sharding import Shard


def _files_or_stdin(ctx: click.Context, _: click.Parameter, paths: tuple[str, ...]) -> list[str]:
    if not paths and sys.stdin.isatty() and not ctx.resilient_parsing:
        raise click.UsageError("name an input file, or pipe one in ('-' reads the keyboard)")
    return list(paths) or [STANDARD_STREAM]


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


files = click.argument("files", nargs=-1, type=click.Path(), callback=_files_or_stdin)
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
