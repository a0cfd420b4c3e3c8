"""Examples as people type them: a line may lack its label, or be a bare tree."""

import os
import re

from srltk.formats.tk_examples import parse_block
from srltk.kernels.examples import Examples
from srltk.runtime.errors import InputError

_BARE_TREE = re.compile(rb"^[ \t]*(\([^\r\n]*)", re.MULTILINE)
_NO_LABEL = re.compile(rb"^[ \t]*(?=\|B[TV]\||\d+:)", re.MULTILINE)


def as_example_lines(text: bytes) -> bytes:
    return _NO_LABEL.sub(b"0 ", _BARE_TREE.sub(rb"|BT| \1 |ET|", text))


def plus_typed(examples: Examples, text: str, name: str) -> Examples:
    """Add one example from the command line, where a tree may run over several lines."""
    block = parse_block(as_example_lines(b" ".join(os.fsencode(text).split())), name)
    joined = examples.plus_block(block)
    if len(joined) == len(examples) or not (
        len(block.lines.tree_spans) or len(block.lines.indices)
    ):
        raise InputError(f"{name}: expected a bracketed tree or an example line")
    return joined
