"""srltk kernel"""

import os

import click

from srltk.cli import options
from srltk.cli.kernel_options import KernelChange, kernel_options, representation
from srltk.formats.files import STANDARD_STREAM, write_items

_WEIGHTS = ("--lambda", "--tree-weight", "--tree-pairing", "--normalise")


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
@representation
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
    representations: tuple[str, ...],
    kernel: KernelChange,
    outputs: tuple[str, ...],
) -> None:
    """Print the kernel value of two trees or example lines, or else what a flag asks for.

    A file has one example a line: SVM-light-TK's, KeLP's or a bare tree. The kernel is SST on trees
    plus the cubic kernel on vectors, each normalised, unless options change it. Features are
    numbered anew in each run, so give the training and test files together.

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
    if fragments:
        options.refuse_unused("with --fragments", *_WEIGHTS)
    else:
        options.refuse_unused("without --fragments", "--limit")
    if gram or features:
        _check_outputs(outputs, inputs)
    elif file := next(filter(os.path.isfile, inputs), None):
        raise click.UsageError(f"{file} is a file; add --gram or --features")
    from srltk.formats.tk_loose import LooseLines
    from srltk.kernels.pairing import build_kernel
    from srltk.tasks import matrices
    from srltk.tasks.training import check_inputs, natural_kernel

    reader = LooseLines(representations)
    if gram or features:
        examples, labels = matrices.read_files(reader, inputs)
    else:
        examples = matrices.read_typed(reader, inputs)
    settings = kernel(natural_kernel(examples))
    check_inputs(settings, examples)
    if fragments:
        if not matrices.can_list_fragments(settings, examples):
            raise click.UsageError("--fragments takes one tree, and the kernel sst or st")
        write_items(outputs[0], matrices.fragment_lines(settings, examples, limit))
    elif features:
        matrices.write_features(build_kernel(settings, examples), labels, outputs)
    else:
        height, width = (len(labels[-1].texts), len(labels[0].texts)) if gram else (1, 1)
        write_items(
            outputs[0], matrices.gram_lines(build_kernel(settings, examples), height, width)
        )


def _check_outputs(outputs: tuple[str, ...], inputs: tuple[str, ...]) -> None:
    files = [os.path.realpath(output) for output in outputs if output != STANDARD_STREAM]
    if len(set(files)) < len(files):
        raise click.UsageError("each -o needs a file of its own")
    for output in outputs:
        options.refuse_overwriting(output, list(inputs))
