"""Readable options for a kernel. They change a base setting that each command chooses."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial, wraps
from typing import Any, TypeVar

import click

from srltk.cli.options import POSITIVE, Number, refuse_unused
from srltk.kernels.settings import (
    PAIRINGS,
    TREE_KERNELS,
    VECTOR_KERNELS,
    KernelSettings,
    TreeSettings,
    VectorSettings,
)

KernelChange = Callable[[KernelSettings], KernelSettings]
Part = TypeVar("Part", TreeSettings, VectorSettings)

_TREE_KINDS = click.Choice([*(kind for kind in TREE_KERNELS if kind != "sst-1.2"), "none"])
_VECTOR_KINDS, _PAIRINGS = click.Choice([*VECTOR_KERNELS, "none"]), click.Choice(PAIRINGS)

# Each option's field, type and help. The first of a part is its kind.
_Options = dict[str, tuple[str, click.ParamType, str]]
_TREES: _Options = {
    "tree-kernel": ("kind", _TREE_KINDS, "The kernel between trees."),
    "lambda": ("decay", POSITIVE, "Decay λ of the tree kernel."),
    "mu": ("mu", POSITIVE, "Decay μ of ptk, uptk and sptk."),
    "terminal-factor": ("terminal", POSITIVE, "Weight of a matching leaf in those kernels."),
    "smoothing": (
        "smoothing",
        Number(0, 1),
        "In sptk, different words match by this times their cosine.  [default: 0.3]",
    ),
    "word-vectors": (
        "word_vectors",
        click.STRING,
        "For sptk: a word2vec or GloVe text file, or a spaCy pipeline.  [default: en_core_web_md]",
    ),
    "tree-weight": ("weight", Number(0), "Weight of the tree kernel."),
    "tree-pairing": ("pairing", _PAIRINGS, "Which trees of two examples meet."),
}
_VECTORS: _Options = {
    "vector-kernel": ("kind", _VECTOR_KINDS, "The kernel between feature vectors."),
    "degree": ("degree", click.IntRange(1), "d in the polynomial kernel (s·x·y + r)^d."),
    "scale": ("scale", Number(), "s in the polynomial kernel and in tanh(s·x·y + r)."),
    "constant": ("constant", Number(), "r in both of those."),
    "gamma": ("gamma", POSITIVE, "γ in the RBF kernel exp(-γ‖x - y‖²)."),
    "vector-pairing": ("pairing", _PAIRINGS, "Which vectors of two examples meet."),
}
# The options that only some kinds of kernel read.
_READ_BY = {
    "mu": ("ptk", "uptk", "sptk"),
    "terminal-factor": ("ptk", "uptk", "sptk"),
    "smoothing": ("sptk",),
    "word-vectors": ("sptk",),
    "degree": ("polynomial",),
    "scale": ("polynomial", "sigmoid"),
    "constant": ("polynomial", "sigmoid"),
    "gamma": ("rbf",),
}
representation = click.option(
    "--representation",
    "representations",
    metavar="NAME",
    multiple=True,
    help="Of KeLP's lines, use the tree or vector with this name. Repeatable.  [default: all]",
)


def kernel_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the options, and pass them as one argument `kernel` of the type `KernelChange`."""
    options = _TREES | _VECTORS

    @wraps(command)
    def call(*, normalise: bool | None, product: bool | None, **arguments: Any) -> None:
        values = {name: arguments.pop(name.replace("-", "_")) for name in options}
        given = {name: value for name, value in values.items() if value is not None}
        command(kernel=partial(_changed, given, normalise, product), **arguments)

    decorators = [
        *(
            click.option(f"--{name}", type=kind, help=text)
            for name, (_, kind, text) in options.items()
        ),
        click.option("--product/--sum", default=None, help="How the two kernels combine."),
        click.option(
            "--normalise/--no-normalise", default=None, help="Give each tree and vector length 1."
        ),
    ]
    for decorator in reversed(decorators):
        decorator(call)
    return call


def _changed(
    given: dict[str, Any], normalise: bool | None, product: bool | None, base: KernelSettings
) -> KernelSettings:
    trees = _changed_part(base.trees, TreeSettings(), _TREES, given, normalise)
    vectors = _changed_part(base.vectors, VectorSettings(), _VECTORS, given, normalise)
    if not trees and not vectors:
        raise click.UsageError("no kernel is left; give --tree-kernel or --vector-kernel")
    has_both = bool(trees and vectors)
    if not has_both:
        refuse_unused("without both a --tree-kernel and a --vector-kernel", "--product")
    return KernelSettings.of(
        trees, vectors, product=has_both and (base.product if product is None else product)
    )


def _changed_part(
    base: Part | None,
    default: Part,
    options: _Options,
    given: dict[str, Any],
    normalise: bool | None,
) -> Part | None:
    kind_option, *others = options
    kind = given.get(kind_option, base.kind if base else "none")
    if kind == "none":
        refuse_unused(f"without a --{kind_option}", *(f"--{name}" for name in others))
        return None
    unread = (f"--{name}" for name in others if kind not in _READ_BY.get(name, (kind,)))
    refuse_unused(f"with --{kind_option} {kind}", *unread)
    changes = {field: given[name] for name, (field, *_) in options.items() if name in given}
    if normalise is not None:
        changes["normalise"] = normalise
    return replace(base or default, **changes)
