"""Example lines as people write them, rewritten for the strict scanner of `tk_examples`.

A label may be missing, or be any word, or several words before a tab. A tree may stand bare, and
a line may be KeLP's.
"""

import io
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from srltk.formats.files import FilePath, display_name, open_input
from srltk.formats.kelp import MARKER, KelpLines
from srltk.formats.tk_examples import BadLine, Block, other_format, stream_blocks
from srltk.runtime.errors import InputError
from srltk.runtime.sharding import Shard, take_shard

_LINES_AT_ONCE = 20_000
_LABEL = re.compile(
    rb"""(?! \d+: | qid: )  # not a feature
    (?: (?: [^\s|(:][^\s|:]*+ [ ]++ )++ [^\s|(:][^\s|:]*+ (?= [ ]* \t \s* [|(] )
      | [^\s|(][^\s|]* )""",
    re.VERBOSE,
)


class LooseLines:
    """Each block comes with its examples' labels as text, which is empty where there is none.

    Every line must have the `representations`. Without any, KeLP's lines give those of `default`,
    or else all that the first line has.
    """

    def __init__(
        self,
        representations: Sequence[str] = (),
        default: Sequence[str] = (),
        edit: Callable[[bytes], bytes] = bytes,
    ) -> None:
        self.kelp, self._edit = KelpLines(representations or default), edit
        self._only_kelp = bool(representations)
        self._labels: list[str] = []

    def blocks(
        self, files: Sequence[FilePath], shard: Shard | None = None, patient: bool = False
    ) -> Iterator[tuple[Block, list[str]]]:
        if shard is None:
            for path in files:
                with open_input(path) as stream:
                    yield from self._labelled(
                        stream_blocks(stream, display_name(path), 1, self._strict, patient)
                    )
            return
        lines = take_shard(_numbered_lines(files), shard)
        for (at, _), run in groupby(lines, lambda line: (line[0], line[1] // _LINES_AT_ONCE)):
            _, numbers, texts = zip(*run, strict=True)
            yield from self._of_text(b"".join(texts), display_name(files[at]), numbers[0])

    def typed(self, text: str, name: str) -> Block:
        """One example from the command line, where a tree may run over several lines."""
        for block, _ in self._of_text(b" ".join(os.fsencode(text).split()) + b"\n", name, 1):
            if len(block.lines.tree_spans) or len(block.lines.indices):
                return block
        raise InputError(f"{name}: expected a bracketed tree or an example line")

    def _of_text(self, text: bytes, name: str, first: int) -> Iterator[tuple[Block, list[str]]]:
        return self._labelled(stream_blocks(io.BytesIO(text), name, first, self._strict))

    def _labelled(self, blocks: Iterator[Block]) -> Iterator[tuple[Block, list[str]]]:
        return ((block, self._labels) for block in blocks)

    def _strict(self, text: bytes) -> bytes:
        self._labels, lines = [], self._edit(text).splitlines()
        for at, line in enumerate(lines):
            line = line.strip()
            if line and not line.startswith(b"#"):
                try:
                    label, rest = self._split(line)
                except InputError as error:
                    raise BadLine(str(error), at) from None
                self._labels.append(label.decode(errors="backslashreplace"))
                lines[at] = b"0 " + rest
        return b"\n".join(lines) + b"\n" * text.endswith((b"\n", b"\r"))

    def _split(self, line: bytes) -> tuple[bytes, bytes]:
        if MARKER.search(line):
            return self.kelp.rewritten(line)
        if line.startswith(b"{") or b"\0" in line:
            raise InputError(other_format(line))
        if self._only_kelp:
            raise InputError("only KeLP's lines name their representations, as in |BT:name|")
        label = found[0] if (found := _LABEL.match(line)) else b""
        rest = line[len(label) :].lstrip()
        if rest.startswith(b"("):
            tree, _, vector = rest.partition(b"|STD|")
            rest = b"|BT| %b |ET| %b" % (tree, vector)
        return label, rest


def _numbered_lines(files: Sequence[FilePath]) -> Iterator[tuple[int, int, bytes]]:
    for at, path in enumerate(files):
        with open_input(path) as stream:
            for number, line in enumerate(stream, 1):
                yield at, number, line
