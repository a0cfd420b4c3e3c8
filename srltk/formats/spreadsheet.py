"""A CSV row for each argument, to read in a spreadsheet, and to read back once corrected.

Every row has its sentence and tree, so rows may be sorted, deleted and copied freely.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import chain
from operator import itemgetter

from srltk.formats.corpora.columns import arguments_of
from srltk.formats.files import FilePath, display_name, read_lines
from srltk.formats.readable import worth_reading
from srltk.formats.records import KINDS, PredicateFields, Record, check_record, detail
from srltk.formats.roles import MEANINGS, REFERENCE, normal_role
from srltk.formats.writing import COLOUR_CODE, Writing
from srltk.runtime.errors import MAX_LINE, InputError, located
from srltk.syntax.tree import straightened

COLUMNS = (
    *("id", "sentence", "predicate", "sense", "confidence"),
    *("role", "meaning", "text", "probability", "start", "end"),
    *("first_token", "predicate_token", "lemma", "kind", "roleset", "tree"),
)
_NEEDED = ("sentence", "predicate", "role", "text", "tree")
_ROLES = [*(f"A{number}" for number in "0123456A"), *MEANINGS]
# A spreadsheet would run such a cell, or rewrite it as a number, date or time. A quote stops it.
_NOT_TEXT = re.compile(
    r"""'*(?: [-=+@＝＋－＠] | (?:true|false)$ | (?![1-9]\d{0,10}$)(?=.*\d)
    (?:[\W\d] | e | [ap]m | (?:jan|feb|mar|apr|may|ju[nl]|aug|sept?|oct|nov|dec)
        (?:r?uary|ch|il|y|ust|ober|ember)? )++$)""",
    re.VERBOSE | re.IGNORECASE,
)
_GAP = re.compile(r"\s*(?:…|\.\.\.)\s*")
Row = dict[str, str]


def write_csv(records: Iterable[Record]) -> Iterator[bytes]:
    """The header comes first and alone. Its byte order mark tells Excel that this is UTF-8."""
    yield "\ufeff".encode() + _lines([COLUMNS])
    for record in records:
        writing = Writing(record)
        rows = (row for each in worth_reading(record) for row in _rows(writing, each))
        yield _lines([_cell(row.get(name)) for name in COLUMNS] for row in rows)


def _rows(writing: Writing, predicate: PredicateFields) -> Iterator[Record]:
    own, *arguments = arguments_of(predicate)
    shared = {
        **{name: predicate.get(name) for name in ("lemma", "kind")},
        **{name: detail(predicate, name) for name in ("roleset", "sense", "confidence")},
        "id": writing.record.get("id"),
        "sentence": writing.text,
        "predicate": writing.phrase(own["spans"]),
        "predicate_token": predicate["token"],
        "tree": writing.tree_as_written(),
    }
    for argument in arguments:
        spans = sorted(argument["spans"])
        row = shared | {name: argument.get(name) for name in ("role", "meaning", "probability")}
        row |= {"text": writing.phrase(spans), "first_token": spans[0][0]}
        if writing.offsets:
            characters = writing.characters(spans)
            row |= {"start": characters[0][0], "end": characters[-1][1]}
        yield row


def _cell(value: object) -> str:
    text = " ".join(COLOUR_CODE.sub("", "" if value is None else str(value)).split())
    return f"'{text}" if type(value) not in (int, float) and _NOT_TEXT.match(text) else text


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def read_csv(paths: Iterable[FilePath], encoding: str = "utf-8") -> Iterator[Record]:
    """The rows become annotation. A row without a sentence belongs with the one above it."""
    for path in paths:
        writings: dict[str, Writing] = {}
        above: Row = {}
        for where, row in _numbered_rows(path, encoding):
            if not row["sentence"]:
                own = {name: row[name] for name in ("role", "text", "first_token")}
                row = above | own if not row["predicate"] else row | _about_sentence(above)
            with located(where):
                key = row.get("id", "") + row.get("tree", "")
                if key not in writings:
                    writings[key] = _sentence(row)
                _add(writings[key], above := row)
        yield from (writing.record for writing in writings.values())


def _about_sentence(row: Row) -> Row:
    return {name: row.get(name, "") for name in ("id", "sentence", "tree")}


def _numbered_rows(path: FilePath, encoding: str) -> Iterator[tuple[str, Row]]:
    name, lines = display_name(path), read_lines(path, encoding)
    top, first = next((each for each in lines if "predicate" in each[1].lower()), (1, ""))
    csv.field_size_limit(MAX_LINE)
    separator = max(",;\t", key=first.count)  # spreadsheets in many countries save with semicolons
    rest = (line for _, line in lines)
    table = csv.reader(chain([first], rest), delimiter=separator, skipinitialspace=True)
    header = ["_".join(title.lower().split()) for title in next(table, [])]
    if missing := [title for title in _NEEDED if title not in header]:
        raise InputError(
            f"{name}:{top}: there is no column {', '.join(missing)}; "
            "keep the header and the columns of 'srltk label --to csv'"
        )
    for number, cells in enumerate(table, top + 1):
        if any(cells[len(header) :]):
            raise InputError(f"{name}: row {number}: too many cells; has one lost its quotes?")
        cells = [cell[1:] if cell[:1] == "'" and _NOT_TEXT.match(cell) else cell for cell in cells]
        row = dict.fromkeys(header, "") | dict(zip(header, map(str.strip, cells), strict=False))
        for title in ("first_token", "predicate_token"):  # pandas writes 2.0 if a cell is empty
            row[title] = row.get(title, "").removesuffix(".0")
        if any(row.values()):
            yield f"{name}: row {number}", row


def _sentence(row: Row) -> Writing:
    if not row.get("tree"):
        raise InputError("this row has no tree; make new rows by copying one of the same sentence")
    record = {"id": row.get("id", ""), "text": row["sentence"], "tree": row["tree"]}
    check_record(record)
    writing = Writing(record | {"gold_partial": True, "predicates": []})
    if writing.offsets is None:
        raise InputError("the sentence no longer has its tree's words; change neither")
    return writing


def _add(writing: Writing, row: Row) -> None:
    own = _spans(writing, row["predicate"], row["predicate_token"], "predicate_token")
    predicates, token = writing.record["predicates"], own[0][0]
    if not (predicate := next((each for each in predicates if each["token"] == token), None)):
        predicates.append(predicate := {"token": token, "gold": []})
        predicates.sort(key=lambda each: each["token"])
    if row["predicate_token"] == str(token):  # or else they are those of a row that was copied
        lemma = row.get("lemma", "")
        lemma = lemma if own == [[token, token + 1]] else lemma.partition("_")[0]
        kind = typed if (typed := row.get("kind", "").lower()) in KINDS else ""
        given = {"lemma": lemma, "kind": kind, "gold_roleset": row.get("roleset")}
        predicate.update((name, value) for name, value in given.items() if value)
    if own != [[token, token + 1]]:
        predicate["gold_predicate_spans"] = own
    if row["role"] or row["text"]:
        role = _role(row["role"])
        spans = _spans(writing, row["text"], row["first_token"], "first_token")
        if (argument := {"role": role, "spans": spans}) not in predicate["gold"]:
            predicate["gold"] = sorted([*predicate["gold"], argument], key=itemgetter("spans"))


def _role(typed: str) -> str:
    role = normal_role(typed)
    if role.removeprefix(REFERENCE) in _ROLES:
        return role
    likeliest = get_close_matches(typed.upper().replace("AO", "A0"), _ROLES, 1)
    hint = f"did you mean {likeliest[0]}?" if likeliest else f"they are {', '.join(_ROLES)}"
    raise InputError(f"{typed!r} is not a role; {hint}")


def _spans(writing: Writing, text: str, hint: str, column: str) -> list[list[int]]:
    """Where the text is. If it is there twice, `hint` should be the token that it starts at."""
    bare = _bare(text)
    options = [[span] for span in _occurrences(writing, bare)] if bare else []
    if not options and len(pieces := list(filter(None, map(_bare, _GAP.split(text))))) > 1:
        for spans in ([span] for span in _occurrences(writing, pieces[0])):
            for piece in pieces[1:]:
                spans += [s for s in _occurrences(writing, piece) if s[0] >= spans[-1][1]][:1]
            options += [spans] if len(spans) == len(pieces) else []
    if not options:
        raise InputError(f"{text!r} is not in the sentence, as whole words: {writing.text[:200]}")
    hinted = [spans for spans in options if str(spans[0][0]) == hint]
    if len(options) > 1 and not hinted:
        starts = " or ".join(str(spans[0][0]) for spans in options)
        raise InputError(f"{text!r} is in the sentence more than once; put {starts} in {column}")
    return (hinted or options)[0]


def _occurrences(writing: Writing, bare: str) -> Iterator[list[int]]:
    """The spans with this text."""
    words = list(map(_bare, writing.written_words()))
    for start, word in enumerate(words):
        for end in range(start + 1, len(words) + 1) if bare.startswith(word) else ():
            if not bare.startswith(found := _bare(writing.phrase([[start, end]]))):
                break
            if found == bare:
                yield [start, end]


def _bare(text: str) -> str:
    """Without what typing or a spreadsheet's corrections may change."""
    return re.sub(r"[`'\"]+", "'", "".join(straightened(text).split())).casefold()
