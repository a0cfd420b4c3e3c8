"""Records: one JSON object per line and per sentence. docs/formats.md lists the fields."""

from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from srltk.errors import MAX_NBEST, InputError, located
from srltk.formats.files import FilePath, display_name, read_lines
from srltk.syntax.tree import Tree, parse_tree

FORMAT_VERSION = 1
Record = dict[str, Any]
Predicate = dict[str, Any]
Argument = dict[str, Any]
KINDS = ("verb", "noun", "adjective", "other")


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
    if not start.startswith("{"):
        return "this is not a record; 'srltk convert --from FORMAT' makes records"
    if not line.endswith("\n"):
        return "the input is cut off inside a record; did the stage before this one fail?"
    return f"broken JSON at column {error.colno} ({error.msg}); a record takes exactly one line"


def check_record(record: Any) -> None:
    """Refuse a record whose core fields no stage could use."""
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
        raise InputError(f'a predicate\'s "token" is {token!r}; the tree has 0 to {length - 1}')
    for field in ("lemma", "gold_roleset"):
        if not isinstance(predicate.get(field, ""), str):
            raise InputError(f'the "{field}" of token {token} must be a string')
    if predicate.get("kind", "verb") not in KINDS:
        raise InputError(f'the "kind" of token {token} must be one of {", ".join(KINDS)}')
    own = predicate.get("gold_predicate_spans", [])
    if own != [] and not _fits({"role": "V", "spans": own}, length):
        raise InputError(f'the "gold_predicate_spans" of token {token} are not within the tree')
    for field in ("gold", "arguments"):
        if not _all_fit(predicate.get(field, []), length):
            raise InputError(
                f'each of "{field}" at token {token} needs a "role" and "spans" such as '
                f"[[0, 1]], within the tree's {length} words"
            )


def _check_candidates(predicate: Predicate, tree: Tree) -> None:
    """Whatever "prepared" says that the stages added must be there, and fit the tree."""
    prepared, candidates = predicate.get("prepared", {}), predicate["candidates"]
    own = tree.tag_nodes[predicate["token"]]
    barred = set(tree.ancestors(own)[1:])
    try:
        types = {"pruning": str} | (
            {"later": list, "lexicon": dict} if "features" in prepared else {}
        )
        sound = type(candidates) is list and all(type(prepared[k]) is types[k] for k in types)
        has_tree, tabs = "structure" in prepared, len(prepared.get("features", "").split()) - 1
        for candidate in candidates:
            node = candidate["node"]
            sound = (
                sound
                and node >= 0
                and node not in barred
                and candidate["span"] == [tree.starts[node], tree.ends[node]]
                and (not has_tree or candidate["ast"].startswith("("))
                and (tabs < 0 or candidate["features"].count("\t") == tabs)
                and 0 <= candidate.get("boundary", 0) <= 1
                and (
                    "roles" not in candidate
                    or all(0 <= p <= 1 for p in candidate["roles"].values())
                )
            )
    except (LookupError, TypeError, AttributeError):
        sound = False
    if not sound:
        raise InputError(
            f'the "candidates" or "prepared" of token {predicate["token"]} are not as the stages '
            "write them for this tree; remove them and run 'srltk extract-ast' again"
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
    return _is_list_of(dict, arguments) and all(_fits(a, length) for a in arguments)


def _fits(argument: Argument, length: int) -> bool:
    match argument:
        case {"role": str(role), "spans": list(spans)} if role and spans:
            return all(
                _is_list_of(int, span) and len(span) == 2 and 0 <= span[0] < span[1] <= length
                for span in spans
            )
    return False


def _is_list_of(kind: type, value: Any) -> bool:
    return type(value) is list and all(type(item) is kind for item in value)
