"""Everything that is not data goes to standard error, through here."""

import sys
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def note(message: str) -> None:
    print(f"srltk: {message}", file=sys.stderr, flush=True)


def progress(items: Iterable[T], what: str, unit: str, total: int | None = None) -> Iterable[T]:
    """Show a bar while iterating, if a terminal is watching and the work takes a while."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    return tqdm(items, desc=what, unit=f" {unit}", total=total, delay=1, leave=False)
