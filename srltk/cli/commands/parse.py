import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from srltk.cli import options
from srltk.formats.brackets import write_brackets
from srltk.formats.files import display_name, read_lines, write_items
from srltk.formats.records import Record, dump_record
from srltk.formats.releases import document_name
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note, progress
from srltk.runtime.sharding import Shard, take_shard
from srltk.syntax.parser import MAX_TOKENS, Parser, split_sentences, split_words

_RECORD_OR_TREE = re.compile(r'\s*(\{\s*"|\([A-Z1]*\s*\([A-Z])')


@click.command()
@options.files
@click.option("--tokenized", is_flag=True, help="Blanks separate the tokens; keep them as given.")
@click.option("--split", is_flag=True, help="The input is running text: find its sentences.")
@click.option(
    "--model",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A model with parser/ and reranker/ folders.  [default: NLTK's bllip_wsj_no_aux]",
)
@click.option("--to", type=click.Choice(["jsonl", "brackets"]), default="jsonl", show_default=True)
@options.encoding
@options.shard
@options.output
def command(
    files: list[str],
    tokenized: bool,
    split: bool,
    model: Path | None,
    to: str,
    encoding: str,
    shard: Shard | None,
    output: str,
) -> None:
    """Parse English text, a sentence to a line, with the Charniak-Johnson parser.

    It needs the extra srltk[bllipparser]. The model is looked for in NLTK's folders (see
    NLTK_DATA) and downloaded if it is not there. A sentence that is empty, has over 398 tokens or
    gets no parse keeps its place as the tree (()).

    \b
    Example:
      echo 'Paul delivers a talk.' | srltk parse | srltk label -m model
    """
    parser = Parser(model)
    sentences = take_shard(_sentences(files, encoding, split), shard)
    records = _records(parser, progress(sentences, "parsing", "sentences"), tokenized)
    write_items(output, write_brackets(records) if to == "brackets" else map(dump_record, records))


def _sentences(paths: list[str], encoding: str, split: bool) -> Iterator[tuple[str, str]]:
    """Each sentence's id and text."""
    for path in paths:
        document = document_name(display_name(path))
        lines = _text_lines(path, encoding)
        for number, sentence in enumerate(split_sentences(lines) if split else lines):
            yield f"{document}:{number}", sentence


def _text_lines(path: str, encoding: str) -> Iterator[str]:
    for number, line in read_lines(path, encoding):
        if number == 1 and _RECORD_OR_TREE.match(line):
            raise InputError(
                f"{display_name(path)}:1: this is parsed already; give it to 'srltk label'"
            )
        yield line


def _records(
    parser: Parser, sentences: Iterable[tuple[str, str]], tokenized: bool
) -> Iterator[Record]:
    failures: Counter[str] = Counter()
    for sentence_id, text in sentences:
        words = split_words(text, tokenized=tokenized)
        tree = parser.parse(words)
        record: Record = {"id": sentence_id, "tree": tree.text}
        if not words:
            failures["empty"] += 1
        elif not tree.words:
            failures[f"over {MAX_TOKENS} tokens" if len(words) > MAX_TOKENS else "no parse"] += 1
        elif tree.words != words:
            record["words"] = words
        yield record
    if failures:
        counts = ", ".join(f"{count:,} {why}" for why, count in failures.items())
        note(f"sentences left as (()): {counts}")
