"""Records: one JSON object per line and per sentence. docs/formats.md lists the fields."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from srltk.formats.files import FilePath, display_name, read_lines
from srltk.runtime.errors import MAX_NBEST, InputError, located
from srltk.syntax.tree import Tree, parse_tree

FORMAT_VERSION = 1
Record = dict[str, Any]
Predicate = dict[str, Any]
Argument = dict[str, Any]
KINDS = ("verb", "noun", "adjective", "other")
_PREPARED = {"pruning": str, "structure": str, "features": str, "later": list, "lexicon": dict}
_ARRAY = "this is a JSON array; records are one to a line, as from jq -c '.[]'"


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
            raise InputError(_why_not_json(line, error)) from None
        check_record(record)
    return record


def dump_record(record: Record) -> bytes:
    return orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE)


def words_of(record: Record) -> list[str]:
    """The words as the user wrote them; the tree holds them with brackets escaped."""
    return record.get("words") or parse_tree(record["tree"]).words


def _why_not_json(line: str, error: orjson.JSONDecodeError) -> str:
    start = line.lstrip()
    if "|BT|" in start and not start.startswith("{"):
        return "this is an SVM-light-TK line, not a record; svm_learn and svm_classify read those"
    if start.startswith("("):
        return "this is a tree, not a record; run 'srltk convert --from brackets' first"
    if start.startswith("["):
        return _ARRAY
    if not start.startswith("{"):
        return "this is not a record; 'srltk convert --from FORMAT' makes records"
    if not line.endswith("\n"):
        return "the input is cut off inside a record; did the stage before this one fail?"
    return f"broken JSON at column {error.colno} ({error.msg}); a record takes exactly one line"


def check_record(record: Any) -> None:
    """Refuse a record whose core fields no stage could use."""
    if isinstance(record, list):
        raise InputError(_ARRAY)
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
        if "candidates" in predicate:
            _check_candidates(predicate, tree)
        if "nbest" in predicate:
            _check_nbest(predicate, tree)


def _check_predicate(predicate: Predicate, length: int) -> None:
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
    for field in ("gold", "arguments"):
        if not _all_fit(predicate.get(field, []), length):
            raise InputError(
                f'each of "{field}" at token {token} needs a "role" and "spans" such as '
                f"[[0, 1]], within the tree's {length} words"
            )


def _check_candidates(predicate: Predicate, tree: Tree) -> None:
    try:
        sound = _is_prepared(predicate["prepared"]) and _candidates_fit(predicate, tree)
    except (LookupError, TypeError, AttributeError):
        sound = False
    if not sound:
        raise InputError(
            f'the "candidates" or "prepared" of token {predicate["token"]} are not as the stages '
            "write them for this tree; remove them and run 'srltk extract-ast' again"
        )


def _is_prepared(prepared: dict[str, Any]) -> bool:
    needed = ("pruning", "later", "lexicon") if "features" in prepared else ("pruning",)
    present = _PREPARED.keys() & {*needed, *prepared}
    are_typed = all(type(prepared[name]) is _PREPARED[name] for name in present)
    return are_typed and _is_list_of(str, prepared.get("later", []))


def _candidates_fit(predicate: Predicate, tree: Tree) -> bool:
    """Whatever "prepared" says that the stages added must be there."""
    prepared, candidates = predicate["prepared"], predicate["candidates"]
    has_tree, tabs = "structure" in prepared, len(prepared.get("features", "").split()) - 1
    above = set(tree.ancestors(tree.tag_nodes[predicate["token"]])[1:])
    return type(candidates) is list and all(
        (node := c["node"]) >= 0
        and node not in above
        and c["span"] == [tree.starts[node], tree.ends[node]]
        and (not has_tree or c["ast"].startswith("("))
        and (tabs < 0 or c["features"].count("\t") == tabs)
        and 0 <= c.get("boundary", 0) <= 1
        and ("roles" not in c or all(0 <= p <= 1 for p in c["roles"].values()))
        for c in candidates
    )


def _check_nbest(predicate: Predicate, tree: Tree) -> None:
    nbest, token = predicate["nbest"], predicate["token"]
    if not _is_list_of(dict, nbest) or len(nbest) > MAX_NBEST:
        raise InputError(f'"nbest" at token {token} must be a list of up to {MAX_NBEST:,} objects')
    nodes = {c["node"] for c in predicate.get("candidates", ())} or range(len(tree.labels))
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
            for start, end in spans:
                if not (type(start) is int is type(end) and 0 <= start < end <= length):
                    return False
    except (LookupError, TypeError, ValueError):
        return False
    return type(arguments) is list


def _is_list_of(kind: type, value: Any) -> bool:
    return type(value) is list and {kind}.issuperset(map(type, value))
