"""srltk export"""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

import click

from srltk.cli import options, svmlight_options
from srltk.formats.archive import holds_labeller
from srltk.runtime.errors import InputError

if TYPE_CHECKING:
    from srltk.learn.svm import Svm


@click.command()
@options.model
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False), help="A folder.")
@svmlight_options.dialect
def command(model: str, output: str, dialect: str | None) -> None:
    """Write each SVM of a model as an SVM-light-TK model file, and list the files.

    A boundary or role file scores the lines that the stages write with --to tk. A tree re-ranker's
    file scores one labelling; the better of two has the higher score.

    \b
    Example:
      srltk export -m boundary -o exported
    """
    from srltk.svmlight.model import write_model

    functions = list(_functions(model, dialect))
    if not functions:
        raise InputError(f"{model}: this model has no SVM that example lines could use")
    Path(output).mkdir(parents=True, exist_ok=True)
    for name, svm, function in functions:
        path = Path(output, f"{quote(name, safe='+')}.model")
        write_model(path, svm, function, dialect)
        click.echo(path)


def _functions(path: str, dialect: str | None) -> Iterator[tuple[str, "Svm", int]]:
    from srltk.srl.exporting import exportable_svms
    from srltk.srl.model import Model
    from srltk.tasks.line_model import LineModel

    if holds_labeller(path):
        named = list(exportable_svms(Model.load(path)))
    else:
        line_model = LineModel.load(path, dialect)
        line_model.check_dialect()
        named = [
            ("class" if line_model.classes else "score", line_model.svm, list(line_model.classes))
        ]
    for prefix, svm, classes in named:
        for function, name in enumerate(classes[-len(svm.biases) :] or [""]):
            yield f"{prefix}-{name}" if name else prefix, svm, function
