"""srltk demo"""

from importlib.resources import as_file, files

import click

from srltk.display.terminal import record_text, wants_colour
from srltk.formats.records import read_records
from srltk.messages import note
from srltk.scoring.counts import score_records
from srltk.scoring.report import report

HELD_OUT = 5  # one sentence in this many
SHOWN = 6


@click.command()
def command() -> None:
    """Train on the bundled sample, label the sentences that were held out, and score them.

    \b
    Example:
      srltk demo
    """
    from srltk.srl.training import train

    with as_file(files("srltk.sample") / "sample.jsonl") as path:
        records = list(read_records([path]))
    held_out = records[::HELD_OUT]
    del records[::HELD_OUT]
    note(f"training on {len(records)} sentences, then labelling {len(held_out)} others")
    labelled = train(records).label(held_out)
    for record in labelled[:: len(labelled) // SHOWN][:SHOWN]:
        click.echo(record_text(record, colour=wants_colour()))
    click.echo(report(score_records(labelled)))
    click.echo("The sample is tiny and model-labelled, so this score says nothing of accuracy.")
    click.echo("For a real model: srltk train --corpus nltk -o model")
