from collections.abc import Callable
from typing import Any

import click
from click.core import ParameterSource

from srltk import __version__
from srltk.cli import svmlight_options
from srltk.cli.options import POSITIVE, Number
from srltk.cli.process import run
from srltk.cli.svmlight_options import FLAGS_FIRST, Whole, check_output, file_names
from srltk.runtime.messages import note
from srltk.svmlight.flags import KernelFlags, dialect_for

_SWITCH, _PATH = Whole(0, 1), click.Path(dir_okay=False)


def _flag(letter: str, name: str, kind: Any, default: Any, text: str) -> Callable[[Any], Any]:
    return click.option(f"-{letter}", name, type=kind, default=default, help=text)


def _kernel(letter: str, kind: Any, text: str) -> Callable[[Any], Any]:
    return _flag(letter, letter, kind, KernelFlags._field_defaults[letter], text)


def _ignored(letter: str, kind: Any) -> Callable[[Any], Any]:
    return click.option(f"-{letter}", type=kind, expose_value=False, hidden=True)


@click.command(context_settings=FLAGS_FIRST | {"help_option_names": ["-?", "--help"]})
@click.argument("files", nargs=-1, metavar="EXAMPLES [MODEL]")
@_kernel(
    "t",
    Whole(),
    "0 linear, 1 polynomial, 2 RBF, 3 sigmoid: these ignore trees. "
    "5 trees and vectors. 6 the tree at position -u. "
    "11 preference between two trees, 13 between two vectors, 12 both.",
)
@_kernel("C", click.Choice("TV+*"), "With -t 5: trees, vectors, their sum or their product.")
@_kernel("F", Whole(), "0 ST, 1 SST, 2 SST-bow, 3 PTK, 4 uPTK, 6 string, -1 shallow semantic.")
@_kernel("D", Number(), "σ in 1.2, which has no -F.")
@_kernel("L", Number(), "Decay λ.")
@_kernel("M", Number(), "Decay μ of PTK and uPTK.")
@_kernel("T", Number(), "Weight of the trees in a sum.")
@_kernel("S", Whole(), "Vector kernel beside trees, numbered as for -t.")
@_kernel("d", Whole(), "d in (s·x·y + r)^d.")
@_kernel("s", Number(), "s there, and in tanh(s·x·y + r).")
@_kernel("r", Number(), "r in both.")
@_kernel("g", Number(), "g in exp(-g·‖x - y‖²).")
@_kernel(
    "W",
    click.Choice("SARN"),
    "Pair trees in sequence, all with all, for re-ranking, or as A but averaged.",
)
@_kernel("V", click.Choice("SAR"), "Pair vectors likewise.")
@_kernel("N", Whole(0, 3), "Normalise: 0 nothing, 1 trees, 2 vectors, 3 both.")
@_kernel("u", str, "Text to keep in the model; a position for -t 6.")
@click.option("-U", "U", type=_SWITCH, default=0, hidden=True)
@_flag(
    "z",
    "mode",
    click.Choice("crpPB"),
    "c",
    "Classification, regression, ranking by qid:, or a perceptron of one pass or many.",
)
@_flag("c", "cost", Number(0), 0, "Cost C; 0 for 1/(mean length)².")
@_flag("j", "cost_ratio", POSITIVE, 1, "Factor on the cost of positive examples.")
@_flag("b", "biased", _SWITCH, 1, "0 fixes the threshold at 0.")
@_flag("w", "epsilon", Number(0), 0.1, "Half-width of the regression tube.")
@_flag("e", "tolerance", POSITIVE, 0.001, "Tolerance of the optimality conditions.")
@_flag(
    "i",
    "removal",
    Whole(0, 3),
    0,
    "Retrain without: 1 examples at their bound, 2 errors, 3 one error at a time.",
)
@_flag("x", "leave_one_out", _SWITCH, 0, "1 prints leave-one-out estimates.")
@_flag("o", "rho", Number(0, 2, min_open=True), 1, "ρ of the ξα estimates, which also prune -x.")
@_flag(
    "p", "positive_share", Number(max=1), None, "Share of the examples labelled 0 to call positive."
)
@_flag("l", "label_file", _PATH, "trans_predictions", "File for those examples' labels.")
@_flag("a", "alpha_file", _PATH, None, "File for each example's α·y.")
@_flag("h", "passes", Whole(1), 100, "Most passes of -z B.")
@_flag("m", "megabytes", POSITIVE, None, "Most megabytes of cached kernel rows.  [default: 1024]")
@_flag("v", "verbosity", Whole(0), 1, "Verbosity.")
@_ignored("q", Whole(2))
@_ignored("n", Whole())
@_ignored("f", _SWITCH)
@_ignored("k", Whole(0, 100))
@svmlight_options.dialect
@click.version_option(__version__, prog_name="srltk")
def command(files: tuple[str, ...], dialect: str | None, **values: Any) -> None:
    """Train an SVM, as SVM-light-TK's svm_learn does.

    MODEL is svm_model by default, and '-' is standard input or output. The model is in the
    dialect 1.5 unless a flag exists only in another. -q, -n, -f and -k are accepted and have no
    effect.

    \b
    Example:
      svm_learn -t 5 -C + -j 2 train.tk model
    """
    examples, model = file_names(files, 1, "svm_model")
    flags = KernelFlags(**{letter: values.pop(letter) for letter in KernelFlags._fields})
    source = click.get_current_context().get_parameter_source
    dialect = dialect_for(
        flags, {f for f in flags._fields if source(f) != ParameterSource.DEFAULT}, dialect
    )
    _check(flags, dialect, values)
    for output in (model, values["alpha_file"]):
        check_output(output, [examples])
    from srltk.svmlight.learning import LearningFlags, learn

    learn(examples, model, flags, dialect, LearningFlags(**values))


def _check(flags: KernelFlags, dialect: str, values: dict[str, Any]) -> None:
    if not flags.u.strip() or set(flags.u) & set("#\r\n"):
        raise click.UsageError("a model cannot hold a -u that is blank, or has '#' or a line end")
    if values["mode"] == "r" and values["removal"] > 1:
        raise click.UsageError("regression misclassifies nothing, so it has only -i 1")
    if values["mode"] != "c" and values["leave_one_out"]:
        note("-x has no effect outside classification")
    if dialect == "1.2" and flags.F != 1:
        note(f"-F {flags.F} has no effect in the dialect 1.2")


def main() -> None:
    run(command, "svm_learn")
