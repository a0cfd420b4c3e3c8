"""srltk train-svm"""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from srltk.cli import options
from srltk.cli.kernel_options import KernelChange, kernel_options, representation
from srltk.cli.options import POSITIVE, Number
from srltk.cli.stage_training import refuse_clash, save_stage, training_options
from srltk.formats.files import STANDARD_STREAM
from srltk.kernels.settings import KernelSettings
from srltk.runtime.messages import note
from srltk.srl.recipes import TREES, TREES_AND_FEATURES, Learner, Recipe, Reranking
from srltk.srl.rerank.structures import PROPOSITION_STRUCTURES

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers

_LINE_TASKS = ("classification", "regression", "ranking")


@click.command()
@click.option(
    "--task",
    type=click.Choice(["boundary", "role", "rerank", *_LINE_TASKS]),
    help="The first three learn from records, and the others from example lines.  [default: "
    "ranking if the lines have qid:, regression if a label has a fraction, else classification]",
)
@options.model_output(required=False)
@click.option("--cost-ratio", type=POSITIVE, default=1.0, help="Weight of the positive examples.")
@click.option("--balance", is_flag=True, help="On lines: weigh each class as much as the rest.")
@click.option(
    "--epsilon", type=Number(0), default=0.1, show_default=True, help="Regression's free error."
)
@representation
@click.option(
    "--folds",
    metavar="K",
    type=click.IntRange(2),
    help="On lines: print K-fold cross-validation scores. On records: how many folds are held "
    f"out for probabilities and --jackknife.  [default: {Recipe.folds}]",
)
@click.option(
    "--structure",
    type=click.Choice(PROPOSITION_STRUCTURES),
    help="The re-ranker's trees.  [default: PAS-tl]",
)
@kernel_options
@training_options
def command(
    files: list[str],
    task: str | None,
    output: str | None,
    cost: float | None,
    cost_ratio: float,
    balance: bool,
    epsilon: float,
    representations: tuple[str, ...],
    folds: int | None,
    structure: str | None,
    kernel: KernelChange,
    features: str | None,
    jackknife: bool,
    releases: tuple[str, ...],
    harvest: str | None,
    encoding: str,
    workers: "Workers",
) -> None:
    """Train a boundary, role or re-ranking SVM from records, or any SVM from example lines.

    The kernel is SST on the trees plus, if there are flat features, a polynomial on those: of
    degree 2 for records and 3 for lines. Lines are SVM-light-TK's or KeLP's, and may have any
    number of classes, with any names.
    A re-ranker should learn from the n-best lists of models run with --jackknife.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary |
        srltk train-svm --task boundary -o boundary --jackknife |
        srltk train-svm --task role -o role --jackknife |
        srltk nbest-viterbi -n 5 | srltk train-svm --task rerank -o reranker
      srltk train-svm --tree-kernel ptk --folds 5 questions.tk
      srltk train-svm --representation grct -c 3 --balance -o model questions.klp
    """
    if structure and task != "rerank":
        raise click.UsageError("--structure goes with --task rerank; see mark-boundary")
    on_lines = task in (None, *_LINE_TASKS)
    if not output and not (on_lines and folds):
        raise click.UsageError("name the model's file with -o")
    options.refuse_overwriting(output, files)
    if on_lines:
        costs = (cost or 1.0, None if balance else cost_ratio, epsilon)
        _train_on_lines(files, representations, task, kernel, costs, folds, output, workers)
        return
    options.refuse_unused("on records", "--balance", "--epsilon", "--representation")
    if task == "rerank":
        unused = "--jackknife", "--features", "--cost-ratio", "--folds", "--scheduler"
        options.refuse_unused("with --task rerank", *unused)
    assert output and task
    refuse_clash(output, jackknife)
    from srltk.srl.records.annotated import load_lexicon, read_annotated
    from srltk.srl.stage_training import StageTrainer

    records = [record for path in files for record in read_annotated(path, encoding)]
    trainer = StageTrainer.of(records, load_lexicon(releases, harvest, encoding))
    has_features = bool(trainer.prepared.features)
    if task == "rerank":
        model = trainer.reranker(_reranking(kernel, structure, cost, has_features))
    else:
        settings = kernel(TREES_AND_FEATURES if has_features else TREES)
        if not settings.vectors:
            options.refuse_unused("without a kernel on flat features", "--features")
        learner = Learner(settings, features, cost or 1.0, cost_ratio)
        model = trainer.local(task, learner, folds or Recipe.folds, jackknife, workers)
    save_stage(model, output, records if jackknife else None)


def _train_on_lines(
    files: list[str],
    representations: tuple[str, ...],
    kind: str | None,
    kernel: KernelChange,
    costs: tuple[float, float | None, float],
    folds: int | None,
    output: str | None,
    workers: "Workers",
) -> None:
    for_records = ("--jackknife", "--features", "--lexicon", "--harvest", "--encoding")
    options.refuse_unused("on example lines", *for_records)
    if costs[1] is None:
        options.refuse_unused("with --balance", "--cost-ratio")
    from srltk.formats.tk_loose import LooseLines
    from srltk.tasks.line_model import LineModel
    from srltk.tasks.measures import report
    from srltk.tasks.reading import read_task
    from srltk.tasks.training import Costs, natural_kernel, train

    reader = LooseLines(representations)
    task = read_task(reader, files, kind)
    if task.kind != "regression":
        options.refuse_unused(f"in {task.kind}", "--epsilon")
    if task.kind != "classification":
        options.refuse_unused(f"in {task.kind}", "--cost-ratio", "--balance", "--scheduler")
        if not kind:
            note(f"these lines ask for {task.kind}; --task chooses otherwise")
    settings = kernel(natural_kernel(task.data.examples))
    trained = train(task, settings, Costs(*costs), folds or 1, workers)
    if output:
        kelp = reader.kelp
        LineModel(trained.svm, task.classes, kelp.representations, kelp.feature_names).save(output)
    if folds:
        click.echo(report(task, trained.held_out, folds), err=output == STANDARD_STREAM)


def _reranking(
    change: KernelChange, structure: str | None, cost: float | None, has_features: bool
) -> Reranking:
    """The probability is always there, so --vector-kernel none leaves out only the features."""
    default = Reranking()
    linear = replace(TREES_AND_FEATURES.vectors, kind="linear")  # type: ignore[type-var]
    kernel = change(KernelSettings.of(default.trees, linear if has_features else None))
    if kernel.product or (kernel.vectors and kernel.vectors.kind != "linear"):
        raise click.UsageError("a re-ranker adds a linear kernel on its features, or none")
    if not kernel.trees:
        options.refuse_unused("with --tree-kernel none", "--structure")
    return Reranking(
        (structure or default.structure) if kernel.trees else None,
        kernel.trees or default.trees,
        bool(kernel.vectors),
        cost or default.cost,
    )
