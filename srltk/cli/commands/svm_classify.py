import click

from srltk import __version__
from srltk.cli import svmlight_options
from srltk.cli.process import run
from srltk.cli.svmlight_options import FLAGS_FIRST, Whole, check_output, file_names


@click.command(context_settings=FLAGS_FIRST | {"help_option_names": ["-h", "-?", "--help"]})
@click.argument("files", nargs=-1, metavar="EXAMPLES MODEL [PREDICTIONS]")
@click.option("-v", "verbosity", type=Whole(0), default=2, help="Verbosity.")
@click.option(
    "-f", "plain", type=Whole(0, 1), default=1, help="1: a score a line. 0: '0.7:+1 -0.7:-1'."
)
@svmlight_options.dialect
@click.version_option(__version__, prog_name="srltk")
def command(files: tuple[str, ...], verbosity: int, plain: int, dialect: str | None) -> None:
    """Score examples with a model, as SVM-light-TK's svm_classify does.

    PREDICTIONS is svm_predictions by default. '-' is standard input or output, and a line from a
    pipe is answered at once. The model says which version made it, except that 1.5 and 1.5-rer
    can look alike; you are asked for --dialect if that matters.

    \b
    Examples:
      svm_classify test.tk model predictions
      echo '0 |BT| (NP (D a)(N talk)) |ET|' | svm_classify -v 0 - model -
    """
    examples, model, predictions = file_names(files, 2, "svm_predictions")
    check_output(predictions, [examples, model])
    from srltk.svmlight.classifying import classify
    from srltk.svmlight.model import read_model

    loaded = read_model(model, dialect)
    svmlight_options.refuse_other_dialect(loaded.dialect)
    classify(examples, loaded, predictions, verbosity, bool(plain))


def main() -> None:
    run(command, "svm_classify")
