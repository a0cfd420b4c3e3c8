"""srltk mark-boundary"""

from typing import Any

import click

from srltk.cli import options, streaming
from srltk.srl.candidates.spanning import CANDIDATE_STRUCTURES
from srltk.srl.model import Pipeline
from srltk.srl.stages import mark_boundary


@click.command()
@click.option(
    "--structure",
    type=click.Choice(CANDIDATE_STRUCTURES),
    default="AST1m",
    show_default=True,
    help="AST1m marks the candidate with -B, and AST1cm also all that is below it.",
)
@options.settings_from
@streaming.candidate_options
def command(structure: str, model: str | None, **stream: Any) -> None:
    """Mark the candidate in each spanning tree.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary --to tk > boundary.tk
    """
    settings = streaming.model_or(model, Pipeline(structure=structure), "--structure")
    streaming.run_candidate_stage(mark_boundary, settings, **stream)
