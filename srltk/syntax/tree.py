"""Parse trees as flat lists, read from Penn-style brackets."""

import re
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import accumulate

from srltk.runtime.errors import MAX_CHILDREN, MAX_DEPTH, InputError
from srltk.syntax.labels import (
    NOT_WORDS,
    PENN_TAGS,
    TRACE,
    UNKNOWN_TAG,
    WRAPPERS,
    is_plain,
    phrase_labels,
    tag_labels,
)

FAILED_PARSE = "(())"
BLANK_TOKEN = re.compile(r"\((?!-RRB-|ROOT|TOP|S1)[^a-z\s()]+ +\)")
_ODD_BLANKS = re.compile(r"[ \t\r\n\f\v]{2,}|[\t\r\n\f\v]")
_NO_NODES = re.compile(r"\( ?(?:ROOT|TOP|S1)? ?(?:\( ?\) ?)?\)")
_WRAPPED = re.compile(r"\((?:ROOT|TOP|S1)? ?(\((?!ROOT|TOP|S1)[A-Z].*\)) ?\)")
_BRACKETS = re.compile(r"[()]")
_LEAF = re.compile(r"\(([^\s()]+) ((?:\([^\s()]+\)|[^\s)])+)\)")
_CLOSER_AS_WORD = re.compile(r"(\([^\s()]+ )\)(?=\))")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LCB-": "{", "-RCB-": "}", "-LSB-": "[", "-RSB-": "]"}
_STRAIGHT_QUOTES = str.maketrans({"’": "'", "‘": "`", "“": "``", "”": "''"})
_ESCAPE = re.compile("|".join(_ESCAPES))


def escape(word: str) -> str:
    """A word as it stands in a bracketed tree."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def unescape(text: str) -> str:
    """A tree's words as people write them, with round, curly and square brackets."""
    return _ESCAPE.sub(lambda match: _ESCAPES[match[0]], text) if "B-" in text else text


def straightened(word: str) -> str:
    """With the treebank's quotes, so that a word processor's change no answer."""
    return word if word.isascii() else word.translate(_STRAIGHT_QUOTES)


class Tree:
    """Nodes are numbered in pre-order from the root, 0. Words are not nodes.

    Node n has `labels[n]`, `parents[n]` (-1 at the root) and `children[n]` (none at a
    part-of-speech node), and covers the tokens `starts[n]` to `ends[n]`, half-open. Token t is
    `words[t]`, under the node `tag_nodes[t]`. A failed parse has no nodes.
    """

    def __init__(self, text: str) -> None:
        """Read brackets as they stand, with any wrapper, traces and function tags."""
        if "  " in text or not text.isprintable():
            text = _ODD_BLANKS.sub(" ", text)
        text = text.strip(" ")
        try:
            self._read(text)
        except InputError:
            if (mended := _mended(text)) == text:
                raise
            self._read(mended)

    def _read(self, text: str) -> None:
        self._source = text
        self.labels: list[str] = []
        self.parents: list[int] = []
        self.children: list[list[int]] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.words: list[str] = []
        self.tag_nodes: list[int] = []
        if _NO_NODES.fullmatch(text):
            return
        labels, parents, children = self.labels, self.parents, self.children
        starts, ends, words, tag_nodes = self.starts, self.ends, self.words, self.tag_nodes
        before, *pieces = text.split("(")
        if before.startswith(")"):
            raise InputError("the tree before this has a ')' too many")
        if before or not pieces:
            raise InputError(f"a tree must start with '(', not {text[:20]!r}")
        parent = -1
        depth = length = 0
        for node, (label, word, closers) in enumerate(map(_read_node, pieces)):
            if parent >= 0:
                children[parent].append(node)
            elif node:
                raise InputError("a second tree follows the first, or it has a ')' too many")
            labels.append(label)
            parents.append(parent)
            children.append([])
            starts.append(length)
            ends.append(length + 1)
            if not word:
                parent = node
                depth += 1
                if depth > MAX_DEPTH:
                    raise InputError(f"the tree is deeper than the limit of {MAX_DEPTH:,}")
                continue
            words.append(word)
            tag_nodes.append(node)
            length += 1
            while closers:
                if parent < 0:
                    raise InputError(
                        "the tree has a ')' too many; is a ')' in a word not written -RRB-?"
                    )
                ends[parent] = length
                parent = parents[parent]
                depth -= 1
                closers -= 1
        if parent >= 0:
            raise InputError(
                f"the tree lacks {depth} closing ')'; "
                "is it cut off, or is a '(' in a word not written -LRB-?"
            )
        if len(labels) > MAX_CHILDREN and max(map(len, children)) > MAX_CHILDREN:
            raise InputError(f"a node has more children than the limit of {MAX_CHILDREN:,}")

    def cleaned(self) -> "Tree":
        """The tree that any parser could have given, without the marks of a treebank or parser."""
        labels = self.labels
        if not labels or (labels[0] not in WRAPPERS and all(map(is_plain, set(labels)))):
            return self
        words_before = self.words_before()
        leaves, closers = [""] * words_before[-1], [0] * words_before[-1]
        is_wrapper = True
        for node, label in enumerate(labels):
            start, end = words_before[self.starts[node]], words_before[self.ends[node]]
            if start == end:
                continue
            if self.children[node]:
                word, chain = "", phrase_labels(label) or (() if node else ("TOP",))
            else:
                word = self.words[self.starts[node]]
                chain = tag_labels(label, word)
            for link in chain:
                if end - start == len(leaves) and is_wrapper and not word and link == "TOP":
                    continue
                if is_wrapper and end - start < len(leaves):  # over several children, it stays
                    leaves[0] += " (TOP"
                    closers[-1] += 1
                is_wrapper = False
                leaves[start] += f" ({link}"
                closers[end - 1] += 1
            if word:
                leaves[start] += f" {word}"
        text = "".join(leaf + ")" * count for leaf, count in zip(leaves, closers, strict=True))
        return Tree(text or FAILED_PARSE)

    def words_before(self) -> list[int]:
        """For each token and the end, the earlier tokens that are neither traces nor the id."""
        return list(accumulate((tag not in NOT_WORDS for tag in self.tags), initial=0))

    def has_penn_tags(self) -> bool:
        """Predicates and features go by these tags. A failed parse passes."""
        return PENN_TAGS.issuperset(self.tags) and (
            len(self.tags) < 2 or set(self.tags) != {UNKNOWN_TAG}
        )

    def bracketed(self, labels: dict[int, str]) -> str:
        """The text of a connected set of nodes, given in pre-order with the labels to show."""
        parts: list[str] = []
        path: list[int] = []
        for node, label in labels.items():
            while path and path[-1] != self.parents[node]:
                path.pop()
                parts.append(")")
            if self.children[node]:
                parts.append(f" ({label}")
                path.append(node)
            else:
                parts.append(f" ({label} {self.words[self.starts[node]]})")
        return "".join(parts)[1:] + ")" * len(path)

    @cached_property
    def text(self) -> str:
        source = self._source
        if not self.labels:
            return FAILED_PARSE
        if " )" not in source and "( " not in source and source.count(" (") == len(self.labels) - 1:
            return source
        return self.bracketed(dict(enumerate(self.labels)))

    @cached_property
    def _text_ranges(self) -> list[tuple[int, int]]:
        stack: list[int] = []
        ranges = []
        for bracket in _BRACKETS.finditer(self.text):
            if bracket[0] == "(":
                stack.append(bracket.start())
            else:
                ranges.append((stack.pop(), bracket.end()))
        return sorted(ranges)

    def subtree_text(self, node: int) -> str:
        start, end = self._text_ranges[node]
        return self.text[start:end]

    @cached_property
    def tags(self) -> list[str]:
        return [self.labels[node] for node in self.tag_nodes]

    def ancestors(self, node: int) -> list[int]:
        """The node, its parent, and so on up to the root."""
        path = []
        while node >= 0:
            path.append(node)
            node = self.parents[node]
        return path

    def subtree(self, node: int) -> range:
        """The node and its descendants."""
        return range(node, self.tag_nodes[self.ends[node] - 1] + 1)


@lru_cache(maxsize=2**15)
def _read_node(piece: str) -> tuple[str, str, int]:
    """From the text between two '(': a label, any word, and how many phrases end with it."""
    inside, closed, after = piece.partition(")")
    label, _, word = inside.strip(" ").partition(" ")
    if stray := after.strip(") ") if closed else word:
        raise InputError(f"the word {stray[:20]!r} has no part-of-speech bracket")
    if closed and not word:
        raise InputError(f"'({label[:20]})' needs both a tag and a word")
    if " " in word and label not in PENN_TAGS:
        raise InputError(f"the words {word[:20]!r} need a part-of-speech bracket each")
    return label, word, after.count(")")


def _mended(text: str) -> str:
    """An unreadable tree with the brackets in its words escaped, and blank tokens made traces."""
    text = text.replace(r"\(", "-LRB-")
    text = text.replace("(( ()", "(-LRB- -LRB-)").replace("() ))", "(-RRB- -RRB-)")
    text = text.replace("(-RRB- ))", "(-RRB- -RRB-)")
    text = _LEAF.sub(_escaped_leaf, text)
    # These may also be a word's last character, or a blank, before a true ')'.
    surplus = text.count(")") - text.count("(")
    if surplus == text.count(r"\)"):
        text = text.replace(r"\)", "-RRB-")
    elif surplus == len(_CLOSER_AS_WORD.findall(text)):
        text = _CLOSER_AS_WORD.sub(r"\1-RRB-", text)
    return BLANK_TOKEN.sub(f"({TRACE} *)", text)


def _escaped_leaf(leaf: re.Match[str]) -> str:
    tag, word = leaf.groups()
    return f"({tag} {escape(word)})" if tag in PENN_TAGS or word == "(" else leaf[0]


@lru_cache(maxsize=4096)
def parse_tree(text: str) -> Tree:
    """A cleaned tree. Cached, so that the stages of one process read a batch's trees once."""
    if wrapped := _WRAPPED.fullmatch(text):  # as from most parsers: spare them a second reading
        with suppress(InputError):  # the wrapper may have several children
            return parse_tree(wrapped[1])
    return Tree(text).cleaned()
