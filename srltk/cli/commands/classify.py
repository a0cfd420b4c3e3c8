"""srltk classify"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import click

from srltk.cli import kernel_options, options, streaming, svmlight_options
from srltk.formats.archive import holds_labeller
from srltk.formats.files import display_name, write_items
from srltk.formats.records import dump_record, parse_record, record_lines
from srltk.formats.roles import normal_role
from srltk.formats.tk_lines import read_scores
from srltk.runtime.errors import InputError, located
from srltk.runtime.sharding import Shard, take_shard
from srltk.srl.model import Model
from srltk.srl.records.example_lines import add_scores
from srltk.srl.records.jobs import Job
from srltk.srl.stages import classify

if TYPE_CHECKING:
    from srltk.runtime.workers import Workers


@click.command()
@click.option("-m", "--model", type=click.Path(), help="A model's file or folder.")
@click.option(
    "--scores",
    type=click.Path(),
    help="Instead of a model: another program's predictions, one for each candidate.",
)
@click.option("--role", metavar="ROLE", help="The scores are for this role, not for the boundary.")
@click.option("--probabilities", is_flag=True, help="The scores are probabilities, not margins.")
@kernel_options.representation
@click.option("--word-vectors", help="Where an sptk model's vectors are, if they have moved.")
@svmlight_options.dialect
@streaming.stream_options
@options.workers
def command(
    model: str | None,
    scores: str | None,
    role: str | None,
    probabilities: bool,
    representations: tuple[str, ...],
    word_vectors: str | None,
    dialect: str | None,
    workers: "Workers",
    **stream: Any,
) -> None:
    """Add a model's probabilities to each candidate.

    A model trained on example lines, by srltk or SVM-light-TK, reads such lines instead. It writes
    a score for each or, if it has named classes, the best class, and then notes its accuracy.

    \b
    Example:
      srltk classify -m boundary marked.jsonl | srltk classify -m role > scored.jsonl
      srltk classify --scores svm_predictions marked.jsonl > scored.jsonl
    """
    if bool(model) == bool(scores):
        raise click.UsageError("give either -m or --scores")
    if model and (role or probabilities):
        raise click.UsageError("--role and --probabilities go with --scores")
    if model and not holds_labeller(model):
        _classify_lines(model, representations, word_vectors, dialect, **stream)
        return
    options.refuse_unused("on records", "--representation", "--word-vectors", "--dialect")
    if scores:
        _take_scores(scores, role, probabilities, **stream)
    elif model:
        _classify_records(model, workers, stream)


def _classify_lines(
    path: str,
    representations: tuple[str, ...],
    word_vectors: str | None,
    dialect: str | None,
    files: list[str],
    output: str,
    shard: Shard | None,
    **_: Any,
) -> None:
    options.refuse_unused("on example lines", "--encoding", "--scheduler", "--skip-bad")
    options.refuse_overwriting(output, [path, *files])
    from srltk.tasks.line_model import LineModel

    line_model = LineModel.load(path, dialect)
    svmlight_options.refuse_other_dialect(line_model.dialect)
    if not (trees := line_model.svm.settings.trees) or trees.kind != "sptk":
        options.refuse_unused("unless the model's kernel is sptk", "--word-vectors")
    elif word_vectors:
        line_model = line_model.with_word_vectors(word_vectors)
    line_model.answer(line_model.reader(representations), files, output, shard)


def _classify_records(path: str, workers: "Workers", stream: dict[str, Any]) -> None:
    model = Model.load(path)
    if not any(pipeline.local_models for pipeline in model.pipelines):
        raise InputError(f"{path}: this is a re-ranker; 'srltk rerank' applies it")
    model.warm_up(reranker=False)
    streaming.run_stage(Job(partial(classify, model)), workers=workers, **stream)


def _take_scores(
    path: str,
    role: str | None,
    probabilities: bool,
    files: list[str],
    output: str,
    encoding: str,
    shard: Shard | None,
    **_: Any,
) -> None:
    options.refuse_unused("with --scores", "--skip-bad", "--jobs", "--scheduler")
    role = role and normal_role(role)

    def scored() -> Iterator[bytes]:
        scores = read_scores(path, encoding)
        for where, line in record_lines(files, encoding):
            record = parse_record(where, line)
            with located(where):
                yield dump_record(add_scores(record, scores, role, probabilities))
        if next(scores, None) is not None:
            raise InputError(f"{display_name(path)}: there are more scores than candidates")

    write_items(output, take_shard(scored(), shard))
