"""PropBank I: file, sentence, token, annotator, roleset, inflection, then pointers."""

from functools import partial

from srltk.formats.corpora.pointers import Layout, read_pointers
from srltk.runtime.errors import InputError


def _lemma_and_roleset(fields: list[str]) -> tuple[str, str]:
    roleset = fields[4]
    lemma = roleset.rpartition(".")[0]
    if not lemma:
        hint = "; NomBank lines need --from nombank" if roleset.isdigit() else ""
        raise InputError(f"field 5: {roleset[:40]!r} is not a roleset, such as join.01{hint}")
    if ":" in fields[5]:
        raise InputError("field 6: a pointer stands where the inflection, such as -----, belongs")
    return lemma, roleset


read_propbank = partial(
    read_pointers, Layout("PropBank", "prop.txt", "verb", 6, _lemma_and_roleset)
)
