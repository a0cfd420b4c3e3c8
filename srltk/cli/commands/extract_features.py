"""srltk extract-features"""

from functools import partial
from textwrap import fill
from typing import Any

import click

from srltk.cli import options, streaming
from srltk.runtime.errors import InputError
from srltk.srl.features.extraction import add_features, note_missing_features
from srltk.srl.features.registry import FEATURES
from srltk.srl.features.sets import SETS, feature_names
from srltk.srl.lexicon import load_lexicon


def _list(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        for name, feature in FEATURES.items():
            click.echo(f"{name:18} {feature.function.__name__.replace('_', ' ')}")
        for name, members in SETS.items():
            click.echo(
                fill(f"set {name}: {' '.join(members.split())}", 80, subsequent_indent="    ")
            )
        ctx.exit()


@click.command()
@click.option(
    "--set",
    "choice",
    metavar="NAMES",
    help="Sets, features and conjunctions such as 'basic,b14,b1&b14', or a file of them.  "
    "[default: standard]",
)
@click.option("-m", "--model", type=click.Path(), help="Use this model's set and dictionaries.")
@options.lexicon
@options.harvest
@click.option(
    "--list",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list,
    help="List the features and sets.",
)
@streaming.candidate_output
@streaming.stream_options
def command(
    choice: str | None,
    model: str | None,
    releases: tuple[str, ...],
    harvest: str | None,
    to: str,
    task: str | None,
    role: str | None,
    **stream: Any,
) -> None:
    """Add a named set of flat features to each candidate.

    \b
    Example:
      srltk extract-ast train.jsonl |
        srltk extract-features --set nombank --lexicon nombank.1.0.zip --harvest train.jsonl
      srltk extract-ast test.jsonl | srltk extract-features -m boundary
    """
    lexicon = load_lexicon(releases, harvest, stream["encoding"])
    stage: streaming.Stage
    if model:
        from srltk.srl.model import Model

        options.instead_of("choice")
        stored = Model.load(model, learners=False)
        if not any(pipeline.features for pipeline in stored.pipelines):
            raise InputError(f"{model}: this model uses no flat features")
        lexicon = lexicon if lexicon.digests else stored.lexicon
        stage = partial(stored.each, lambda p, share: add_features(share, p.features, lexicon))
    else:
        names = feature_names(choice or "standard")
        note_missing_features(names, lexicon)
        stage = partial(add_features, names=names, lexicon=lexicon)
    job = streaming.Job(stage, streaming.candidate_writer(to, task, role))
    streaming.run_stage(job, streaming.SMALL_BATCH, **stream)
