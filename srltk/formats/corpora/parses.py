"""A parser's trees in place of a corpus's own. The annotation stays, fitting a node or not."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from srltk.formats.brackets import TreeText, flat_tree, tree_files, trees_with_ids
from srltk.formats.files import FilePath, display_name
from srltk.formats.records import Record, words_of
from srltk.runtime.errors import InputError, located
from srltk.runtime.messages import note
from srltk.syntax.tree import Tree

_SPELLING = re.compile(r"-[LR][RCS]B-|[\W_]")  # parsers differ on brackets, quotes and slashes


def with_parses(
    records: Iterable[Record], path: FilePath, encoding: str = "utf-8"
) -> Iterator[Record]:
    """Trees with ids go to the records of those ids; bare trees go to the records in order."""
    failures = 0
    for record, parse in _paired(records, path, encoding):
        words = words_of(record)
        with located(parse.where):
            tree = Tree(parse.text).cleaned()
            if tree.words and words:
                _check_words(tree.words, words, record.get("id"))
        if words and not tree.words:  # keeps the annotation, so that it counts as missed
            failures += 1
            tree = Tree(flat_tree(words))
        changed = {**record, "tree": tree.text, "words": words}
        if not words or words == tree.words:
            del changed["words"]
        yield changed
    if failures:
        note(f"gave a flat tree to {failures:,} sentence(s) whose parse failed")


def _paired(
    records: Iterable[Record], path: FilePath, encoding: str
) -> Iterator[tuple[Record, TreeText]]:
    parses = chain.from_iterable(
        trees_with_ids(member.lines(encoding), member.path)
        for member in tree_files([path]).values()
    )
    first = next(parses, None)
    parses = chain([first] if first else [], parses)
    by_id: dict[str | None, TreeText] = {}
    if first and first.id:
        for parse in parses:
            if by_id.setdefault(parse.id, parse) is not parse:
                raise InputError(f"{parse.where}: a second parse of {parse.id}")
    for record in records:
        found = by_id.get(str(record.get("id"))) if by_id else next(parses, None)
        if found is None:
            raise InputError(f"{display_name(path)}: has no parse of {record.get('id')}")
        yield record, found
    if extra := next(parses, None):
        raise InputError(f"{extra.where}: more parses than sentences")


def _check_words(parsed: list[str], words: list[str], sentence_id: object) -> None:
    if len(parsed) != len(words):
        raise InputError(
            f"the parse has {len(parsed)} words and {sentence_id} has {len(words)}; "
            "give the parser the corpus's own tokens"
        )
    for ours, theirs in zip(words, parsed, strict=True):
        if ours != theirs and _SPELLING.sub("", ours).lower() != _SPELLING.sub("", theirs).lower():
            raise InputError(f"the parse has {theirs!r} where {sentence_id} has {ours!r}")
