"""Running a stage over a stream of records, a batch at a time, in constant memory."""

import fcntl
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from srltk.cli import options
from srltk.formats.files import write_items
from srltk.formats.records import Record, dump_record, parse_record, record_lines
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note, progress
from srltk.runtime.sharding import Shard, take_shard

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers

Stage = Callable[[list[Record]], Any]  # it changes the records in place
Writer = Callable[[Record], bytes]
Line = tuple[Any, ...]  # its place, its text, and whatever else the reader takes

# A model's support vectors are walked once per batch, so stages with one take more at a time.
SMALL_BATCH, LARGE_BATCH = 50, 1000
_BATCH_CHARACTERS = 2**25
_PIPE_BYTES = 2**20


class Job(NamedTuple):
    stage: Stage
    write: Writer = dump_record
    read: Callable[..., Record] = parse_record

    def run(self, lines: list[Line]) -> list[bytes]:
        records = [self.read(*line) for line in lines]
        try:
            self.stage(records)
            return list(map(self.write, records))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            if len(lines) > 1:  # find the line at fault
                self.run(lines[: len(lines) // 2])
                self.run(lines[len(lines) // 2 :])
                raise
            cause = error if isinstance(error, InputError) else _malformed(error)
            raise InputError(f"{lines[0][0]}: {cause}") from None


def _malformed(error: Exception) -> str:
    return f"a field that a stage adds is missing or malformed ({error!r}); rerun the stages"


def stream_options(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments of `run_stage` that come from the user."""
    for option in (options.shard, options.encoding, options.output, options.files):
        command = option(command)
    return command


def run_stage(
    job: Job,
    size: int,
    files: list[str],
    output: str,
    encoding: str,
    shard: Shard | None,
    split: Callable[[list[str], str], Iterable[Line]] = record_lines,
    workers: "Workers | None" = None,
) -> None:
    if shard:
        options.refuse_overwriting(output, files)
    # With Linux's usual 64 KB between them, stages leave cores idle while they wait on each other.
    with suppress(AttributeError, OSError):  # not Linux, or not a pipe
        fcntl.fcntl(sys.stdout, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
    lines = take_shard(split(files, encoding), shard)
    work = batches(lines, size)
    write_items(output, counted(workers.map(Job.run, job, work) if workers else map(job.run, work)))


def batches(lines: Iterable[Line], size: int) -> Iterator[list[Line]]:
    batch, characters = [], 0
    for line in lines:
        batch.append(line)
        characters += len(line[1])
        if len(batch) == size or characters > _BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def counted(results: Iterable[list[bytes]]) -> Iterator[bytes]:
    name = click.get_current_context().info_name or ""
    item = None
    for item in progress((item for items in results for item in items), name, "sentences"):
        yield item
    if item is None:
        note(f"{name} was given no sentences")


def candidate_output(command: Callable[..., None]) -> Callable[..., None]:
    """The arguments of `candidate_writer`."""
    for option in (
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


to_option = click.option(
    "--to",
    type=click.Choice(["jsonl", "tk"]),
    default="jsonl",
    show_default=True,
    help="Write records, or SVM-light-TK example lines.",
)


def candidate_writer(to: str, task: str | None, role: str | None) -> Writer:
    if to == "jsonl":
        if task or role:
            raise click.UsageError("--task and --role go with --to tk")
        return dump_record
    from srltk.srl.example_lines import candidate_lines

    return lambda record: "".join(candidate_lines(record, task or "boundary", role)).encode()
