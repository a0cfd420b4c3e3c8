"""srltk extract-ast"""

from typing import Any

import click

from srltk.cli import options, streaming
from srltk.srl.candidates.pruning import PRUNINGS
from srltk.srl.model import Pipeline
from srltk.srl.stages import extract_ast


@click.command()
@click.option(
    "--prune",
    type=click.Choice(PRUNINGS),
    default="none",
    show_default=True,
    help="Which nodes to leave out.",
)
@options.settings_from
@streaming.candidate_options
def command(prune: str, model: str | None, **stream: Any) -> None:
    """Add each predicate's candidates, each with AST1: the tree that spans it and the predicate.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary > marked.jsonl
    """
    settings = streaming.model_or(model, Pipeline(pruning=prune), "--prune")
    streaming.run_candidate_stage(extract_ast, settings, **stream)
