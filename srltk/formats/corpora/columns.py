"""What the CoNLL formats share: predicates, trees and words to and from columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from srltk.formats.corpora.props_columns import (
    CONTINUATION,
    NO_LEMMA,
    Cells,
    LabelledSpan,
    SentenceColumns,
    join_pieces,
    read_blocks,
)
from srltk.formats.records import Argument, PredicateFields, Record, own_spans, words_of
from srltk.formats.releases import Member
from srltk.formats.roles import PREDICATE, SUPPORT, normal_role
from srltk.runtime.errors import InputError, located
from srltk.runtime.messages import note
from srltk.syntax.tree import Tree, escape, parse_tree

# A character that would break a row is written as its code point: "New-U+0020-York".
_CODE_POINT = re.compile(r"-U\+([0-3][0-9A-F]{3})-")  # all white space lies below U+4000
_UNFIT_FOR_WORD = re.compile(r"\s|-(?=U\+[0-9A-F]{4})")
_UNFIT_FOR_LABEL = re.compile(rf"{_UNFIT_FOR_WORD.pattern}|[*()]|\A-\Z")
_BLANKS = re.compile(r"\s", re.ASCII)
_MOST_VERBS_IN_A_ROW = 4
_DOCUMENT_MARK = re.compile(r"#(?<![^\n]#)(?:begin|end) document.*")


def sentences(member: Member, encoding: str) -> Iterator[SentenceColumns]:
    chunks = ((line, _DOCUMENT_MARK.sub("", text)) for line, text in member.chunks(encoding))
    return read_blocks(chunks, member.path)


def read_sentence(
    block: SentenceColumns, sentence_id: str, words: Cells, tags: int, parse: int
) -> Record:
    """The record, without predicates, of the words and the columns numbered `tags` and `parse`."""
    words = [unescaped(word) for word in words]
    bits: Cells = block.columns[parse]
    if set(bits) <= {"-", "*"}:  # not parsed
        bits = _cells([("X", 0, len(words))], len(words))
    leaves = [_BLANKS.sub(" ", escape(word)).strip(" ") or "_" for word in words]
    with located(f"{block.where()}: column {parse + 1}"):
        tree = Tree(
            "".join(
                bit.replace("*", f"({escape(unescaped(tag))} {leaf})")
                for bit, tag, leaf in zip(bits, block.columns[tags], leaves, strict=True)
            )
        ).cleaned()
        if tree.words and len(tree.words) != len(words):
            raise InputError("each row needs one word, and one '*' in its parse bit")
    record: Record = {"id": sentence_id, "tree": tree.text}
    if tree.words and tree.words != words:
        record["words"] = words
    return record


def marked_rows(column: Cells) -> list[int]:
    return [row for row, cell in enumerate(column) if cell != NO_LEMMA]


def lemma_predicates(block: SentenceColumns, column: int) -> list[PredicateFields]:
    """The verbs of a props table, which runs from this column to the last."""
    lemmas = block.columns[column]
    predicates = [
        {"token": token, "lemma": unescaped(lemmas[token]), "kind": "verb"}
        for token in marked_rows(lemmas)
    ]
    if len(predicates) == len(lemmas) > _MOST_VERBS_IN_A_ROW:
        raise block.misfit(f"a lemma or '-' in column {column + 1}, which has no '-'")
    return read_arguments(block, predicates, range(column + 1, len(block.columns)))


def read_arguments(
    block: SentenceColumns, predicates: list[PredicateFields], columns: range
) -> list[PredicateFields]:
    """Give each predicate its column as "gold". Without any columns they stay unlabelled."""
    if not columns:
        return predicates
    if len(columns) != len(predicates):
        raise InputError(
            f"{block.where()}: the sentence has {len(predicates)} predicate(s) "
            f"but {len(columns)} column(s) of arguments"
        )
    for predicate, column in zip(predicates, columns, strict=True):
        gold = predicate["gold"] = []
        own_spans = []
        for label, pieces in join_pieces(block.spans(column)):
            spans = [list(piece) for piece in pieces]
            if label == PREDICATE:
                own_spans += spans
            else:
                gold.append({"role": normal_role(unescaped(label)), "spans": spans})
        if own_spans != [[predicate["token"], predicate["token"] + 1]]:
            predicate["gold_predicate_spans"] = own_spans
    return predicates


def write_columns(
    records: Iterable[Record],
    columns_of: Callable[[Record, list[PredicateFields], list[Cells]], list[Cells]],
    spell: Callable[[str], str] = str,
) -> Iterator[bytes]:
    """`columns_of` lays out a record, given its predicates and their columns of arguments."""
    left_out: Counter[str] = Counter()
    for record in records:
        predicates = sorted(record.get("predicates", []), key=lambda predicate: predicate["token"])
        if len({predicate["token"] for predicate in predicates}) < len(predicates):
            raise InputError(f"{record.get('id')}: columns cannot hold two predicates on one token")
        length = len(words_of(record))
        arguments: list[Cells] = []
        for predicate in predicates:
            fitting = _those_that_fit(arguments_of(predicate), left_out)
            spans = [
                (escaped(spell(label), _UNFIT_FOR_LABEL), start, end)
                for label, start, end in labelled_spans(fitting)
            ]
            arguments.append(_cells(spans, length))
        padded = map(_padded, columns_of(record, predicates, arguments))
        rows = ("  ".join(row).rstrip(" ") for row in zip(*padded, strict=True))
        yield ("\n".join(rows) + "\n\n").encode()
    if left_out:
        counts = " and ".join(f"{count:,} {why}" for why, count in sorted(left_out.items()))
        note(f"left out {left_out.total():,} argument(s) that columns cannot hold: {counts}")


def arguments_of(predicate: PredicateFields) -> list[Argument]:
    """``V``, then the system's answer if there is one, or else the annotation."""
    own = own_spans(predicate, gold="arguments" not in predicate)
    arguments = predicate.get("arguments", predicate.get("gold")) or []
    return [{"role": PREDICATE, "spans": own}, *arguments]


def labelled_spans(arguments: Iterable[Argument]) -> list[LabelledSpan]:
    return [
        (CONTINUATION * bool(piece) + argument["role"], start, end)
        for argument in arguments
        for piece, (start, end) in enumerate(sorted(argument["spans"]))
    ]


def _those_that_fit(arguments: list[Argument], left_out: Counter[str]) -> list[Argument]:
    """Of two that clash, ``V`` wins, then an argument over Support, then the longer."""
    predicate, *others = arguments
    own_tokens = _tokens(predicate)
    taken = set(own_tokens)
    kept = [predicate]
    for argument in sorted(others, key=lambda a: (a["role"] == SUPPORT, -len(_tokens(a)))):
        tokens = _tokens(argument)
        if tokens & own_tokens:
            left_out["on the predicate itself"] += 1
        elif tokens & taken or any(_interleave(argument, other) for other in kept):
            left_out["overlapping another"] += 1
        else:
            taken |= tokens
            kept.append(argument)
    return kept


def _tokens(argument: Argument) -> set[int]:
    return {token for start, end in argument["spans"] for token in range(start, end)}


def _interleave(one: Argument, other: Argument) -> bool:
    """Would a ``C-`` piece of one be read as part of the other?"""
    if one["role"] != other["role"] or not other["spans"]:
        return False
    return min(one["spans"]) < max(other["spans"]) and min(other["spans"]) < max(one["spans"])


def syntax_columns(record: Record, root: str) -> list[Cells]:
    """Words, tags and parse bits. A failed parse keeps its place as a lone empty element."""
    tree = parse_tree(record["tree"])
    if not tree.words:
        return [["*"], ["-NONE-"], [f"({root}*)"]]
    phrases = [
        (tree.labels[node], tree.starts[node], tree.ends[node])
        for node, children in enumerate(tree.children)
        if children and (node or tree.labels[node] != "TOP")
    ]
    return [
        [escaped(word) for word in words_of(record)],
        [escaped(tag, _UNFIT_FOR_LABEL) for tag in tree.tags],
        _cells([(root, 0, len(tree.words)), *phrases], len(tree.words)),
    ]


def predicate_column(record: Record, values: dict[int, str]) -> Cells:
    """The values at their tokens, and ``-`` elsewhere."""
    column = [NO_LEMMA] * max(len(words_of(record)), 1)
    for token, value in values.items():
        column[token] = escaped(value, _UNFIT_FOR_LABEL)
    return column


def lemma_column(record: Record, predicates: list[PredicateFields]) -> Cells:
    words = words_of(record)
    return predicate_column(
        record, {p["token"]: p.get("lemma") or words[p["token"]].lower() for p in predicates}
    )


def _cells(spans: Iterable[LabelledSpan], length: int) -> list[str]:
    """The column of spans that do not cross, given outer before inner."""
    openers, closers = [""] * length, [0] * length
    for label, start, end in spans:
        openers[start] += f"({label}"
        closers[end - 1] += 1
    return [f"{opener}*{')' * count}" for opener, count in zip(openers, closers, strict=True)]


def _padded(column: Cells) -> list[str]:
    width = min(max(map(len, column)), 40)  # one long cell must not widen every row
    return [cell.ljust(width) for cell in column]


def escaped(text: str, unfit: re.Pattern[str] = _UNFIT_FOR_WORD) -> str:
    return unfit.sub(lambda match: f"-U+{ord(match[0]):04X}-", text) or "_"


def unescaped(field: str) -> str:
    if "-U+" not in field:
        return field
    return _CODE_POINT.sub(lambda match: chr(int(match[1], 16)), field)
