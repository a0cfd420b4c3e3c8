"""The one exception that users see, and the stated limits on their input."""

from collections.abc import Iterator
from contextlib import contextmanager

MAX_DEPTH = 20_000
MAX_CHILDREN = 20_000
MAX_LINE = 64 * 2**20
MAX_NBEST = 1_000


class InputError(ValueError):
    """A fault that the user can mend. Commands print it as one line and exit with status 1."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place, usually ``file:line``, in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
