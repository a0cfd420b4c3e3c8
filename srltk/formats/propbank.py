"""PropBank I: file, sentence, token, annotator, roleset, inflection, then pointers."""

from collections.abc import Container, Iterable, Iterator

from srltk.errors import InputError
from srltk.formats.files import FilePath
from srltk.formats.pointers import Layout, read_pointers
from srltk.formats.records import Record


def read_propbank(
    paths: Iterable[FilePath],
    treebank: FilePath,
    encoding: str = "utf-8",
    documents: Container[str] | None = None,
    skip_bad: bool = False,
) -> Iterator[Record]:
    layout = Layout("PropBank", "prop.txt", "verb", 6, _lemma_and_roleset)
    return read_pointers(layout, paths, treebank, encoding, documents, skip_bad)


def _lemma_and_roleset(fields: list[str]) -> tuple[str, str]:
    roleset = fields[4]
    lemma = roleset.rpartition(".")[0]
    if not lemma:
        hint = "; NomBank lines need --from nombank" if roleset.isdigit() else ""
        raise InputError(f"field 5: {roleset[:40]!r} is not a roleset, such as join.01{hint}")
    if ":" in fields[5]:
        raise InputError("field 6: a pointer stands where the inflection, such as -----, belongs")
    return lemma, roleset
