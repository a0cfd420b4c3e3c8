"""NomBank: file, sentence, token, lemma, sense, then pointers."""

from collections.abc import Container, Iterable, Iterator

from srltk.errors import InputError
from srltk.formats.files import FilePath
from srltk.formats.pointers import Layout, read_pointers
from srltk.formats.records import Record

# The frames spell out the lemmas that an XML id cannot hold.
ROLESET_NAMES = {"%": "perc-sign", "1/10th": "oneslashonezeroth"}


def read_nombank(
    paths: Iterable[FilePath],
    treebank: FilePath,
    encoding: str = "utf-8",
    documents: Container[str] | None = None,
    skip_bad: bool = False,
) -> Iterator[Record]:
    layout = Layout("NomBank", "nombank.1.0", "noun", 5, _lemma_and_roleset)
    return read_pointers(layout, paths, treebank, encoding, documents, skip_bad)


def _lemma_and_roleset(fields: list[str]) -> tuple[str, str]:
    lemma, sense = fields[3:5]
    if not sense.isalnum():
        hint = "; PropBank lines need --from propbank" if "." in sense else ""
        raise InputError(f"field 5: {sense[:40]!r} is not a sense, such as 01{hint}")
    return lemma, f"{ROLESET_NAMES.get(lemma, lemma)}.{sense}"
