"""Answers as AllenNLP's predictor gives them: each sentence's words, and tags for each verb."""

from collections.abc import Iterable, Iterator

from srltk.formats.corpora.columns import arguments_of
from srltk.formats.readable import marked_sentence
from srltk.formats.records import PredicateFields, Record, dump_record
from srltk.formats.roles import CONTINUATION, long_role
from srltk.formats.writing import Writing


def write_bio(records: Iterable[Record]) -> Iterator[bytes]:
    for record in records:
        words = Writing(record).words
        verbs = [_tagged(predicate, words) for predicate in record.get("predicates", ())]
        yield dump_record({"id": record.get("id"), "verbs": verbs, "words": words})


def _tagged(predicate: PredicateFields, words: list[str]) -> Record:
    """A word has one tag, so V wins over a noun's being its own argument."""
    tags, brackets = ["O"] * len(words), []
    for argument in arguments_of(predicate):
        for piece, (start, end) in enumerate(sorted(argument["spans"])):
            role = long_role(argument["role"])
            label = CONTINUATION + role if piece else role
            if set(tags[start:end]) == {"O"}:
                tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
                brackets.append((start, end, f"[{label}:", "]"))
    description = marked_sentence(words, brackets)
    return {"verb": words[predicate["token"]], "description": description, "tags": tags}
