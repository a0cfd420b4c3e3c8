"""srltk label"""

from functools import partial
from typing import TYPE_CHECKING

import click
import orjson

from srltk.cli import options, streaming
from srltk.formats.archive import model_file
from srltk.formats.files import write_items
from srltk.formats.registry import WRITERS
from srltk.formats.sentences import parse_sentence, sentence_texts
from srltk.runtime.sharding import Shard, take_shard

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers


@click.command()
@options.model
@click.option("--to", type=click.Choice(WRITERS), default="jsonl", show_default=True)
@click.option("--keep-nbest", is_flag=True, help="Keep each predicate's n-best list.")
@streaming.stream_options
@options.workers
def command(
    model: str,
    to: str,
    keep_nbest: bool,
    files: list[str],
    output: str,
    encoding: str,
    shard: Shard | None,
    workers: "Workers",
) -> None:
    """Label bracketed trees or records with a model from 'srltk train'.

    A record's "predicates" are kept. In a sentence without that field they are found first.

    \b
    Example:
      srltk label -m model --to readable parsed.txt
      srltk label -m model test.jsonl | srltk eval-conll
    """
    from srltk.srl.model import Model

    options.refuse_overwriting(output, [str(model_file(model)), *(files if shard else ())])
    labeller = Model.load_labeller(model)
    job = streaming.Job(partial(labeller.label, keep_nbest=keep_nbest), read=parse_sentence)
    texts = take_shard(sentence_texts(files, encoding), shard)
    batches = streaming.batches(texts, streaming.LARGE_BATCH)
    lines = streaming.counted(workers.map(streaming.Job.run, job, batches))
    write_items(output, lines if to == "jsonl" else WRITERS[to](map(orjson.loads, lines)))
