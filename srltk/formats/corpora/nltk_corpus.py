"""NLTK's sample of the Penn Treebank, with its PropBank and NomBank annotation."""

from pathlib import Path

from srltk.formats.corpora.nombank import read_nombank
from srltk.formats.corpora.propbank import read_propbank
from srltk.formats.records import Record
from srltk.runtime.messages import note
from srltk.runtime.nltk_data import nltk_packages

_PACKAGES = ("treebank", "propbank", "nombank.1.0")
_SENTENCES = 3_914
_TERMS = (
    "NLTK's Penn Treebank sample is (c) 1995 LDC and for non-commercial use only. PropBank I and "
    "NomBank 1.0 are distributed by NLTK with permission, under no open licence. Mind these terms "
    "when you use or share a model trained on them."
)


def fetch_nltk_corpus() -> tuple[list[Record], list[Path]]:
    """Records with verb and noun predicates, and the releases that hold their lexicons."""
    note(_TERMS)
    treebank, propbank, nombank = nltk_packages(_PACKAGES)
    records = list(read_propbank([propbank], treebank))
    if len(records) < _SENTENCES:
        note(
            f"{treebank} has only {len(records):,} of NLTK's {_SENTENCES:,} sentences; "
            "if it is half unzipped, remove it and run this again"
        )
    for record, nouns in zip(records, read_nombank([nombank], treebank), strict=True):
        by_token = {p["token"]: p for p in nouns["predicates"] + record["predicates"]}
        record["predicates"] = [by_token[token] for token in sorted(by_token)]
    return records, [propbank, nombank]
