"""srltk find-predicates"""

from functools import partial
from typing import Any

import click

from srltk.cli import streaming
from srltk.formats.sentences import parse_sentence, sentence_texts
from srltk.srl.model import Model
from srltk.srl.predicates.senses import EVERY_PARTICLE, Senses
from srltk.srl.records.jobs import Job
from srltk.srl.stages import find_predicates


@click.command()
@click.option("-m", "--model", type=click.Path(), help="Use what this labeller has learned.")
@streaming.stream_options
def command(model: str | None, **stream: Any) -> None:
    """Add "predicates" to bracketed trees, or to records without that field.

    Without a model they are the verbs, less every form of "be", and less "have", "do" and "get"
    before a VP. With a model from 'srltk train' they are the verbs, nouns and adjectives that its
    corpus would have annotated, and each gets a "roleset" if the corpus had senses.

    Predicates that a record names are kept; one needs only its "token".

    \b
    Example:
      srltk find-predicates -m model parsed.txt | srltk extract-ast -m model
    """
    stored = Model([], senses=Senses(particles=EVERY_PARTICLE))
    stored = Model.load_labeller(model, learners=False) if model else stored
    job = Job(partial(find_predicates, stored), read=parse_sentence, checks_tags=True)
    streaming.run_stage(job, split=sentence_texts, **stream)
