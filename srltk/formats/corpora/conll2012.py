"""CoNLL-2012 columns, in OntoNotes' layout or in propbank-release's shorter one.

Both start: document, part or sentence, token, word, tag, parse bit, lemma or frame file, roleset.
OntoNotes then has word sense, speaker and named entities before the arguments, and coreference
after them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

from srltk.formats.corpora.columns import (
    escaped,
    lemma_column,
    marked_rows,
    predicate_column,
    read_arguments,
    read_sentence,
    sentences,
    syntax_columns,
    unescaped,
    write_columns,
)
from srltk.formats.corpora.documents import document_of
from srltk.formats.corpora.props_columns import NO_LEMMA, Cells, SentenceColumns
from srltk.formats.files import FilePath
from srltk.formats.records import PredicateFields, Record
from srltk.formats.releases import Member, file_name, members, unused_name
from srltk.formats.roles import long_role
from srltk.runtime.errors import InputError

DOCUMENT, SENTENCE, TOKEN, WORD, TAG, PARSE, LEMMA, ROLESET = range(8)
_RELEASE_ARGUMENTS = 8
_ONTONOTES_ARGUMENTS = 11
_UNKNOWN_SENSE = "XX"
_KINDS = {"VB": "verb", "NN": "noun", "JJ": "adjective"}


def read_conll2012(
    paths: Iterable[FilePath], encoding: str = "utf-8", needs_words: bool = True
) -> Iterator[Record]:
    used: set[str] = set()
    for member in chain.from_iterable(map(_files, paths)):
        seen: Counter[str] = Counter()
        names: dict[str, str] = {}
        for block in sentences(member, encoding):
            check_columns(block)
            if needs_words and set(block.columns[WORD]) == {"[WORD]"}:
                raise InputError(
                    f"{block.where()}: a skeleton has no words, so it converts only --to props, "
                    "for scoring; --from ewt fills in EWT's"
                )
            document = block.rows[0][DOCUMENT]
            record = sentence_record(block, block.columns[WORD], seen[document])
            seen[document] += 1
            name, _, number = record["id"].rpartition(":")
            if document not in names:
                names[document] = unused_name(name, used)
                used.add(names[document])
            yield record | {"id": f"{names[document]}:{number}"}


def _files(path: FilePath) -> list[Member]:
    """Skeletons stay beside the files that are filled in from them, and must not count twice."""
    found = members(path, lambda name: name.endswith(("conll", "_skel")), "*conll or *_skel files")
    return [member for member in found if file_name(member.path).endswith("conll")] or found


def check_columns(block: SentenceColumns) -> None:
    first = block.rows[0]
    numbers = (field.removeprefix("-") for field in first[SENTENCE:WORD])  # a part may be -1
    if len(first) <= ROLESET or not all(map(str.isdecimal, numbers)):
        raise block.misfit("document, part, token, word, tag, parse bit, lemma and roleset")


def sentence_record(block: SentenceColumns, words: Cells, position: int) -> Record:
    """`position` numbers the sentence in its document, unless the columns do so themselves."""
    first = block.rows[0]
    if _is_release_layout(first):
        number = first[SENTENCE]
        columns = range(_RELEASE_ARGUMENTS, len(first))
    else:
        number = str(position)
        columns = range(_ONTONOTES_ARGUMENTS, len(first) - ("*" not in first[-1]))
    document = unescaped(first[DOCUMENT]).rpartition("/")[2].removesuffix(".xml")
    record = read_sentence(block, f"{document}:{number}", words, TAG, PARSE)
    predicates = [
        _predicate(token, block.rows[token], words[token])
        for token in marked_rows(block.columns[ROLESET])
    ]
    return {**record, "predicates": read_arguments(block, predicates, columns)}


def _is_release_layout(row: tuple[str, ...]) -> bool:
    return len(row) == _RELEASE_ARGUMENTS or "*" in row[_RELEASE_ARGUMENTS]


def _predicate(token: int, row: tuple[str, ...], word: str) -> PredicateFields:
    lemma = unescaped(word.lower() if row[LEMMA] == NO_LEMMA else row[LEMMA])
    roleset = unescaped(row[ROLESET])
    name, _, sense = roleset.rpartition(".")
    if not name:
        roleset = f"{lemma}.{sense}"
    elif _is_release_layout(row):
        # Its column names a frame file, not a lemma. A particle (come_up.11) would tell the sense.
        lemma = name.partition("_")[0]
    predicate = {"token": token, "lemma": lemma, "kind": _KINDS.get(row[TAG][:2], "other")}
    if row[ROLESET] != _UNKNOWN_SENSE:
        predicate["gold_roleset"] = roleset
    return predicate


def write_conll2012(records: Iterable[Record]) -> Iterator[bytes]:
    """OntoNotes' layout, without the lines that open and close documents."""
    return write_columns(records, _columns, long_role)


def _columns(
    record: Record, predicates: list[PredicateFields], arguments: list[Cells]
) -> list[Cells]:
    syntax = syntax_columns(record, "TOP")
    length = len(syntax[0])
    blank = ["-"] * length
    return [
        [escaped(document_of(record))] * length,
        ["0"] * length,
        [str(token) for token in range(length)],
        *syntax,
        lemma_column(record, predicates),
        predicate_column(record, {p["token"]: _sense(p) for p in predicates}),
        blank,
        blank,
        ["*"] * length,
        *arguments,
        blank,
    ]


def _sense(predicate: PredicateFields) -> str:
    """The roleset's number, or all of it where the lemma and that would not give it back."""
    roleset = str(predicate.get("roleset" if "arguments" in predicate else "gold_roleset") or "")
    name, _, sense = roleset.rpartition(".")
    if name == predicate.get("lemma") and sense not in ("", _UNKNOWN_SENSE):
        return sense
    return roleset or _UNKNOWN_SENSE
