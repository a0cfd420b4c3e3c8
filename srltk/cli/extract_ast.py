"""srltk extract-ast"""

from typing import Any

import click

from srltk.cli import streaming
from srltk.formats.records import Record
from srltk.srl.candidates import PRUNINGS, add_candidates
from srltk.srl.structures import add_structures


@click.command()
@click.option(
    "--prune",
    type=click.Choice(PRUNINGS),
    default="none",
    show_default=True,
    help="Which nodes to leave out. Models from 'srltk train' want near.",
)
@streaming.candidate_output
@streaming.stream_options
def command(prune: str, to: str, task: str | None, role: str | None, **stream: Any) -> None:
    """Add each predicate's candidates, each with AST1: the tree that spans it and the predicate.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary > marked.jsonl
    """

    def stage(records: list[Record]) -> None:
        add_structures(add_candidates(records, prune), "AST1")

    job = streaming.Job(stage, streaming.candidate_writer(to, task, role))
    streaming.run_stage(job, streaming.SMALL_BATCH, **stream)
