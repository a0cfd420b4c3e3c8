"""srltk extract-features"""

from dataclasses import replace
from textwrap import fill
from typing import Any

import click

from srltk.cli import options, streaming
from srltk.runtime.errors import InputError
from srltk.srl.features.extraction import note_missing_features
from srltk.srl.features.registry import FEATURES
from srltk.srl.features.sets import SETS, feature_names
from srltk.srl.model import Pipeline
from srltk.srl.records.annotated import load_lexicon
from srltk.srl.stages import extract_features


def _list(ctx: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted:
        for name, feature in FEATURES.items():
            click.echo(f"{name:18} {feature.description}")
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
@streaming.candidate_options
def command(
    choice: str | None,
    model: str | None,
    releases: tuple[str, ...],
    harvest: str | None,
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
    names = feature_names(choice or "standard")
    settings = streaming.model_or(model, Pipeline(features=names), "--set")
    if not any(pipeline.features for pipeline in settings.pipelines):
        raise InputError(
            f"{model}: this model uses no flat features" if model else "--set is empty"
        )
    if not model:
        note_missing_features(names, lexicon)
    settings = replace(settings, lexicon=lexicon) if lexicon.digests else settings
    streaming.run_candidate_stage(extract_features, settings, **stream)
