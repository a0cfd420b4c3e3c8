"""srltk nbest-viterbi"""

from functools import partial
from typing import Any

import click

from srltk.cli import options, streaming
from srltk.runtime.errors import MAX_NBEST
from srltk.srl.model import Model, Pipeline
from srltk.srl.recipes import Decoding
from srltk.srl.records.example_lines import pair_lines
from srltk.srl.records.jobs import Job, dump_records
from srltk.srl.rerank.structures import PROPOSITION_STRUCTURES
from srltk.srl.stages import nbest_viterbi


@click.command()
@click.option(
    "-n", type=click.IntRange(1, MAX_NBEST), default=5, show_default=True, help="How many to keep."
)
@click.option(
    "--square-none", is_flag=True, help="A node that is no argument counts (1 - p)², not 1 - p."
)
@click.option(
    "--margin",
    type=options.Number(0),
    help="Drop labellings whose log-probability is more than this behind the first's.",
)
@click.option(
    "--consistent",
    is_flag=True,
    help="No core role twice, and no C- or R- role without its head.",
)
@options.settings_from
@streaming.to_option
@click.option(
    "--structure",
    type=click.Choice(PROPOSITION_STRUCTURES),
    default="PAS-tl",
    show_default=True,
    help="With --to tk: the trees of the preference pairs.",
)
@streaming.stream_options
def command(
    n: int,
    square_none: bool,
    margin: float | None,
    consistent: bool,
    model: str | None,
    to: str,
    structure: str,
    **stream: Any,
) -> None:
    """Find the n likeliest labellings without overlaps. The first becomes "arguments".

    \b
    Example:
      srltk classify -m boundary marked.jsonl | srltk classify -m role | srltk nbest-viterbi -n 5
    """
    if to != "tk":
        options.refuse_unused("without --to tk", "--structure")
    settings = Model([Pipeline(decoding=Decoding(n, square_none, margin, consistent))])
    if model:
        replaced = "-n", "--square-none", "--margin", "--consistent"
        options.refuse_unused("with -m, which sets it already", *replaced)
        settings = Model.load_labeller(model, learners=False)
    write = partial(pair_lines, structure) if to == "tk" else dump_records
    streaming.run_stage(Job(partial(nbest_viterbi, settings), write), **stream)
