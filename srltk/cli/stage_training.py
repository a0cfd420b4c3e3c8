"""What train-svm and train-maxent share: the options for training one model of a pipe."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from srltk.cli import options
from srltk.formats.files import STANDARD_STREAM, write_items
from srltk.formats.records import Record, dump_record

if TYPE_CHECKING:
    from srltk.srl.model import Model


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    shared: list[Callable[..., Any]] = [
        options.files,
        click.option(
            "-c",
            "--cost",
            type=options.POSITIVE,
            help="C: higher fits the training data more closely.  [default: 1]",
        ),
        click.option(
            "--features", metavar="NAMES", help="Use only this set of the records' features."
        ),
        click.option(
            "--jackknife",
            is_flag=True,
            help="Also write the records, each scored by a model that did not see it.",
        ),
        options.lexicon,
        options.harvest,
        options.encoding,
        options.workers,
    ]
    for option in reversed(shared):
        command = option(command)
    return command


def refuse_clash(output: str, jackknife: bool) -> None:
    if jackknife and output == STANDARD_STREAM:
        raise click.UsageError("--jackknife writes records to standard output; -o needs a file")


def save_stage(model: "Model", output: str, jackknifed: list[Record] | None = None) -> None:
    model.save(output)
    if jackknifed:
        write_items(STANDARD_STREAM, map(dump_record, jackknifed))
