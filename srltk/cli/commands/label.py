"""srltk label"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import click
import orjson

from srltk.cli import options, streaming
from srltk.formats.archive import model_file
from srltk.formats.registry import WRITERS, write_corpus
from srltk.formats.sentences import parse_sentence, sentence_texts
from srltk.ready.home import ready_model
from srltk.runtime.workers import LOCAL, Workers
from srltk.srl.model import Model
from srltk.srl.records.jobs import Job, Line
from srltk.srl.stages import label


@click.command()
@options.model_or_ready
@click.option(
    "--from",
    "source",
    type=click.Choice(["parsed", "text", "lines"]),
    default="parsed",
    show_default=True,
    help="Records or bracketed trees, running text, or a sentence to a line.",
)
@click.option("--to", type=click.Choice(WRITERS), default="jsonl", show_default=True)
@click.option(
    "--parser",
    metavar="PIPELINE",
    help="For text: a spaCy pipeline's name or folder.  [default: the model's]",
)
@click.option("--keep-nbest", is_flag=True, help="Keep each predicate's n-best list.")
@streaming.stream_options
@options.workers
def command(
    model: str | None,
    source: str,
    to: str,
    parser: str | None,
    keep_nbest: bool,
    workers: Workers,
    **stream: Any,
) -> None:
    """Label English text, bracketed trees or records: files, folders or standard input.

    A record's "predicates" are kept. In a sentence without that field they are found first.

    \b
    Example:
      srltk label --from text notes/ --to readable
      srltk label -m model test.jsonl | srltk eval-conll
    """
    if to != "jsonl":
        options.refuse_unused(f"with --to {to}", "--keep-nbest")
    if source == "parsed":
        options.refuse_unused("without --from text or lines", "--parser")
    else:
        options.refuse_unused("on text, whose bad sentences are always passed on", "--skip-bad")
    path = model or ready_model()
    inputs = stream["files"] if source != "parsed" else []
    options.refuse_overwriting(stream["output"], [str(model_file(path)), *inputs])
    labeller = Model.load_labeller(path)
    labeller.warm_up()
    job = Job(partial(label, labeller, keep_nbest=keep_nbest), read=parse_sentence)
    if to != "jsonl":
        stream["convert"] = lambda lines: write_corpus(
            to, map(orjson.loads, lines), stream["shard"]
        )
    if source == "parsed":
        job = job._replace(checks_tags=True)
        streaming.run_stage(job, split=sentence_texts, workers=workers, **stream)
        return
    from srltk.text.parser import Parser
    from srltk.text.pieces import BATCH_CHARACTERS, read_pieces

    def split(files: list[str], encoding: str) -> Iterator[Line]:
        return map(tuple, read_pieces(files, encoding, by_line=source == "lines"))

    job = job._replace(parser=Parser(parser or labeller.parser or Parser().name))
    if workers is LOCAL and job.parser:
        job.parser.load()
    streaming.run_stage(job, split=split, workers=workers, characters=BATCH_CHARACTERS, **stream)
