"""Parse trees as flat lists, read from Penn-style brackets."""

import re
from functools import cached_property, lru_cache

from srltk.runtime.errors import MAX_CHILDREN, MAX_DEPTH, InputError

FAILED_PARSE = "(())"
_WRAPPERS = frozenset({"", "ROOT", "TOP", "S1"})
_ODD_BLANKS = re.compile(r"[ \t\r\n\f\v]{2,}|[\t\r\n\f\v]")
_NO_NODES = re.compile(r"\( ?(?:ROOT|TOP|S1)? ?(?:\( ?\) ?)?\)")
_BRACKETS = re.compile(r"[()]")
_FUNCTION_TAGS = re.compile(r"(?<=.)[-=|].+")
_AUXILIARY_TAGS = {
    word: tag
    for tag, words in {
        "VB": "be",
        "VBD": "was were had did 'd",
        "VBG": "being having doing",
        "VBN": "been done",
        "VBZ": "is has does 's",
    }.items()
    for word in words.split()
}


def escape(word: str) -> str:
    """A word as it stands in a bracketed tree."""
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


class Tree:
    """Nodes are numbered in pre-order from the root, 0. Words are not nodes.

    Node n has `labels[n]`, `parents[n]` (-1 at the root) and `children[n]` (none at a
    part-of-speech node), and covers the tokens `starts[n]` to `ends[n]`, half-open. Token t is
    `words[t]`, under the node `tag_nodes[t]`. A failed parse has no nodes.
    """

    def __init__(self, text: str) -> None:
        """Read brackets as they stand, with any wrapper, traces and function tags."""
        self.labels: list[str] = []
        self.parents: list[int] = []
        self.children: list[list[int]] = []
        self.starts: list[int] = []
        self.ends: list[int] = []
        self.words: list[str] = []
        self.tag_nodes: list[int] = []
        text = _ODD_BLANKS.sub(" ", text).strip(" ")
        if not _NO_NODES.fullmatch(text):
            self._read(text)

    def _read(self, text: str) -> None:
        labels, parents, children = self.labels, self.parents, self.children
        starts, ends, words = self.starts, self.ends, self.words
        before, *pieces = text.split("(")
        if before or not pieces:
            raise InputError(f"a tree must start with '(', not {text[:20]!r}")
        parent = -1
        depth = 0
        for node, piece in enumerate(pieces):
            if parent >= 0:
                children[parent].append(node)
            elif node:
                raise InputError("a second tree follows the first")
            inside, closed, after = piece.partition(")")
            label, _, word = inside.strip(" ").partition(" ")
            labels.append(label)
            parents.append(parent)
            children.append([])
            starts.append(len(words))
            ends.append(len(words) + 1)
            if not closed:
                if word:
                    raise InputError(f"the word {word[:20]!r} has no part-of-speech bracket")
                parent = node
                depth += 1
                if depth > MAX_DEPTH:
                    raise InputError(f"the tree is deeper than the limit of {MAX_DEPTH:,}")
                continue
            if not word:
                raise InputError(f"'({label[:20]})' needs both a tag and a word")
            if stray := after.strip(") "):
                raise InputError(f"the word {stray[:20]!r} has no part-of-speech bracket")
            words.append(word)
            self.tag_nodes.append(node)
            for _closer in range(after.count(")")):
                if parent < 0:
                    raise InputError("the tree has a ')' too many")
                ends[parent] = len(words)
                parent = parents[parent]
                depth -= 1
        if parent >= 0:
            raise InputError(f"the tree lacks {depth} closing ')'")
        if len(labels) > MAX_CHILDREN and max(map(len, children)) > MAX_CHILDREN:
            raise InputError(f"a node has more children than the limit of {MAX_CHILDREN:,}")

    def cleaned(self) -> "Tree":
        """The tree that any parser could have given: no wrapper, traces, function tags or AUX."""
        labels, children = self.labels, self.children
        if not labels or (labels[0] not in _WRAPPERS and all(map(_is_plain, labels))):
            return self
        words_before = [0]
        for node in self.tag_nodes:
            words_before.append(words_before[-1] + (labels[node] != "-NONE-"))
        root = 0
        while labels[root] in _WRAPPERS and len(children[root]) == 1:
            root = children[root][0]
        cleaned = {
            node: self._clean_label(node)
            for node in range(root, len(labels))
            if words_before[self.ends[node]] > words_before[self.starts[node]]
        }
        return Tree(self.bracketed(cleaned) if cleaned else FAILED_PARSE)

    def _clean_label(self, node: int) -> str:
        label = self.labels[node]
        if self.children[node]:
            return "TOP" if label in _WRAPPERS else _FUNCTION_TAGS.sub("", label)
        if label in ("AUX", "AUXG"):
            return _AUXILIARY_TAGS.get(self.words[self.starts[node]].lower(), "VBP")
        return label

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
        return self.bracketed(dict(enumerate(self.labels))) if self.labels else FAILED_PARSE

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


@lru_cache(maxsize=1024)
def _is_plain(label: str) -> bool:
    if label in ("-LRB-", "-RRB-"):
        return True
    return label not in ("", "AUX", "AUXG") and not _FUNCTION_TAGS.search(label)


@lru_cache(maxsize=4096)
def parse_tree(text: str) -> Tree:
    """A cleaned tree. Cached, so that the stages of one process read a batch's trees once."""
    return Tree(text).cleaned()
