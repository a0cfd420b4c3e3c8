"""srltk train-svm"""

from dataclasses import replace
from typing import TYPE_CHECKING

import click

from srltk.cli import options
from srltk.cli.kernel_options import POSITIVE, KernelChange, kernel_options
from srltk.cli.stage_training import save_stage, train_stage, training_options, training_records
from srltk.formats.records import Record
from srltk.kernels.settings import KernelSettings
from srltk.srl.lexicon import load_lexicon
from srltk.srl.predicates import annotated, predicates_in
from srltk.srl.recipes import TREES, TREES_AND_FEATURES, Learner, Recipe, Reranking
from srltk.srl.structures import PROPOSITION_STRUCTURES

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers


@click.command()
@click.option(
    "--task",
    type=click.Choice(["boundary", "role", "rerank"]),
    help="What to learn from records. Without it the input is SVM-light-TK lines.",
)
@options.model_output(required=False)
@click.option("--cost-ratio", type=POSITIVE, default=1.0, help="Weight of the positive examples.")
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
    degree 2 for records and 3 for lines. Lines may have any number of classes, with any names.
    A re-ranker should learn from the n-best lists of models run with --jackknife.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk mark-boundary |
        srltk train-svm --task boundary -o boundary --jackknife |
        srltk train-svm --task role -o role --jackknife |
        srltk nbest-viterbi -n 5 | srltk train-svm --task rerank -o reranker
      srltk train-svm --tree-kernel ptk --folds 5 questions.tk
    """
    if structure and task != "rerank":
        raise click.UsageError("--structure goes with --task rerank; see mark-boundary")
    if task in (None, "rerank") and (jackknife or features):
        raise click.UsageError("--jackknife and --features go with --task boundary or role")
    if not output and (task or not folds):
        raise click.UsageError("name the model's file with -o")
    options.refuse_overwriting(output, files)
    if task is None:
        from srltk.cli.line_learning import LabelledLines, natural_kernel, train_on_lines

        examples, classes, labels = LabelledLines().read(files)
        settings, costs = kernel(natural_kernel(examples)), (cost or 1.0, cost_ratio)
        train_on_lines(examples, classes, labels, settings, costs, folds, output, workers)
        return
    assert output
    records = training_records(files, encoding)
    lexicon = load_lexicon(releases, harvest, encoding)
    if task == "rerank":
        from srltk.srl.model import Pipeline
        from srltk.srl.reranker import train_reranker

        reranking = _reranking(kernel, structure, cost, _has_features(records))
        save_stage(Pipeline(reranker=train_reranker(records, reranking)), records, lexicon, output)
    else:
        settings = kernel(TREES_AND_FEATURES if _has_features(records) else TREES)
        learner = Learner(settings, features, cost or 1.0, cost_ratio)
        folds = folds or Recipe.folds
        train_stage(task, records, learner, folds, lexicon, output, jackknife, workers)


def _has_features(records: list[Record]) -> bool:
    return "features" in next(predicates_in(annotated(records)))[2].get("prepared", {})


def _reranking(
    change: KernelChange, structure: str | None, cost: float | None, has_features: bool
) -> Reranking:
    """The probability is always there, so --vector-kernel none leaves out only the features."""
    default = Reranking()
    linear = replace(TREES_AND_FEATURES.vectors, kind="linear")  # type: ignore[type-var]
    kernel = change(KernelSettings.of(default.trees, linear if has_features else None))
    if kernel.product or (kernel.vectors and kernel.vectors.kind != "linear"):
        raise click.UsageError("a re-ranker adds a linear kernel on its features, or none")
    return Reranking(
        (structure or default.structure) if kernel.trees else None,
        kernel.trees or default.trees,
        bool(kernel.vectors),
        cost or default.cost,
    )
