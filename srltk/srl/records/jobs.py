"""What a worker does with one batch of input: read it, run a stage, and write it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from srltk.formats.records import Record, dump_record, parse_record
from srltk.runtime.errors import InputError, PipeError, located
from srltk.syntax.tree import FAILED_PARSE, parse_tree

if TYPE_CHECKING:
    from srltk.text.parser import Parser

Line = tuple[Any, ...]  # its place, its text, and whatever else the reader takes
Placed = tuple[str, Record]
SKIPPED = "were not labelled"
UNTAGGED = "have tags that are not the Penn Treebank's, so predicates and roles will be missed"


def dump_records(records: list[Record]) -> list[bytes]:
    return list(map(dump_record, records))


class Done(NamedTuple):
    items: list[bytes]  # one for each sentence
    remarks: list[tuple[str, str]]  # what is amiss with a sentence, and which that is


class Job(NamedTuple):
    stage: Callable[[list[Record]], object]  # it changes the records in place
    write: Callable[[list[Record]], list[bytes]] = dump_records
    read: Callable[..., Record] = parse_record
    parser: "Parser | None" = None  # if the lines are pieces of text
    skip_bad: bool = False
    checks_tags: bool = False

    def run(self, lines: list[Line]) -> Done:
        placed = list(self._read(lines))
        items, remarks = self.staged(placed), []
        for where, record in placed:
            if "skipped_because" in record:
                remarks.append((SKIPPED, f"{where}: {record['skipped_because']}"))
            elif self.checks_tags and not parse_tree(record["tree"]).has_penn_tags():
                remarks.append((UNTAGGED, where))
        return Done(items, remarks)

    def _read(self, lines: list[Line]) -> Iterator[Placed]:
        if self.parser:
            from srltk.text.pieces import Piece

            records = self.parser.parse([Piece(*line) for line in lines])
            yield from ((record["id"], record) for record in records)
            return
        for line in lines:
            try:
                yield line[0], self.read(*line)
            except InputError as error:
                if isinstance(error, PipeError) or not self.skip_bad:
                    raise
                yield line[0], _stand_in(line, str(error).removeprefix(f"{line[0]}: "))

    def staged(self, placed: list[Placed]) -> list[bytes]:
        """Halve a batch that fails until the sentence at fault is alone."""
        records = [record for _, record in placed]
        try:
            self.stage(records)
            return self.write(records)
        except InputError as error:
            if len(placed) > 1:
                half = len(placed) // 2
                return self.staged(placed[:half]) + self.staged(placed[half:])
            with located(placed[0][0]):
                if isinstance(error, PipeError) or not (self.skip_bad or self.parser):
                    raise
                return self.write([skipped(records[0], str(error))])


def skipped(record: Record, cause: str) -> Record:
    """The record with no answer, so that nothing takes its annotation for one."""
    record["skipped_because"] = cause
    for predicate in record.get("predicates", ()):
        for name in ("prepared", "candidates", "nbest", "choice"):
            predicate.pop(name, None)
        predicate["arguments"] = []
    return record


def _stand_in(line: Line, cause: str) -> Record:
    """For a sentence that cannot be read. It keeps the input, as text."""
    _, text, *named = line
    if not any(named):
        with suppress(orjson.JSONDecodeError, LookupError, TypeError):
            named = [str(orjson.loads(text)["id"])]
    identity = {"id": named[0]} if any(named) else {}
    return identity | {"tree": FAILED_PARSE, "skipped_because": cause, "input": text.strip()}
