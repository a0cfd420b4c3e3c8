"""The finished steps of a long run, kept so that a restart goes on where it stopped.

A step's file is named by a digest of all that its result depends on: the inputs, the settings and
srltk's own source. So nothing stale is ever read, and any number of runs may share a folder.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import orjson

from srltk.runtime.messages import note, progress
from srltk.runtime.workers import LOCAL, S, T, Workers


def _digest(*data: Any) -> str:
    return sha256(orjson.dumps(data, option=orjson.OPT_SORT_KEYS)).hexdigest()[:24]


@cache
def _source_digest() -> str:
    return _digest(
        [path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    )


class Checkpoints:
    """Inputs, steps and results are JSON; inputs and steps may also hold dataclasses."""

    def __init__(self, folder: str | os.PathLike[str], *inputs: Any) -> None:
        self.folder = Path(folder, _digest(_source_digest(), *inputs))
        if kept := len(list(self.folder.glob("[!.]*"))):
            note(f"resuming: {self.folder} holds {kept:,} finished steps")
        self.folder.mkdir(parents=True, exist_ok=True)

    def map(
        self,
        function: Callable[[S, T], Any],
        shared: S,
        steps: Sequence[T],
        workers: Workers = LOCAL,
    ) -> list[Any]:
        """`function(shared, step)` for each step. `shared` must follow from the inputs."""
        paths = [self.folder / f"{_digest(function.__qualname__, step)}.json" for step in steps]
        results = dict(_finished(paths))
        left = {path: step for path, step in zip(paths, steps, strict=True) if path not in results}
        computed = workers.map(function, shared, left.values()) if left else ()
        for path, result in zip(
            left, progress(computed, "running", "steps", len(left)), strict=True
        ):
            text = orjson.dumps(result)
            draft = path.with_name(f".{os.urandom(4).hex()}")  # half a number would still read
            draft.write_bytes(text)
            draft.replace(path)
            results[path] = orjson.loads(text)  # just as a restart would have it
        return [results[path] for path in paths]


def _finished(paths: list[Path]) -> Iterator[tuple[Path, Any]]:
    for path in paths:
        with suppress(FileNotFoundError, orjson.JSONDecodeError):  # a damaged step is redone
            yield path, orjson.loads(path.read_bytes())
