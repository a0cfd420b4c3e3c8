"""srltk kernel"""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import click

from srltk.cli import options
from srltk.cli.kernel_options import KernelChange, kernel_options
from srltk.formats.files import STANDARD_STREAM, display_name, open_output, write_items
from srltk.kernels.settings import KernelSettings
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.runtime.threads import slices

if TYPE_CHECKING:
    from srltk.kernels.base import Kernel
    from srltk.kernels.examples import Examples
    from srltk.runtime.compiled import Floats

_ROWS_AT_ONCE = 256


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="TREES_OR_FILES...")
@click.option(
    "--gram", is_flag=True, help="Write the matrix of one file, or of a second against the first."
)
@click.option("--features", is_flag=True, help="Write files' exact features as SVM-light lines.")
@click.option("--fragments", is_flag=True, help="List the SST or ST fragments of one tree.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=1000,
    show_default=True,
    help="Most fragments to list.",
)
@kernel_options
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    type=click.Path(),
    help="Write here instead of standard output. --features takes one for each file.",
)
def command(
    inputs: tuple[str, ...],
    gram: bool,
    features: bool,
    fragments: bool,
    limit: int,
    kernel: KernelChange,
    outputs: tuple[str, ...],
) -> None:
    """Print the kernel value of two trees or example lines, or else what a flag asks for.

    A file has one SVM-light-TK example or bare tree a line. The kernel is SST on trees plus the
    cubic kernel on vectors, each normalised, unless options change it. Features are numbered anew
    in each run, so give the training and test files together.

    \b
    Examples:
      srltk kernel --no-normalise '(VP (V ran) (R far))' '(VP (V ran) (R off))'
      srltk kernel --fragments '(VP (V ran) (R far))'
      srltk kernel --gram --tree-kernel ptk train.tk test.tk
      srltk kernel --features train.tk test.tk -o train.svm -o test.svm
    """
    outputs = outputs or (STANDARD_STREAM,)
    if gram + features + fragments > 1:
        raise click.UsageError("give only one of --gram, --features and --fragments")
    if len(outputs) != (len(inputs) if features else 1):
        raise click.UsageError("give one -o, or with --features one for each file")
    if not features and len(inputs) not in ((1, 2) if gram else (1,) if fragments else (2,)):
        raise click.UsageError("give two trees, one with --fragments, or one or two --gram files")
    for output in outputs if gram or features else ():
        options.refuse_overwriting(output, list(inputs))
    import numpy as np

    from srltk.cli.line_learning import natural_kernel
    from srltk.kernels.pairing import build_kernel

    examples, labels = _read(inputs) if gram or features else (_typed(inputs), [])
    settings = kernel(natural_kernel(examples))
    if fragments:
        write_items(outputs[0], _fragment_lines(examples, settings, limit))
        return
    built = build_kernel(settings, examples)
    if features:
        _write_features(built, labels, outputs)
    elif gram:
        write_items(outputs[0], _gram_lines(built, len(labels[-1]), len(labels[0])))
    else:
        write_items(outputs[0], [b"%.8g\n" % built.pairs(np.array([0]), np.array([1]))[0]])


def _typed(texts: tuple[str, ...]) -> "Examples":
    from srltk.kernels.examples import Examples
    from srltk.svmlight.loose import plus_typed

    examples = Examples()
    for number, text in enumerate(texts, 1):
        if os.path.isfile(text):
            raise click.UsageError(f"{text} is a file; add --gram or --features")
        examples = plus_typed(examples, text, f"argument {number}")
    return examples


def _read(paths: tuple[str, ...]) -> tuple["Examples", list["Floats"]]:
    """All the files' examples, and each file's labels."""
    import numpy as np

    from srltk.formats.tk_examples import read_blocks
    from srltk.kernels.examples import Examples
    from srltk.svmlight.loose import as_example_lines

    examples, labels = Examples(), []
    for path in paths:
        parts = []
        for block in read_blocks(path, as_example_lines, patient=True):
            examples = examples.plus_block(block)
            parts.append(block.lines.labels)
        if not parts:
            raise InputError(f"{display_name(path)}: there are no examples")
        labels.append(np.concatenate(parts))
    return examples, labels


def _fragment_lines(examples: "Examples", settings: KernelSettings, limit: int) -> list[bytes]:
    from srltk.kernels.forest import EMPTY
    from srltk.kernels.listing import list_fragments

    kind = settings.trees and settings.trees.kind
    if kind not in ("sst", "st") or len(examples.roots) != 1 or examples.roots[0] == EMPTY:
        raise click.UsageError("--fragments takes one tree, and the kernel sst or st")
    texts = list_fragments(examples.forest, int(examples.roots[0]), kind == "st", limit + 1)
    if len(texts) > limit:
        note(f"the tree has more than these {limit:,} fragments; --limit raises the cap")
    return [f"{text}\n".encode() for text in texts[:limit]]


def _gram_lines(kernel: "Kernel", height: int, width: int) -> Iterator[bytes]:
    """The last items against the first."""
    import numpy as np

    items, line = np.arange(kernel.size), b" ".join([b"%.8g"] * width) + b"\n"
    rows = kernel.against(items[:width])
    for part in slices(height, _ROWS_AT_ONCE):
        yield from (line % tuple(row.tolist()) for row in rows(items[-height:][part]))


def _write_features(kernel: "Kernel", labels: list["Floats"], outputs: tuple[str, ...]) -> None:
    import numpy as np

    from srltk.kernels.base import NoExplicitForm
    from srltk.svmlight.lines import vector_texts

    try:
        vectors = kernel.design(np.arange(kernel.size)).coordinates()
    except NoExplicitForm:
        raise InputError(
            "this kernel has no explicit features, or too many on these examples; SST, ST, "
            "--vector-kernel linear and polynomials of binary features have them, and --gram "
            "always works"
        ) from None
    vectors, first = vectors._replace(columns=vectors.columns + 1), 0
    with ExitStack() as stack:  # so that no file is replaced unless all are
        for of_file, path in zip(labels, outputs, strict=True):
            stream = stack.enter_context(open_output(path))
            for part in slices(len(of_file), _ROWS_AT_ONCE):
                texts = vector_texts(vectors.take(first + np.arange(part.start, part.stop)))
                lines = zip(of_file[part].tolist(), texts, strict=True)
                stream.writelines((b"%.15g %b" % line).rstrip() + b"\n" for line in lines)
            first += len(of_file)
