"""srltk demo"""

from importlib.resources import as_file, files
from pathlib import Path

import click

from srltk.display.terminal import record_text, wants_colour
from srltk.formats.brackets import write_brackets
from srltk.formats.files import write_items
from srltk.formats.records import dump_record, read_records
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.scoring.counts import score_records
from srltk.scoring.report import report

HELD_OUT = 5  # one sentence in this many
SHOWN = 6


@click.command()
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    help="A new folder in which to keep train.jsonl, test.jsonl, test.trees and the model.",
)
def command(output: Path | None) -> None:
    """Train on the bundled sample, label the sentences that were held out, and score them.

    \b
    Example:
      srltk demo -o demo && srltk label -m demo/model --to readable demo/test.trees
    """
    from srltk.srl.lexicon import Lexicon
    from srltk.srl.stages import label
    from srltk.srl.training import train

    if output and output.exists() and any(output.iterdir()):
        raise InputError(f"{output}: this folder has files in it; name a new one")
    with as_file(files("srltk.sample") / "sample.jsonl") as path:
        records = list(read_records([path]))
    held_out = records[::HELD_OUT]
    del records[::HELD_OUT]
    note(f"training on {len(records)} sentences, then labelling {len(held_out)} others")
    model = train([records], Lexicon())
    if output:
        (output / "model").mkdir(parents=True)
        model.save(output / "model")
        write_items(output / "train.jsonl", map(dump_record, records))
        write_items(output / "test.jsonl", map(dump_record, held_out))
        write_items(output / "test.trees", write_brackets(held_out))
    label(model, held_out)
    for record in held_out[:: len(held_out) // SHOWN][:SHOWN]:
        click.echo(record_text(record, colour=wants_colour()))
    click.echo(report(score_records(held_out)))
    click.echo("The sample is tiny and model-labelled, so this score says nothing of accuracy.")
    click.echo("For a real model: srltk setup")
