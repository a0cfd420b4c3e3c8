from collections import Counter
from collections.abc import Iterable, Iterator

import click

from srltk.cli import options
from srltk.formats.files import write_items
from srltk.runtime.messages import note, progress
from srltk.runtime.sharding import Shard, take_shard
from srltk.runtime.workers import LOCAL, Workers
from srltk.text.conversion import Conversion, Result
from srltk.text.parser import Parser
from srltk.text.pipeline import DEFAULT_PARSER
from srltk.text.relation_trees import RELATION_TREES


@click.command()
@options.files
@click.option(
    "--from",
    "source",
    type=click.Choice(["lines", "text", "jsonl", "conllu"]),
    help="A sentence to a line (the default), running text, records, or CoNLL-U.",
)
@click.option("--split", is_flag=True, help="The same as --from text.")
@click.option("--tokenized", is_flag=True, help="Blanks separate the tokens; keep them as given.")
@click.option(
    "--parser",
    metavar="PIPELINE",
    default=DEFAULT_PARSER,
    show_default=True,
    help="A spaCy pipeline's name or folder. en_core_web_trf is slower and more accurate.",
)
@click.option(
    "--to",
    type=click.Choice(["jsonl", "brackets", *RELATION_TREES]),
    default="jsonl",
    show_default=True,
    help="Records, bare trees, or example lines with a dependency tree.",
)
@options.encoding
@options.shard
@options.output
@options.workers
def command(
    files: list[str],
    source: str | None,
    split: bool,
    tokenized: bool,
    parser: str,
    to: str,
    encoding: str,
    shard: Shard | None,
    output: str,
    workers: Workers,
) -> None:
    """Parse English text with spaCy (the extra srltk[text]).

    Records get new trees, and keep their words and annotation. With --to grct or lct, what stands
    before a tab on a line is its example's label.

    \b
    Example:
      echo 'Paul delivers a talk.' | srltk parse | srltk label -m model
      srltk parse --to grct questions.tsv | srltk train-svm -o classifier
    """
    if source not in (None, "text"):
        options.refuse_unused(f"with --from {source}", "--split")
    if source in ("jsonl", "conllu"):
        options.refuse_unused(f"with --from {source}", "--tokenized")
    conversion = Conversion(Parser(parser, tokenized), source or ("text" if split else "lines"), to)
    if shard or (source, to) != ("jsonl", "jsonl"):
        options.refuse_overwriting(output, files)
    if not conversion.uses_parser:
        options.refuse_unused(f"from CoNLL-U to {to}", "--parser")
    elif workers is LOCAL:
        conversion.parser.load()
    batches = conversion.batches(take_shard(conversion.items(files, encoding), shard))
    results = (
        result for results in workers.map(Conversion.run, conversion, batches) for result in results
    )
    write_items(output, _noting_skips(progress(results, "parsing", "sentences")))


def _noting_skips(results: Iterable[Result]) -> Iterator[bytes]:
    reasons: Counter[str | None] = Counter()
    for output, reason in results:
        reasons[reason] += 1
        yield output
    if not reasons:
        note("parse was given no sentences")
    if counts := ", ".join(f"{count:,} ({why})" for why, count in reasons.items() if why):
        note(f"sentences that were not parsed: {counts}")
