"""srltk convert"""

from typing import Any

import click

from srltk.cli import options
from srltk.formats.corpora.ewt import SPLITS
from srltk.formats.files import STANDARD_STREAM, write_items
from srltk.formats.registry import (
    READERS,
    WRITERS,
    least_confident,
    options_of,
    read_corpus,
    without_answers,
    write_corpus,
)
from srltk.runtime.messages import progress
from srltk.runtime.sharding import Shard, take_shard


@click.command()
@options.files
@click.option("--from", "source", type=click.Choice(READERS), default="jsonl", show_default=True)
@click.option("--to", "target", type=click.Choice(WRITERS), default="jsonl", show_default=True)
@click.option(
    "--treebank",
    type=click.Path(),
    help="The trees behind propbank, nombank or props: a folder, a zip or one file.",
)
@click.option(
    "--parses",
    type=click.Path(),
    help="Swap in a parser's trees: in order, or each after its document and sentence number.",
)
@click.option(
    "--documents",
    metavar="NAMES",
    help="Keep only these, as in wsj_0001-wsj_0139,wsj_0150.",
)
@click.option("--split", type=click.Choice(SPLITS), help="The part of ewt to read.")
@click.option("--skip-bad", is_flag=True, help="Skip and count bad trees or pointer lines.")
@click.option("--gold", is_flag=True, help="Write the annotation even where there is an answer.")
@click.option(
    "--least-confident",
    "doubtful",
    metavar="N",
    type=click.IntRange(1),
    help="Keep only the N labelled sentences that most need checking.",
)
@options.output
@options.encoding
@options.shard
def command(
    files: list[str],
    source: str,
    target: str,
    gold: bool,
    doubtful: int | None,
    output: str,
    shard: Shard | None,
    **reading: Any,
) -> None:
    """Convert between corpus formats and records (jsonl).

    \b
    FILES are, for each --from:
      brackets    trees from a treebank or any parser: files, folders or zips
      propbank    prop.txt or the release that holds it, with --treebank
      nombank     nombank.1.0 or the release that holds it, with --treebank
      conll2005   pasted layers, or the layers words, synt and props in that order
      conll2012   columns as in OntoNotes or propbank-release: files, folders or zips
      props       the scorer's columns; --treebank or --parses adds their trees
      ewt         clones of propbank-release and UD_English-EWT, with --split
      csv         what --to csv wrote, with your corrections, as annotation

    \b
    Example:
      srltk convert --from propbank --treebank trees/ prop.txt > train.jsonl
      srltk convert --to props labelled.jsonl > labelled.props
    """
    _check_options(source, target, files, reading)
    if shard:
        options.refuse_overwriting(output, files)
    reading = {name: value for name, value in reading.items() if value not in (None, False)}
    if source == "conll2012" and target == "props":
        reading["needs_words"] = False
    records = read_corpus(source, files, **reading)
    records = take_shard(least_confident(records, doubtful) if doubtful else records, shard)
    if gold:
        records = map(without_answers, records)
    write_items(output, write_corpus(target, progress(records, "converting", "sentences"), shard))


def _check_options(source: str, target: str, files: list[str], reading: dict[str, Any]) -> None:
    understood = options_of(source)
    for name in "treebank", "split", "skip_bad":
        flag = f"--{name.replace('_', '-')}"
        if name not in understood:
            options.refuse_unused(f"with --from {source}", flag)
        elif understood[name] and reading[name] is None:
            raise click.UsageError(f"--from {source} needs {flag}")
    if source != "jsonl":
        options.refuse_unused(
            f"with --from {source}, which holds no answers", "--gold", "--least-confident"
        )
    if target == "brackets":
        options.refuse_unused("with --to brackets", "--gold")
    if target in ("props", "readable", "bio") and source != "props":
        options.refuse_unused(f"with --to {target}, which shows no trees", "--parses")
    if [*files, reading["treebank"], reading["parses"]].count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one of the files can be standard input")
