"""KeLP's example lines, which are SVM-light-TK's with a name on each tree and vector.

    NUM |BT:grct| (S (A b)) |ET| |BV:bow| what:1 cost:0.5 |EV| |BDV:mean| 0.5 -0.25 |EDV|

In a pair of examples, ``|<| ... |,| ... |>|``, a name stands for the left part and then the right.
"""

import os
import re
from collections.abc import Sequence
from hashlib import blake2b

from srltk.runtime.errors import InputError

MARKER = re.compile(rb"\|B([A-Z]+):([^\s|]+)\|")
_TREE, _SPARSE, _DENSE = b"T", b"V", b"DV"
FIRST_NAMED = 10**17  # far above the indices that people write, and within a line's 18 digits


def feature_index(name: str) -> int:
    """A hash of 56 bits, so that files agree on a named feature's index without a shared list."""
    return FIRST_NAMED + int.from_bytes(blake2b(os.fsencode(name), digest_size=7).digest())


class KelpLines:
    """Rewrites lines to hold the named representations; by default, all those of the first line."""

    def __init__(self, representations: Sequence[str] = ()) -> None:
        self.representations = list(representations)
        self._indices: dict[bytes, int] = {}

    @property
    def feature_names(self) -> dict[int, str]:
        return {index: name.decode(errors="replace") for name, index in self._indices.items()}

    def rewritten(self, line: bytes) -> tuple[bytes, bytes]:
        """The line's label, and the rest as SVM-light-TK has it."""
        parts = _parts(line)
        self.representations = self.representations or list(parts)
        trees, vectors = [], []
        for name in self.representations or ["any"]:
            if name not in parts:
                found = ", ".join(parts) or "none"
                raise InputError(f"there is no tree or vector named {name}; this line has {found}")
            for kind, content in parts[name]:
                if kind == _TREE:
                    trees.append(b"|BT| %b " % content)
                else:
                    vectors.append(self._sparse(content) if kind == _SPARSE else _dense(content))
        forest = b"".join(trees) + b"|ET| " if trees else b""
        return _label(line), forest + (b" |BV| ".join(vectors) + b" |EV|" if vectors else b"")

    def _sparse(self, content: bytes) -> bytes:
        pairs = {}
        for pair in content.split():
            name, _, value = pair.rpartition(b":")
            if not name:
                raise InputError(f"expected name:value: {pair.decode(errors='replace')!r}")
            if name not in self._indices:
                self._indices[name] = feature_index(os.fsdecode(name))
            pairs[self._indices[name]] = value
        return b" ".join(b"%d:%b" % pair for pair in pairs.items())


def _dense(content: bytes) -> bytes:
    return b" ".join(b"%d:%b" % pair for pair in enumerate(content.replace(b",", b" ").split(), 1))


def _parts(line: bytes) -> dict[str, list[tuple[bytes, bytes]]]:
    """The kind and content of the trees and vectors, by name. Other kinds are passed over."""
    parts: dict[str, list[tuple[bytes, bytes]]] = {}
    _, *pieces = MARKER.split(line)
    for kind, name, rest in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        content, end, _ = rest.partition(b"|E%b|" % kind)
        if not end:
            raise InputError(
                f"{os.fsdecode(name)} has no |E{kind.decode()}|; is the input cut off?"
            )
        if kind in (_TREE, _SPARSE, _DENSE):
            parts.setdefault(os.fsdecode(name), []).append((kind, content))
    return parts


def _label(line: bytes) -> bytes:
    """A value to predict is written with the name of its property, as in ``price:2.5``."""
    labels = line.partition(b"|")[0].split()
    if len(labels) > 1:
        raise InputError(f"this line of KeLP's has {len(labels)} labels; keep the one to learn")
    return re.sub(rb"^[^:]+:(?=[-+]?[\d.]+([eE][-+]?\d+)?$)", b"", b"".join(labels))
