"""NomBank: file, sentence, token, lemma, sense, then pointers."""

from functools import partial

from srltk.formats.corpora.pointers import Layout, read_pointers
from srltk.runtime.errors import InputError

# The frames spell out the lemmas that an XML id cannot hold.
ROLESET_NAMES = {"%": "perc-sign", "1/10th": "oneslashonezeroth"}


def _lemma_and_roleset(fields: list[str]) -> tuple[str, str]:
    lemma, sense = fields[3:5]
    if not sense.isalnum():
        hint = "; PropBank lines need --from propbank" if "." in sense else ""
        raise InputError(f"field 5: {sense[:40]!r} is not a sense, such as 01{hint}")
    return lemma, f"{ROLESET_NAMES.get(lemma, lemma)}.{sense}"


read_nombank = partial(
    read_pointers, Layout("NomBank", "nombank.1.0", "noun", 5, _lemma_and_roleset)
)
