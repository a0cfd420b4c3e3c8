"""srltk mark-boundary"""

from functools import partial
from typing import Any

import click

from srltk.cli import options, streaming
from srltk.srl.structures import CANDIDATE_STRUCTURES, add_structures


@click.command()
@click.option(
    "--structure",
    type=click.Choice(CANDIDATE_STRUCTURES),
    default="AST1m",
    show_default=True,
    help="AST1m marks the candidate with -B, and AST1cm also all that is below it.",
)
@options.settings_from
@streaming.candidate_output
@streaming.stream_options
def command(
    structure: str, model: str | None, to: str, task: str | None, role: str | None, **stream: Any
) -> None:
    """Mark the candidate in each spanning tree.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary --to tk > boundary.tk
    """
    stage: streaming.Stage = partial(add_structures, name=structure)
    if model:
        from srltk.srl.model import Model

        options.instead_of("structure")
        stored = Model.load(model, learners=False)
        stage = partial(stored.each, lambda p, share: add_structures(share, p.structure or "AST1"))
    job = streaming.Job(stage, streaming.candidate_writer(to, task, role))
    streaming.run_stage(job, streaming.SMALL_BATCH, **stream)
