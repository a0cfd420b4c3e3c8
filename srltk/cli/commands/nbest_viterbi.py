"""srltk nbest-viterbi"""

from functools import partial
from typing import Any

import click

from srltk.cli import options, streaming
from srltk.formats.records import Record, dump_record
from srltk.runtime.errors import MAX_NBEST
from srltk.srl.nbest import add_nbest
from srltk.srl.recipes import Decoding
from srltk.srl.structures import PROPOSITION_STRUCTURES


@click.command()
@click.option(
    "-n", type=click.IntRange(1, MAX_NBEST), default=5, show_default=True, help="How many to keep."
)
@click.option(
    "--square-none", is_flag=True, help="A node that is no argument counts (1 - p)², not 1 - p."
)
@click.option(
    "--margin",
    type=click.FloatRange(0),
    help="Drop labellings whose log-probability is more than this behind the first's.",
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

    def pairs(record: Record) -> bytes:
        from srltk.srl.example_lines import pair_lines

        return "".join(pair_lines(record, structure)).encode()

    stage: streaming.Stage = partial(add_nbest, decoding=Decoding(n, square_none, margin))
    if model:
        from srltk.srl.model import Model, Pipeline

        options.instead_of("n", "square_none", "margin")
        stage = partial(Model.load_labeller(model, learners=False).each, Pipeline.search)
    job = streaming.Job(stage, pairs if to == "tk" else dump_record)
    streaming.run_stage(job, streaming.SMALL_BATCH, **stream)
