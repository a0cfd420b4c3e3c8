"""Records: one JSON object per line and per sentence. docs/formats.md lists the fields."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from srltk.formats.advice import advice_for
from srltk.formats.files import FilePath, display_name, read_lines
from srltk.formats.roles import normal_role
from srltk.runtime.errors import MAX_NBEST, InputError, PipeError, located
from srltk.syntax.tree import FAILED_PARSE, Tree, parse_tree

FORMAT_VERSION = 1
Record = dict[str, Any]
PredicateFields = dict[str, Any]
Argument = dict[str, Any]
KINDS = ("verb", "noun", "adjective", "other")
_DETAILS: dict[str, list[type]] = {
    "roleset": [str],
    "sense": [str],
    "confidence": [int, float],
    "auxiliary": [bool],
}
_CUT_OFF = "the input is cut off inside a record; did the stage before this one fail?"


def read_records(paths: Iterable[FilePath], encoding: str = "utf-8") -> Iterator[Record]:
    for where, line in record_lines(paths, encoding):
        yield parse_record(where, line)


def record_lines(paths: Iterable[FilePath], encoding: str) -> Iterator[tuple[str, str]]:
    """Each record's ``file:line`` and text, unparsed, so that it is cheap to skip or hand on."""
    for path in paths:
        name = display_name(path)
        for number, line in read_lines(path, encoding):
            if not line.isspace():
                yield f"{name}:{number}", line


def parse_record(where: str, line: str) -> Record:
    with located(where):
        try:
            record = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            if line.lstrip().startswith("{") and not line.endswith("\n"):
                raise PipeError(_CUT_OFF) from None
            raise InputError(_why_not_json(line, error)) from None
        if not isinstance(record, dict) or not {"tree", "skipped_because"} & record.keys():
            raise InputError(f'a record is a JSON object with a "tree"; {advice_for(line)}')
        check_record(record)
    return record


def dump_record(record: Record) -> bytes:
    try:
        return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)
    except orjson.JSONEncodeError as error:
        if "Recursion" not in str(error):
            raise
        raise InputError("a field of the record is nested more than 250 deep") from None


def words_of(record: Record) -> list[str]:
    """The words as the user wrote them; the tree holds them with brackets escaped."""
    return record.get("words") or parse_tree(record["tree"]).words


def detail(predicate: PredicateFields, name: str) -> Any:
    """What labelling wrote there, or else None: a user's own field of that name may be anything."""
    return value if type(value := predicate.get(name)) in _DETAILS[name] else None


def spans_with(token: int, particle: int) -> list[list[int]]:
    """A predicate's words. A `particle` of -1 is none."""
    if particle == token + 1:
        return [[token, token + 2]]
    return [[token, token + 1]] + [[particle, particle + 1]] * (particle > token)


def particle_of(predicate: PredicateFields) -> int:
    """-1 unless "spans" are those of a verb and its particle, and so not a user's own field."""
    match spans := predicate.get("spans"):
        case [*_, [_, int(end)]] if end - 1 > predicate["token"]:
            return end - 1 if spans == spans_with(predicate["token"], end - 1) else -1
    return -1


def own_spans(predicate: PredicateFields, *, gold: bool = False) -> list[list[int]]:
    """The predicate's words, in the answer or in the annotation."""
    if gold:
        return predicate.get("gold_predicate_spans") or spans_with(predicate["token"], -1)
    return spans_with(predicate["token"], particle_of(predicate))


def _why_not_json(line: str, error: orjson.JSONDecodeError) -> str:
    if not line.lstrip().startswith("{") or line.strip() == "{":
        return f"not a record: {advice_for(line)}"
    return f"broken JSON at column {error.colno} ({error.msg}); a record takes exactly one line"


def check_record(record: Any) -> None:
    """Refuse a record whose core fields no stage could use, and give its roles one spelling."""
    if isinstance(record, dict) and "skipped_because" in record:
        record.setdefault("tree", FAILED_PARSE)
    if not isinstance(record, dict) or not isinstance(record.get("tree"), str):
        raise InputError('a record is a JSON object with a bracketed "tree"')
    if record.get("format", FORMAT_VERSION) != FORMAT_VERSION:
        raise InputError(f"record format {record['format']} needs a newer srltk")
    tree = parse_tree(record["tree"])
    length = len(tree.words)
    words = record.get("words", [""] * length)
    if not _is_list_of(str, words) or len(words) != length:
        raise InputError(f'"words" must list the tree\'s {length} words')
    predicates = record.get("predicates", [])
    if not _is_list_of(dict, predicates):
        raise InputError('"predicates" must be a list of objects')
    for predicate in predicates:
        _check_predicate(predicate, length)
        if "nbest" in predicate:
            _check_nbest(predicate, tree)


def _check_predicate(predicate: PredicateFields, length: int) -> None:
    token = predicate.get("token")
    if type(token) is not int or not 0 <= token < length:
        raise InputError(
            f'a predicate\'s "token" is {token!r}, not a whole number from 0 to {length - 1}'
        )
    for field in ("lemma", "gold_roleset"):
        if not isinstance(predicate.get(field, ""), str):
            raise InputError(f'the "{field}" of token {token} must be a string')
    if predicate.get("kind", "verb") not in KINDS:
        raise InputError(f'the "kind" of token {token} must be one of {", ".join(KINDS)}')
    own = predicate.get("gold_predicate_spans", [])
    if own != [] and not _all_fit([{"role": "V", "spans": own}], length):
        raise InputError(f'the "gold_predicate_spans" of token {token} are not within the tree')
    if "spans" in predicate and particle_of(predicate) >= length:
        raise InputError(f'the "spans" of token {token} are not within the tree')
    for field in ("gold", "arguments"):
        if field in predicate and not _all_fit(predicate[field], length):
            raise InputError(
                f'each of "{field}" at token {token} needs a "role" and "spans" such as '
                f"[[0, 1]], within the tree's {length} words"
            )


def _check_nbest(predicate: PredicateFields, tree: Tree) -> None:
    nbest, token = predicate["nbest"], predicate["token"]
    if not _is_list_of(dict, nbest) or len(nbest) > MAX_NBEST:
        raise InputError(f'"nbest" at token {token} must be a list of up to {MAX_NBEST:,} objects')
    nodes = range(len(tree.labels))
    for labelling in nbest:
        numbers = (labelling.get(name, 0) for name in ("probability", "log_probability", "score"))
        chosen = labelling.get("nodes", [])
        if not (
            _all_fit(labelling.get("arguments"), len(tree.words))
            and all(type(number) in (int, float) for number in numbers)
            and _is_list_of(list, chosen)
            and all([*map(type, pair)] == [int, str] and pair[0] in nodes for pair in chosen)
        ):
            raise InputError(
                f'"nbest" at token {token} is not as the stages write it for this tree; '
                "remove it and run 'srltk nbest-viterbi' again"
            )
    if predicate.get("choice", 0) not in range(len(nbest) or 1):
        raise InputError(f'"choice" at token {token} must be a place in "nbest", from 0')


def _all_fit(arguments: Any, length: int) -> bool:
    """In plain loops, because every stage of a pipe checks every argument."""
    try:
        for argument in arguments:
            role, spans = argument["role"], argument["spans"]
            if not (type(role) is str and role and type(spans) is list and spans):
                return False
            argument["role"] = normal_role(role)
            for start, end in spans:
                if not (type(start) is int is type(end) and 0 <= start < end <= length):
                    return False
    except (LookupError, TypeError, ValueError):
        return False
    return type(arguments) is list


def _is_list_of(kind: type, value: Any) -> bool:
    return type(value) is list and {kind}.issuperset(map(type, value))
