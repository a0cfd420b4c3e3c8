"""srltk rerank"""

from functools import partial
from typing import Any

import click

from srltk.cli import options, streaming
from srltk.runtime.errors import InputError


@click.command()
@options.model
@streaming.stream_options
def command(model: str, **stream: Any) -> None:
    """Choose among each predicate's n best labellings. The winner becomes "arguments".

    \b
    Example:
      srltk nbest-viterbi -n 5 scored.jsonl | srltk rerank -m reranker | srltk eval-conll
    """
    from srltk.srl.model import Model

    stored = Model.load(model)
    if not any(pipeline.reranker for pipeline in stored.pipelines):
        raise InputError(f"{model}: this model has no re-ranker; 'srltk classify' applies it")
    stage = partial(stored.each, lambda p, share: p.reranker and p.reranker.apply(share))
    streaming.run_stage(streaming.Job(stage), streaming.LARGE_BATCH, **stream)
