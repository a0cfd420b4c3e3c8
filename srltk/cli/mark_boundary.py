"""srltk mark-boundary"""

from functools import partial
from typing import Any

import click

from srltk.cli import streaming
from srltk.srl.structures import CANDIDATE_STRUCTURES, add_structures


@click.command()
@click.option(
    "--structure",
    type=click.Choice(CANDIDATE_STRUCTURES),
    default="AST1m",
    show_default=True,
    help="AST1m marks the candidate with -B, and AST1cm also all that is below it.",
)
@streaming.candidate_output
@streaming.stream_options
def command(structure: str, to: str, task: str | None, role: str | None, **stream: Any) -> None:
    """Mark the candidate in each spanning tree.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary --to tk > boundary.tk
    """
    writer = streaming.candidate_writer(to, task, role)
    job = streaming.Job(partial(add_structures, name=structure), writer)
    streaming.run_stage(job, streaming.SMALL_BATCH, **stream)
