"""The options and the loop of a command that streams records, in constant memory."""

import fcntl
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from srltk.cli import options
from srltk.formats.files import write_items
from srltk.formats.records import Record, record_lines
from srltk.runtime.messages import note, progress
from srltk.runtime.sharding import Shard, batches, take_shard
from srltk.srl.model import Model, Pipeline
from srltk.srl.records.jobs import Done, Job, Line, dump_records

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers

BATCH = 400  # sentences: enough to spread the cost of each call to NumPy
_BATCH_CHARACTERS = 2**23
_PIPE_BYTES = 2**20


def stream_options(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments of `run_stage` that come from the user."""
    skip_bad = click.option(
        "--skip-bad", is_flag=True, help="Pass on a bad sentence unlabelled, and count it."
    )
    for option in (skip_bad, options.shard, options.encoding, options.output, options.files):
        command = option(command)
    return command


def run_stage(
    job: Job,
    files: list[str],
    output: str,
    encoding: str,
    shard: Shard | None,
    skip_bad: bool,
    split: Callable[[list[str], str], Iterable[Line]] = record_lines,
    workers: "Workers | None" = None,
    convert: Callable[[Iterator[bytes]], Iterator[bytes]] = iter,
    characters: int = _BATCH_CHARACTERS,
) -> None:
    if shard:
        options.refuse_overwriting(output, files)
    # With Linux's usual 64 KB between them, stages leave cores idle while they wait on each other.
    with suppress(AttributeError, OSError):  # not Linux, or not a pipe
        fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    job = job._replace(skip_bad=skip_bad)
    work = batches(take_shard(split(files, encoding), shard), characters, BATCH)
    results = workers.map(Job.run, job, work) if workers else map(job.run, work)
    name = click.get_current_context().info_name or ""
    write_items(output, convert(iter(progress(_reported(results, name), name, "sentences"))))


def _reported(results: Iterable[Done], name: str) -> Iterator[bytes]:
    counts: Counter[str] = Counter()
    firsts: dict[str, str] = {}
    total = 0
    for items, remarks in results:
        total += len(items)
        for remark, which in remarks:
            counts[remark] += 1
            firsts.setdefault(remark, which)
        yield from items
    if not total:
        note(f"{name} was given no sentences")
    for remark, count in counts.items():
        note(f"{count:,} of {total:,} sentences {remark}; the first is {firsts[remark]}")


def model_or(path: str | None, pipeline: Pipeline, *replaced: str) -> Model:
    """The stored settings or else those of the options, which -m takes the place of."""
    if path is None:
        return Model([pipeline])
    options.refuse_unused("with -m, which sets it already", *replaced)
    return Model.load(path, learners=False)


to_option = click.option(
    "--to",
    type=click.Choice(["jsonl", "tk"]),
    default="jsonl",
    show_default=True,
    help="Write records, or SVM-light-TK example lines.",
)


def candidate_options(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments of `run_candidate_stage` that come from the user."""
    for option in (
        stream_options,
        click.option(
            "--role", metavar="ROLE", help="With --to tk: label this role +1, all else -1."
        ),
        click.option(
            "--task",
            type=click.Choice(["boundary", "role"]),
            help="With --to tk: a line for every candidate (the default), or for gold arguments.",
        ),
        to_option,
    ):
        command = option(command)
    return command


def run_candidate_stage(
    stage: Callable[[Model, list[Record]], None],
    model: Model,
    to: str,
    task: str | None,
    role: str | None,
    **stream: Any,
) -> None:
    write = dump_records
    if to == "jsonl":
        options.refuse_unused("without --to tk", "--task", "--role")
    else:
        from srltk.formats.roles import normal_role
        from srltk.srl.records.example_lines import candidate_lines

        write = partial(candidate_lines, model, task or "boundary", role and normal_role(role))
    run_stage(Job(partial(stage, model), write), **stream)
