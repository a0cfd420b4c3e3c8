"""What select-features and experiment share: annotated splits, and a folder to resume from."""

from collections.abc import Callable

import click

from srltk.cli import options

checkpoints = click.option(
    "--checkpoints",
    "folder",
    type=click.Path(file_okay=False),
    default="srltk-checkpoints",
    show_default=True,
    callback=options.writable,
    help="The folder that keeps finished steps, for a restart with the same inputs.",
)
output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    callback=options.writable,
    help="Write to this file, whole or not at all, instead of standard output.",
)


def split(name: str, purpose: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    return click.option(
        f"--{name}", required=True, type=click.Path(), help=f"Annotated records to {purpose}."
    )
