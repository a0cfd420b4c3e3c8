import sys

import click
import orjson

from srltk.cli import options
from srltk.formats.files import STANDARD_STREAM, write_items
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.scoring import report
from srltk.scoring.counts import Scores
from srltk.scoring.evaluation import Evaluation, evaluate
from srltk.scoring.inputs import ScoredFile


@click.command()
@options.files
@click.option("-latex", "--latex", is_flag=True, help="Print the report as a LaTeX table.")
@click.option("-C", "--confusion", is_flag=True, help="Add the confusion matrix.")
@click.option("--phases", is_flag=True, help="Add identification and classification scores.")
@click.option("--json", is_flag=True, help="Print every count and score as JSON instead.")
@click.option(
    "--compare",
    metavar="OTHER",
    type=click.Path(),
    help="Test the difference from another system's answers to the same sentences.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="Seed of the bootstrap."
)
@click.option("-noW", "--no-warnings", "quiet", is_flag=True, help="Omit per-predicate warnings.")
@options.encoding
@options.output
def command(
    files: list[str],
    latex: bool,
    confusion: bool,
    phases: bool,
    json: bool,
    compare: str | None,
    seed: int,
    quiet: bool,
    encoding: str,
    output: str,
) -> None:
    """Score answers as the CoNLL-2005 scorer, srl-eval.pl, does.

    FILES are [GOLD] PREDICTED, each of records, props columns or BIO tags. Records that have both
    "gold" and "arguments" need no GOLD, and may come from standard input.

    \b
    Examples:
      srltk label -m model test.jsonl | srltk eval-conll
      srltk eval-conll gold.props new.props --compare old.props
    """
    if json:
        options.refuse_unused("with --json, which gives every figure", "-latex", "-C", "--phases")
    if compare is None:
        options.refuse_unused("without --compare", "--seed")
    system, *others = _evaluate(files, compare, encoding)
    _print_diagnostics([system, *others], quiet)
    scores = Scores(system.tallies)
    data = report.as_data(scores)
    text = report.latex_report(scores) if latex else report.report(scores)
    text += report.confusion_report(scores) if confusion else ""
    text += report.phases_report(scores) if phases else ""
    for other in others:
        from srltk.scoring import significance

        tests = significance.compare(system.tallies, other.tallies, seed=seed)
        data["signature"] += f"|bootstrap:{significance.SAMPLES}|seed:{seed}"
        data["comparison"] = {phase: test._asdict() for phase, test in tests.items()}
        text += significance.comparison_report(tests, system.answers.name, other.answers.name)
    layout = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    write_items(
        output, [orjson.dumps(data, option=layout) if json else text.encode(errors="replace")]
    )


def _evaluate(files: list[str], compare: str | None, encoding: str) -> list[Evaluation]:
    if len(files) > 2:
        raise click.UsageError("name at most two files: GOLD and PREDICTED")
    paths = files if compare is None else [*files, compare]
    if paths.count(STANDARD_STREAM) > 1:
        raise click.UsageError("only one of the files can be standard input")
    opened = [ScoredFile(path, encoding) for path in paths]
    if len(files) == 1 and not opened[0].has_records:
        next(opened[0].sentences, None)  # which names the format, if it is not props either
        raise InputError(
            f"{opened[0].name}: not records, so name two props files: GOLD and PREDICTED"
        )
    return evaluate(opened[0], opened[len(files) - 1 :])


def _print_diagnostics(evaluations: list[Evaluation], quiet: bool) -> None:
    for evaluation in evaluations:
        if not quiet:
            sys.stderr.writelines(f"{warning}\n" for warning in evaluation.warnings)
    for message in dict.fromkeys(text for each in evaluations for text in each.notes):
        note(message)
