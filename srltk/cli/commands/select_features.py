"""srltk select-features"""

from typing import TYPE_CHECKING

import click

from srltk.cli import held_out, options
from srltk.cli.kernel_options import POSITIVE
from srltk.formats.files import write_items
from srltk.runtime.messages import note
from srltk.srl.candidates.pruning import PRUNINGS
from srltk.srl.features.sets import feature_names
from srltk.srl.lexicon import build_lexicon
from srltk.srl.records.annotated import named_predicates, read_annotated

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers


@click.command()
@click.option("--task", type=click.Choice(["boundary", "role"]), required=True)
@held_out.split("train", "train on")
@held_out.split("dev", "score each set on")
@click.option(
    "--start", metavar="NAMES", default="basic", show_default=True, help="Features always used."
)
@click.option(
    "--candidates", metavar="NAMES", default="nombank", show_default=True, help="Features to try."
)
@click.option("--prune", type=click.Choice(PRUNINGS), default="none", show_default=True)
@click.option("-c", "--cost", type=POSITIVE, default=1.0, show_default=True, help="The models' C.")
@options.lexicon
@held_out.checkpoints
@held_out.output
@options.encoding
@options.workers
def command(
    task: str,
    train: str,
    dev: str,
    start: str,
    candidates: str,
    prune: str,
    cost: float,
    releases: tuple[str, ...],
    folder: str,
    output: str,
    encoding: str,
    workers: "Workers",
) -> None:
    """Choose a maximum-entropy model's features by greedy forward selection.

    Each round adds the feature that most improves F1 on --dev, until none does. Boundaries are
    scored after the search for non-overlapping arguments, and roles on the gold nodes. The output
    is a list of names for 'extract-features --set' and 'train-maxent --features'.

    \b
    Example:
      srltk select-features --task role --train train.jsonl --dev dev.jsonl -o role.txt
      srltk extract-ast train.jsonl | srltk extract-features --set role.txt
    """
    from srltk.experiments.selection import Search, select_features

    options.refuse_overwriting(output, [train, dev])
    search = Search(task, feature_names(start), feature_names(candidates), prune, cost)
    training, development = (read_annotated(path, encoding) for path in (train, dev))
    lexicon = build_lexicon(releases).with_defrel(named_predicates(training))
    chosen: list[str] = []
    for names, f1 in select_features(search, training, development, lexicon, folder, workers):
        note(f"F1 {f1:.2f} with {' '.join(names[len(chosen) :])}")
        chosen = names
    write_items(output, (f"{name}\n".encode() for name in chosen))
