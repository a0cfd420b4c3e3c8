"""What train-svm and train-maxent share: training one model of a pipe from prepared records."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from srltk.cli import options
from srltk.cli.kernel_options import POSITIVE
from srltk.formats.files import STANDARD_STREAM, write_items
from srltk.formats.records import Record, dump_record, parse_record, record_lines
from srltk.runtime.errors import InputError, located
from srltk.runtime.messages import note
from srltk.srl.lexicon import Lexicon
from srltk.srl.limits import check_size
from srltk.srl.predicates import completed, only, predicates_in
from srltk.srl.recipes import Learner

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers
    from srltk.srl.model import Pipeline


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    shared: list[Callable[..., Any]] = [
        options.files,
        click.option(
            "-c",
            "--cost",
            type=POSITIVE,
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


def training_records(files: list[str], encoding: str) -> list[Record]:
    """Checked now, while a fault can still be given its line."""
    records = []
    for where, line in record_lines(files, encoding):
        records.append(record := parse_record(where, line))
        with located(where):
            check_size(record)
            for *_, predicate in predicates_in(completed(only([record], bool))):
                for labelling in predicate.get("nbest", ()):
                    if not labelling.keys() >= {"nodes", "log_probability"}:
                        raise InputError('each of "nbest" needs "nodes" and "log_probability"')
    return records


def train_stage(
    task: str,
    records: list[Record],
    learner: Learner,
    folds: int,
    lexicon: Lexicon,
    output: str,
    jackknife: bool,
    workers: "Workers",
) -> None:
    from srltk.srl.local_training import train_local
    from srltk.srl.model import Pipeline

    if jackknife and output == STANDARD_STREAM:
        raise click.UsageError("--jackknife writes records to standard output; -o needs a file")
    trained = train_local(task, records, learner, folds, workers)
    if jackknife:
        trained.jackknife(records)
    save_stage(Pipeline(local_models=[trained.model]), records, lexicon, output)
    if jackknife:
        write_items(STANDARD_STREAM, map(dump_record, records))


def save_stage(pipeline: "Pipeline", records: list[Record], lexicon: Lexicon, output: str) -> None:
    """With the model goes how the records were prepared, and the dictionaries that were used."""
    from dataclasses import replace

    from srltk.srl.model import Model

    prepared = next(predicates_in(records))[2].get("prepared", {})
    used = prepared.get("lexicon", {})
    if lexicon.digests and not used.items() <= lexicon.digests.items():
        raise InputError("--lexicon and --harvest must be those that extract-features was given")
    if used and not lexicon.digests:
        note("the model will not hold the dictionaries unless given --lexicon and --harvest too")
    pipeline = replace(
        pipeline,
        pruning=prepared.get("pruning"),
        structure=prepared.get("structure"),
        features=prepared.get("features", "").split(),
    )
    Model([pipeline], lexicon.only(used)).save(output)
