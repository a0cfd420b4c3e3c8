"""A kernel written out for other programs: its values, its explicit features, or its fragments."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack

import numpy as np

from srltk.formats.files import FilePath, display_name, open_output
from srltk.formats.tk_examples import Block
from srltk.formats.tk_loose import LooseLines
from srltk.kernels.base import Kernel, NoExplicitForm
from srltk.kernels.examples import Examples
from srltk.kernels.forests.listing import list_fragments
from srltk.kernels.forests.nodes import EMPTY
from srltk.kernels.settings import KernelSettings
from srltk.learn.dataset import Dataset
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.runtime.threads import slices
from srltk.svmlight.lines import vector_texts
from srltk.tasks.reading import Labels, class_name

_ROWS_AT_ONCE = 256


def read_files(reader: LooseLines, paths: Sequence[FilePath]) -> tuple[Examples, list[Labels]]:
    """All the files' examples, and each file's labels."""
    labels = [Labels() for _ in paths]

    def blocks() -> Iterator[Block]:
        for path, of_file in zip(paths, labels, strict=True):
            yield from of_file.read(reader, [path])
            if not of_file.texts:
                raise InputError(f"{display_name(path)}: there are no examples")

    return Dataset.of_blocks(blocks()).examples, labels


def read_typed(reader: LooseLines, texts: Sequence[str]) -> Examples:
    blocks = (reader.typed(text, f"argument {at}") for at, text in enumerate(texts, 1))
    return Dataset.of_blocks(blocks).examples


def gram_lines(kernel: Kernel, height: int, width: int) -> Iterator[bytes]:
    """The last items against the first."""
    items, line = np.arange(kernel.size), b" ".join([b"%.8g"] * width) + b"\n"
    rows = kernel.against(items[:width])
    for part in slices(height, _ROWS_AT_ONCE):
        yield from (line % tuple(row.tolist()) for row in rows(items[-height:][part]))


def can_list_fragments(settings: KernelSettings, examples: Examples) -> bool:
    has_one_tree = len(examples.roots) == 1 and examples.roots[0] != EMPTY
    return bool(has_one_tree and settings.trees and settings.trees.kind in ("sst", "st"))


def fragment_lines(settings: KernelSettings, examples: Examples, limit: int) -> list[bytes]:
    whole_subtrees = settings.terms[0].kind == "st"
    texts = list_fragments(examples.forest, int(examples.roots[0]), whole_subtrees, limit + 1)
    if len(texts) > limit:
        note(f"the tree has more than these {limit:,} fragments; --limit raises the cap")
    return [f"{text}\n".encode() for text in texts[:limit]]


def write_features(kernel: Kernel, labels: list[Labels], outputs: Sequence[FilePath]) -> None:
    try:
        vectors = kernel.design(np.arange(kernel.size)).coordinates()
    except NoExplicitForm:
        raise InputError(
            "this kernel has no explicit features, or too many on these examples; SST, ST, "
            "--vector-kernel linear and polynomials of binary features have them, and --gram "
            "always works"
        ) from None
    vectors, first = vectors._replace(columns=vectors.columns + 1), 0
    formats = _line_formats(labels)
    with ExitStack() as stack:  # so that no file is replaced unless all are
        for of_file, path in zip(labels, outputs, strict=True):
            stream = stack.enter_context(open_output(path))
            for part in slices(len(of_file.texts), _ROWS_AT_ONCE):
                texts = vector_texts(vectors.take(first + np.arange(part.start, part.stop)))
                for label, text in zip(of_file.texts[part], texts, strict=True):
                    start, end = formats[label]
                    stream.write((start + text + end).rstrip() + b"\n")
            first += len(of_file.texts)


def _line_formats(labels: list[Labels]) -> dict[str, tuple[bytes, bytes]]:
    """What starts and ends each label's lines. Named classes get numbers, and a comment."""
    texts = {text for of_file in labels for text in of_file.places}
    if not any(of_file.words for of_file in labels):
        return {text: (b"%.15g " % float(text or 0), b"") for text in texts}
    numbers = {name: at for at, name in enumerate(sorted({"", *map(class_name, texts)}))}
    return {text: (b"%d " % numbers[class_name(text)], f"# {text}".encode()) for text in texts}
