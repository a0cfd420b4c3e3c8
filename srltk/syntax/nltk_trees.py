"""From an `nltk.Tree` to brackets, without importing NLTK."""

import re
from typing import TYPE_CHECKING

from srltk.syntax.tree import escape

if TYPE_CHECKING:
    import nltk

_BLANKS = re.compile(r"[\0- ]+")


def is_nltk_tree(item: object) -> bool:
    return isinstance(item, list) and hasattr(item, "label")


def text_of_nltk_tree(tree: "nltk.Tree") -> str:
    """Not `pformat`, which recurses, and lets a word's brackets or blanks change the tree."""
    pieces = []
    stack = [tree]
    while stack:
        node = stack.pop()
        if node is None:
            pieces.append(")")
        elif not is_nltk_tree(node):  # a word with siblings, which it must not run into
            pieces.append(f" ({_name(node, '_')})")
        elif len(node) == 1 and not is_nltk_tree(node[0]):
            pieces.append(f" ({_name(node.label(), '_')} {_name(node[0], ' ')})")
        else:
            pieces.append(f" ({_name(node.label(), '_')}")
            stack += [None, *reversed(node)]
    return "".join(pieces)[1:]


def _name(item: object, blank: str) -> str:
    return _BLANKS.sub(blank, escape(str(item)))
