"""srltk rerank"""

from functools import partial
from typing import Any

import click

from srltk.cli import options, streaming
from srltk.runtime.errors import InputError
from srltk.srl.model import Model
from srltk.srl.records.jobs import Job
from srltk.srl.stages import rerank


@click.command()
@options.model
@streaming.stream_options
def command(model: str, **stream: Any) -> None:
    """Choose among each predicate's n best labellings. The winner becomes "arguments".

    \b
    Example:
      srltk nbest-viterbi -n 5 scored.jsonl | srltk rerank -m reranker | srltk eval-conll
    """
    stored = Model.load(model)
    if not any(pipeline.reranker for pipeline in stored.pipelines):
        raise InputError(f"{model}: this model has no re-ranker; 'srltk classify' applies it")
    streaming.run_stage(Job(partial(rerank, stored)), **stream)
