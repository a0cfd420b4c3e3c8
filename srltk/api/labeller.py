"""Labelling from Python.

>>> labeller = Labeller.load("model")
>>> [record] = labeller.label("(S (NP (NNP Paul)) (VP (VBZ delivers) (NP (DT a) (NN talk))))")
>>> [(a["role"], a["text"]) for a in record["predicates"][0]["arguments"]]
[('A0', 'Paul'), ('A1', 'a talk')]
"""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

from srltk.formats.files import FilePath
from srltk.formats.records import Predicate, Record, check_record
from srltk.runtime.errors import InputError, located
from srltk.srl.model import Model
from srltk.syntax.tree import escape, parse_tree

if TYPE_CHECKING:
    import nltk

Sentence: TypeAlias = "str | nltk.Tree | Record"
Named: TypeAlias = Sequence[int | Predicate] | None


@dataclass(frozen=True)
class Labeller:
    model: Model

    @staticmethod
    def load(path: FilePath) -> "Labeller":
        """Read the folder that `srltk train` wrote."""
        return Labeller(Model.load_labeller(path))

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
        if isinstance(sentences, str | dict) or _is_nltk_tree(sentences):
            sentences, named = [sentences], [predicates]
        listed = list(sentences)
        named = [None] * len(listed) if named is None else list(named)
        if len(named) != len(listed) or any(isinstance(each, int | dict) for each in named):
            raise InputError(f"give a list of predicates for each of the {len(listed)} sentences")
        records = []
        for number, (sentence, own) in enumerate(zip(listed, named, strict=True)):
            with located(f"sentence {number}"):
                records.append(_record(sentence, own))
        return self.model.label(records, keep_nbest)


def _is_nltk_tree(sentence: object) -> bool:
    return isinstance(sentence, list) and hasattr(sentence, "label")


def _record(sentence: Any, named: Named) -> Record:
    if isinstance(sentence, str):
        record: Record = {"tree": parse_tree(sentence).text}
    elif _is_nltk_tree(sentence):
        tree = parse_tree(_bracketed(sentence))
        words = [word for word, tag in sentence.pos() if tag != "-NONE-"]
        record = {"tree": tree.text} | ({} if words == tree.words else {"words": words})
    elif isinstance(sentence, dict):
        record = deepcopy(sentence)
    else:
        raise TypeError(f"expected a string, an nltk.Tree or a record, not {type(sentence)}")
    if named is not None:
        record["predicates"] = [deepcopy(p) if isinstance(p, dict) else {"token": p} for p in named]
    check_record(record)
    return record


def _bracketed(tree: "nltk.Tree | str") -> str:
    """NLTK's own printing leaves the brackets in words unescaped."""
    if isinstance(tree, str):
        return escape(tree)
    return f"({escape(tree.label())} {' '.join(map(_bracketed, tree))})"
