"""Annotation that points into treebank trees, as PropBank's and NomBank's does.

``t:h`` is the node h levels above the tag of token t, and tokens count traces too. Pointers become
spans by the rules of CoNLL-2005 (Carreras and Màrquez 2005), which docs/formats.md lists.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

from srltk.formats.brackets import tree_files, tree_texts
from srltk.formats.files import FilePath
from srltk.formats.records import Argument, PredicateFields, Record
from srltk.formats.releases import Member, document_name, members
from srltk.formats.roles import PREDICATE, SUPPORT, normal_role
from srltk.runtime.errors import BadInput, InputError, located
from srltk.runtime.messages import note
from srltk.syntax.tree import Tree

Span = list[int]
_NUMBER = r"[0-9]{1,9}"
_ADDRESS = re.compile(rf"\s*(\S+)\s+({_NUMBER})\s+{_NUMBER}\s")
_POINTER = re.compile(rf"({_NUMBER}:{_NUMBER}(?:[*,;]{_NUMBER}:{_NUMBER})*)-(.+)")
_LABEL = re.compile(r"(rel|support)(?:-.+)?|ARG[0-9AM](?:-.+)?", re.IGNORECASE)
_HYPHEN_SEGMENTS = re.compile(r"-H\d+")


class Layout(NamedTuple):
    """What sets one corpus's lines apart."""

    corpus: str
    file: str  # the annotation's name within a release
    kind: str
    first_pointer: int  # the index of the field
    lemma_and_roleset: Callable[[list[str]], tuple[str, str]]


class _Line(NamedTuple):
    where: str
    sentence: int
    text: str


def read_pointers(
    layout: Layout,
    paths: Iterable[FilePath],
    treebank: FilePath,
    encoding: str = "utf-8",
    documents: Container[str] | None = None,
    skip_bad: bool = False,
) -> Iterator[Record]:
    """A record for every sentence of the tree files, with the predicates that point into it."""
    files = _files_by_document(treebank)
    bad = BadInput("annotation line", skip_bad)
    annotation = _lines_by_document(layout, paths, encoding, files, bad)
    for document, member in files.items():
        if documents is not None and document not in documents:
            continue
        lines = defaultdict(list)
        for line in annotation[document]:
            lines[line.sentence].append(line)
        for number, (where, text) in enumerate(tree_texts(member.lines(encoding), member.path)):
            with located(where):
                tree = Tree(text)
            yield {
                "id": f"{document}:{number}",
                "tree": tree.cleaned().text,
                "predicates": _predicates(layout, tree, lines.pop(number, []), bad),
            }
        for beyond in lines.values():
            for line in beyond:
                bad.add(line.where, f"field 2: {member.path} has no sentence {line.sentence}")
    bad.report()


def _files_by_document(treebank: FilePath) -> dict[str, Member]:
    files: dict[str, Member] = {}
    for member in tree_files([treebank]).values():
        other = files.setdefault(document_name(member.path).lower(), member)
        if other is not member:
            raise InputError(f"{other.path} and {member.path} have one name; narrow --treebank")
    return files


def _lines_by_document(
    layout: Layout, paths: Iterable[FilePath], encoding: str, known: Container[str], bad: BadInput
) -> dict[str, list[_Line]]:
    found = defaultdict(list)
    documents: dict[str, str] = {}
    absent = 0
    for path in paths:
        for member in members(path, layout.file.__eq__, f"{layout.corpus} file {layout.file}"):
            for number, line in member.lines(encoding):
                if address := _ADDRESS.match(line):
                    file, sentence = address.groups()
                    if file not in documents:
                        documents[file] = document_name(file).lower()
                    if documents[file] in known:
                        where = f"{member.path}:{number}"
                        found[documents[file]].append(_Line(where, int(sentence), line))
                    else:
                        absent += 1
                elif not line.isspace():
                    cause = f"a {layout.corpus} line starts with a file, a sentence and a token"
                    bad.add(f"{member.path}:{number}", f"{cause}; is --from right?")
    if not found and not absent:
        raise InputError(f"there are no {layout.corpus} lines to read")
    if not found:
        raise InputError(f"none of the {absent:,} annotation lines names a file in the treebank")
    if absent:
        note(f"passed over {absent:,} annotation line(s) whose tree file is not in the treebank")
    return found


def _predicates(
    layout: Layout, tree: Tree, lines: list[_Line], bad: BadInput
) -> list[PredicateFields]:
    resolver = _Resolver(tree)
    predicates: dict[int, PredicateFields] = {}
    for line in lines:
        try:
            predicate = _predicate(layout, resolver, line.text.split())
        except InputError as error:
            bad.add(line.where, error)
            continue
        # Several lines for one token are one proposition, with the union of their arguments.
        first = predicates.setdefault(predicate["token"], predicate)
        if first is not predicate:
            first["gold"] += predicate["gold"]
    for predicate in predicates.values():
        unique = {repr(argument): argument for argument in predicate["gold"]}
        predicate["gold"] = sorted(unique.values(), key=lambda argument: argument["spans"])
    return [predicates[token] for token in sorted(predicates)]


def _predicate(layout: Layout, resolver: "_Resolver", fields: list[str]) -> PredicateFields:
    if len(fields) <= layout.first_pointer:
        raise InputError(f"a {layout.corpus} line has {layout.first_pointer} fields, then pointers")
    lemma, roleset = layout.lemma_and_roleset(fields)
    with located("field 3"):
        token = resolver.word_number(int(fields[2]))
    arguments: list[Argument] = []
    own_spans: list[Span] = []
    for number, field in enumerate(fields[layout.first_pointer :], layout.first_pointer + 1):
        try:
            pointer, role = _pointer_and_role(field)
            found = resolver.arguments(pointer, role)
        except InputError as error:
            raise InputError(f"field {number}: {error}") from None
        if role == PREDICATE:
            own_spans += [span for argument in found for span in argument["spans"]]
        else:
            arguments += found
    if not any(start <= token < end for start, end in own_spans):
        raise InputError(f"no 'rel' pointer covers the predicate, token {fields[2]}")
    predicate = {
        "token": token,
        "lemma": lemma,
        "kind": layout.kind,
        "gold_roleset": roleset,
        "gold": arguments,
    }
    if (spans := _fused(own_spans)) != [[token, token + 1]]:
        predicate["gold_predicate_spans"] = spans
    return predicate


def _pointer_and_role(field: str) -> tuple[str, str]:
    if match := _POINTER.fullmatch(field):
        label = _HYPHEN_SEGMENTS.sub("", match[2])  # a part of a token stands for the token
        if known := _LABEL.fullmatch(label):
            if known[1]:
                return match[1], PREDICATE if known[1].lower() == "rel" else SUPPORT
            return match[1], normal_role(label)
    raise InputError(f"{field[:40]!r} is not a pointer and a label, such as 0:1-ARG0")


class _Resolver:
    """Turns pointers into spans of words, in a tree that still has its traces."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.words_before = tree.words_before()

    def word_number(self, token: int) -> int:
        self._node(token, 0)
        if self.words_before[token] == self.words_before[token + 1]:
            raise InputError(f"token {token} is a trace, not a word")
        return self.words_before[token]

    def arguments(self, pointer: str, role: str) -> list[Argument]:
        """A chain's members with words: its WH phrase as ``R-role``, the rest as `role`."""
        tree, words_before = self.tree, self.words_before
        chain = pointer.split("*")
        spans: dict[str, list[Span]] = defaultdict(list)
        for member in chain:
            pieces = member.replace(";", ",").split(",")
            nodes = [self._node(*map(int, piece.split(":"))) for piece in pieces]
            refers = len(chain) > 1 and all(map(self._is_wh_phrase, nodes))
            for node in nodes:
                start, end = words_before[tree.starts[node]], words_before[tree.ends[node]]
                if start < end:
                    spans[f"R-{role}" if refers else role].append([start, end])
        return [{"role": name, "spans": _fused(pieces)} for name, pieces in spans.items()]

    def _node(self, token: int, height: int) -> int:
        tree = self.tree
        if token >= len(tree.words):
            raise InputError(f"no token {token} in a sentence of {len(tree.words)}, with traces")
        node = tree.tag_nodes[token]
        for _ in range(height):
            node = tree.parents[node]
            if node < 0:
                raise InputError(f"{token}:{height} is above the root of the tree")
        return node

    def _is_wh_phrase(self, node: int) -> bool:
        """WHNP and its like, a word that fills one (relative "that"), or a tag such as WP$."""
        tree = self.tree
        parent = tree.parents[node]
        fills_parent = not tree.children[node] and tree.children[parent] == [node]
        return tree.labels[node].startswith("W") or (
            fills_parent and tree.labels[parent].startswith("WH")
        )


def _fused(spans: list[Span]) -> list[Span]:
    """The spans in order, with those that touch or overlap made one."""
    fused: list[Span] = []
    for start, end in sorted(spans):
        if fused and start <= fused[-1][1]:
            fused[-1][1] = max(end, fused[-1][1])
        else:
            fused.append([start, end])
    return fused
