"""What svm_learn and svm_classify share: SVM-light's way with a command line."""

from collections.abc import Sequence
from typing import Any

import click

from srltk.cli import options
from srltk.formats.files import STANDARD_STREAM
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.svmlight.flags import DIALECTS

FLAGS_FIRST = {"allow_interspersed_args": False, "show_default": True}
dialect = click.option(
    "--dialect",
    type=click.Choice(sorted(DIALECTS)),
    envvar="SRLTK_DIALECT",
    show_envvar=True,
    help="The version of SVM-light-TK to agree with.",
)


def refuse_other_dialect(of_model: str | None) -> None:
    """A model settles whether it is 1.2, and one in srltk's own format has no dialect."""
    if click.get_current_context().params["dialect"] != of_model:
        kind = f"the dialect {of_model}" if of_model else "srltk's own format"
        options.refuse_unused(f"on this model, which is in {kind}", "--dialect")


class Whole(click.IntRange):
    """Scripts write 2.0 for 2."""

    name = "integer"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        value = str(value).removesuffix(".0")
        return super().convert(value, param, ctx)

    def _describe_range(self) -> str:
        return "" if self.min is self.max is None else super()._describe_range()


def file_names(given: Sequence[str], needed: int, default: str) -> list[str]:
    """The needed names and an optional one. As in the original, what follows them is ignored."""
    names, rest = [*given, default][: needed + 1], given[needed + 1 :]
    if len(given) < needed:
        raise click.UsageError("a file name is missing")
    for name in names:
        if name.startswith("-") and name != STANDARD_STREAM:
            raise click.UsageError(f"flags such as {name} come before the file names")
    if rest:
        note(f"ignoring what follows the file names: {' '.join(rest)}")
    return [STANDARD_STREAM if name in ("/dev/stdin", "/dev/stdout") else name for name in names]


def check_output(path: str | None, inputs: list[str]) -> None:
    options.writable(click.get_current_context(), click.Argument(["output"]), path)
    try:
        options.refuse_overwriting(path, inputs)
    except InputError:  # its message names -o, which means something else here
        raise InputError(f"{path}: this is also the input, which would be lost") from None
