"""The one exception that users see, and the stated limits on their input."""

from collections.abc import Iterator
from contextlib import contextmanager

from srltk.runtime.messages import note

MAX_DEPTH = 20_000
MAX_CHILDREN = 20_000
MAX_LINE = 64 * 2**20
MAX_NBEST = 1_000


class InputError(ValueError):
    """A fault that the user can mend. Commands print it as one line and exit with status 1."""


class PipeError(InputError):
    """A fault of an earlier stage and not of one sentence, so that skipping would hide it."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place, usually ``file:line``, in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        kind = PipeError if isinstance(error, PipeError) else InputError
        raise kind(f"{where}: {error}") from None


class BadInput:
    """Stops at the first bad item, or with --skip-bad counts them all."""

    def __init__(self, item: str, skip: bool) -> None:
        self.item, self.skip = item, skip
        self.count, self.first = 0, ""

    def add(self, where: str, cause: object) -> None:
        if not self.skip:
            raise InputError(f"{where}: {cause} (--skip-bad skips such {self.item}s)") from None
        self.count += 1
        self.first = self.first or f"{where}: {cause}"

    def report(self) -> None:
        if self.count:
            note(f"skipped {self.count:,} bad {self.item}(s); the first is {self.first}")
