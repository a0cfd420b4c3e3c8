"""srltk train"""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from srltk.cli import options
from srltk.formats.files import STANDARD_STREAM, FilePath
from srltk.srl.recipes import RECIPES

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers


@click.command()
@click.argument("files", nargs=-1, type=click.Path())
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False),
    callback=options.writable,
    help="The folder for the model.",
)
@click.option(
    "--corpus",
    type=click.Choice(["nltk"]),
    help="Also train on NLTK's Treebank sample with PropBank and NomBank, fetching it if need be.",
)
@options.lexicon
@click.option(
    "--recipe",
    type=click.Choice(RECIPES),
    help="One set-up for all predicates.  [default: the best for each kind]",
)
@options.encoding
@options.workers
@click.pass_context
def command(
    ctx: click.Context,
    files: tuple[str, ...],
    output: str,
    corpus: str | None,
    releases: tuple[FilePath, ...],
    recipe: str | None,
    encoding: str,
    workers: "Workers",
) -> None:
    """Train a labeller on annotated records, with the best set-up for their predicates.

    It also learns to find predicates. Each file teaches only the kinds that it has, so name a
    corpus of verbs and one of nouns as two files.

    \b
    Example:
      srltk train train.jsonl --lexicon propbank.zip -o model
      srltk train --corpus nltk -o model
    """
    from srltk.srl.lexicon import build_lexicon
    from srltk.srl.records.annotated import read_annotated
    from srltk.srl.training import train

    paths = list(files) if corpus else options.files_or_stdin(ctx, None, files)
    sources = [read_annotated(path, encoding) for path in paths]
    if corpus:
        from srltk.formats.corpora.nltk_corpus import fetch_nltk_corpus

        fetched, lexicons = fetch_nltk_corpus()
        sources, releases = [*sources, fetched], (*lexicons, *releases)
    model = train(sources, build_lexicon(releases), RECIPES[recipe] if recipe else None, workers)
    if output != STANDARD_STREAM:
        Path(output).mkdir(parents=True, exist_ok=True)
    model.save(output)
