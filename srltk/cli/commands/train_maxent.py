"""srltk train-maxent"""

from typing import TYPE_CHECKING

import click

from srltk.cli import options
from srltk.cli.stage_training import refuse_clash, save_stage, training_options
from srltk.srl.recipes import Learner, Recipe

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers


@click.command()
@click.option("--task", type=click.Choice(["boundary", "role"]), required=True)
@options.model_output(required=True)
@training_options
def command(
    files: list[str],
    task: str,
    output: str,
    cost: float | None,
    features: str | None,
    jackknife: bool,
    releases: tuple[str, ...],
    harvest: str | None,
    encoding: str,
    workers: "Workers",
) -> None:
    """Train a maximum-entropy model on flat features.

    A role model that uses the neighbour features n1 and n2 is applied after nbest-viterbi, and
    names the chosen arguments from left to right.

    \b
    Example:
      srltk extract-ast train.jsonl | srltk extract-features --set nombank > features.jsonl
      srltk train-maxent --task boundary --features identification -o boundary features.jsonl
      srltk train-maxent --task role --features classification -o role features.jsonl
    """
    options.refuse_overwriting(output, files)
    refuse_clash(output, jackknife)
    from srltk.srl.records.annotated import load_lexicon, read_annotated
    from srltk.srl.stage_training import StageTrainer

    records = [record for path in files for record in read_annotated(path, encoding)]
    trainer = StageTrainer.of(records, load_lexicon(releases, harvest, encoding))
    learner, folds = Learner(None, features, cost or 1.0), Recipe.folds if jackknife else 1
    model = trainer.local(task, learner, folds, jackknife, workers)
    save_stage(model, output, records if jackknife else None)
