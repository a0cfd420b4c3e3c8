"""srltk as a stage of a spaCy pipeline, after its tagger and parser.

>>> nlp.add_pipe("srltk")
>>> [proposition] = nlp("Paul delivers a talk.")._.propositions
>>> [(argument.role, argument.span.text) for argument in proposition.arguments]
[('A0', 'Paul'), ('A1', 'a talk')]
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.util import minibatch

from srltk.api.labeller import Labeller
from srltk.formats.readable import worth_reading
from srltk.formats.records import own_spans
from srltk.text.parser import record_of

_KEY = "srltk"  # in a Doc's user data: plain values, since a Span cannot pass between processes


class Argument(NamedTuple):
    role: str
    meaning: str | None
    probability: float
    span: Span  # the first piece, which is nearly always the only one
    pieces: list[Span]


class Proposition(NamedTuple):
    predicate: Span
    pieces: list[Span]  # two for "picked the kids up"
    lemma: str
    roleset: str | None
    sense: str | None
    confidence: float
    arguments: list[Argument]


class Component:
    def __init__(self, labeller: Labeller) -> None:
        self.labeller = labeller

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int = 128) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            sentences = [(doc, *record_of(each)) for doc in batch for each in doc.sents]
            self.labeller.label_leniently([record for _, record, _ in sentences])
            for doc in batch:
                doc.user_data[_KEY] = []
            for doc, record, tokens in sentences:
                doc.user_data[_KEY] += [(each, tokens) for each in worth_reading(record)]
            yield from batch


@Language.factory("srltk", requires=["token.tag", "token.dep"], default_config={"model": None})
def create(nlp: Language, name: str, model: str | None) -> Component:
    """`model` is a folder from `srltk train`; by default it is the one from `srltk setup`."""
    return Component(Labeller.load(model))


def _propositions(doc: Doc) -> list[Proposition]:
    return [_proposition(doc, *each) for each in doc.user_data.get(_KEY, ())]


def _proposition(doc: Doc, predicate: dict[str, Any], tokens: list[int]) -> Proposition:
    def pieces(spans: list[list[int]], label: str) -> list[Span]:
        return [Span(doc, tokens[start], tokens[end - 1] + 1, label) for start, end in spans]

    arguments = []
    for each in predicate["arguments"]:
        own = pieces(each["spans"], each["role"])
        arguments.append(
            Argument(each["role"], each.get("meaning"), each["probability"], own[0], own)
        )
    own = pieces(own_spans(predicate), "V")
    sense = predicate.get("roleset"), predicate.get("sense")
    return Proposition(own[0], own, predicate["lemma"], *sense, predicate["confidence"], arguments)


Doc.set_extension("propositions", getter=_propositions, force=True)
