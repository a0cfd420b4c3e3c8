"""Choosing documents by name or range, as in ``wsj_0001-wsj_0139,wsj_0150``."""

from collections.abc import Iterable, Iterator

from srltk.formats.records import Record
from srltk.runtime.errors import InputError


class Documents:
    def __init__(self, text: str) -> None:
        self.text = text
        self._names = {item.strip() for item in text.split(",")}
        self._ranges = []
        for item in self._names:
            parts = item.split("-")
            if len(parts) % 2 == 0:  # the middle hyphen parts two names of the same shape
                middle = len(parts) // 2
                self._ranges.append(("-".join(parts[:middle]), "-".join(parts[middle:])))

    def __contains__(self, name: str) -> bool:
        return name in self._names or any(
            (len(first), first) <= (len(name), name) <= (len(last), last)  # doc9 is before doc10
            for first, last in self._ranges
        )

    def select(self, records: Iterable[Record]) -> Iterator[Record]:
        found = False
        for record in records:
            if document_of(record) in self:
                found = True
                yield record
        if not found:
            raise InputError(
                f"--documents {self.text} selects nothing; give whole names, as in "
                "wsj_0001-wsj_0139"
            )


def document_of(record: Record) -> str:
    """The ``NAME`` of the id ``NAME:N``."""
    return str(record.get("id", "")).rsplit(":", 1)[0]
