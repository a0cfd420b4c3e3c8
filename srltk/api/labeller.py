"""Labelling from Python.

>>> [record] = Labeller.load().label_text("Paul delivers a talk.")
>>> [(a["role"], a["text"]) for a in record["predicates"][0]["arguments"]]
[('A0', 'Paul'), ('A1', 'a talk')]
"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeAlias

from srltk.formats.files import FilePath
from srltk.formats.records import PredicateFields, Record, check_record
from srltk.ready.home import ready_model
from srltk.runtime.errors import InputError, located
from srltk.runtime.sharding import batches
from srltk.srl.model import Model
from srltk.srl.records.jobs import Job
from srltk.srl.stages import label
from srltk.syntax.nltk_trees import is_nltk_tree, text_of_nltk_tree
from srltk.syntax.tree import parse_tree

if TYPE_CHECKING:
    import nltk

Sentence: TypeAlias = "str | nltk.Tree | Record"
Named: TypeAlias = Sequence[int | PredicateFields] | None


@dataclass(frozen=True)
class Labeller:
    model: Model

    @staticmethod
    def load(path: FilePath | None = None, parser: str | None = None) -> "Labeller":
        """The folder that `srltk train` wrote, or else the model from `srltk setup`.

        `parser` is a spaCy pipeline's name or folder, to use for text instead of the model's own.
        """
        model = Model.load_labeller(ready_model() if path is None else path)
        model.warm_up()
        return Labeller(replace(model, parser=parser or model.parser))

    def label_text(self, texts: str | Iterable[str], *, by_line: bool = False) -> list[Record]:
        """A record for each sentence. Its `id` starts with the number of its text, from 0.

        With `by_line`, each line is one sentence.
        """
        from srltk.text.parser import Parser
        from srltk.text.pieces import BATCH_CHARACTERS, pieces_of

        parser, records = Parser(self.model.parser or Parser().name), []
        pieces = (
            piece
            for number, text in enumerate([texts] if isinstance(texts, str) else texts)
            for piece in pieces_of(text, str(number), by_line=by_line)
        )
        for batch in batches(pieces, BATCH_CHARACTERS):
            records += self.label_leniently(parser.parse(batch))
        return records

    def label_leniently(self, records: list[Record]) -> list[Record]:
        """In place. A sentence past the limits gets `skipped_because` instead of an answer."""
        job = Job(partial(label, self.model), lambda _: [], skip_bad=True)
        job.staged([(record["id"], record) for record in records])
        return records

    def label(
        self,
        sentences: "Sentence | Iterable[Sentence]",
        predicates: Named | Iterable[Named] = None,
        *,
        keep_nbest: bool = False,
    ) -> list[Record]:
        """A new record for each bracketed string, `nltk.Tree` or record. Many at once is fastest.

        `predicates` has an entry for each sentence: a list of token numbers or of predicates, or
        None to keep a record's own or else find them. A lone sentence takes a lone entry.
        """
        named: Any = predicates
        if isinstance(sentences, str | dict) or is_nltk_tree(sentences):
            sentences, named = [sentences], [predicates]
        listed = list(sentences)
        named = [None] * len(listed) if named is None else list(named)
        if len(named) != len(listed) or any(isinstance(each, int | dict) for each in named):
            raise InputError(f"give a list of predicates for each of the {len(listed)} sentences")
        records = []
        for number, (sentence, own) in enumerate(zip(listed, named, strict=True)):
            with located(f"sentence {number}"):
                records.append(_record(sentence, own))
        label(self.model, records, keep_nbest)
        return records


def _record(sentence: Any, named: Named) -> Record:
    if isinstance(sentence, str):
        record: Record = {"tree": parse_tree(sentence).text}
    elif is_nltk_tree(sentence):
        record = {"tree": parse_tree(text_of_nltk_tree(sentence)).text}
    elif isinstance(sentence, dict):
        record = deepcopy(sentence)
    else:
        raise TypeError(f"expected a string, an nltk.Tree or a record, not {type(sentence)}")
    if named is not None:
        record["predicates"] = [deepcopy(p) if isinstance(p, dict) else {"token": p} for p in named]
    check_record(record)
    return record
