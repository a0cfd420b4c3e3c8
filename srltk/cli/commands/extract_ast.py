"""srltk extract-ast"""

from typing import Any

import click

from srltk.cli import options, streaming
from srltk.formats.records import Record
from srltk.srl.candidates import PRUNINGS, add_candidates
from srltk.srl.limits import check_size
from srltk.srl.structures import add_structures


@click.command()
@click.option(
    "--prune",
    type=click.Choice(PRUNINGS),
    default="none",
    show_default=True,
    help="Which nodes to leave out.",
)
@options.settings_from
@streaming.candidate_output
@streaming.stream_options
def command(
    prune: str, model: str | None, to: str, task: str | None, role: str | None, **stream: Any
) -> None:
    """Add each predicate's candidates, each with AST1: the tree that spans it and the predicate.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary > marked.jsonl
    """
    if model:
        from srltk.srl.model import Model

        options.instead_of("prune")
        stored = Model.load(model, learners=False)

    def stage(records: list[Record]) -> None:
        for record in records:
            check_size(record)
        if model:
            stored.each(lambda p, share: add_candidates(share, p.pruning or "none"), records)
        else:
            add_candidates(records, prune)
        add_structures(records, "AST1")

    job = streaming.Job(stage, streaming.candidate_writer(to, task, role))
    streaming.run_stage(job, streaming.SMALL_BATCH, **stream)
