"""Reading a file to score: records, props columns, or another labeller's tags."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

import orjson

from srltk.formats.corpora.props_columns import NO_LEMMA, SentenceColumns, is_tag, read_blocks
from srltk.formats.files import FilePath, display_name, lines_of, read_chunks
from srltk.formats.records import Record, parse_record, words_of
from srltk.runtime.errors import InputError
from srltk.scoring.propositions import (
    Arguments,
    column_arguments,
    flat_arguments,
    predicate_arguments,
)

# A token, which of its predicates ("buy-back" may hold two), and the lemma if that is known.
Propositions = dict[tuple[int, int, str | None], Arguments]


@dataclass(slots=True)
class ScoredSentence:
    """Columns do not say which side they are, so they are both gold and answers."""

    line: int
    length: int
    gold: Propositions
    answers: Propositions
    lemmas_without_column: list[str]
    is_props: bool = False  # if both sides are, roles are compared as spelled


class ScoredFile:
    """The sentences of a file, to be read once. `notes` then says what was odd about it."""

    def __init__(self, path: FilePath, encoding: str = "utf-8") -> None:
        self.name = display_name(path)
        self.notes: dict[str, str] = {}  # the first place where each oddity was seen
        chunks = read_chunks(path, encoding)
        head = []
        for chunk in chunks:
            head.append(chunk)
            if start := chunk[1].lstrip():
                break
        else:
            raise InputError(f"{self.name}: empty, so there is nothing to score")
        self.has_records = start[0] == "{" and start[1:].lstrip()[:1] in '"}'
        read = self._read_json if self.has_records else self._read_columns
        self.sentences = read(chain(head, chunks))

    def where(self, sentence: ScoredSentence) -> str:
        return f"{self.name}:{sentence.line}"

    def _read_json(self, chunks: Iterable[tuple[int, str]]) -> Iterator[ScoredSentence]:
        for number, line in lines_of(chunks):
            if '"verbs"' in line and '"tree"' not in line:
                yield _allennlp_sentence(self.name, number, line)
            elif not line.isspace():
                yield _record_sentence(number, parse_record(f"{self.name}:{number}", line))

    def _read_columns(self, chunks: Iterable[tuple[int, str]]) -> Iterator[ScoredSentence]:
        expected_line = 1
        for block in read_blocks(chunks, self.name):
            if block.line > expected_line:
                self._note(block, "reading on after extra blank lines, where srl-eval.pl stops")
            expected_line = block.line + block.length + 1
            is_props = len(block.columns) == 1 or "*" in block.columns[1][0]
            yield self._props_sentence(block) if is_props else _tagged_sentence(block)

    def _props_sentence(self, block: SentenceColumns) -> ScoredSentence:
        lemmas, *columns = block.columns
        found: Propositions = {}
        without_column = []
        for token, lemma in enumerate(lemmas):
            if lemma == NO_LEMMA:
                continue
            at = len(found)
            if at < len(columns):
                arguments = flat_arguments(" ".join(columns[at]))
                found[token, 0, lemma] = arguments or block.read(at + 1, column_arguments)
            else:
                found[token, 0, lemma] = set()
                without_column.append(lemma)
        if len(columns) > len(found):
            self._note(block, "ignoring columns that have no predicate in the first column")
        return ScoredSentence(block.line, block.length, found, found, without_column, True)

    def _note(self, block: SentenceColumns, oddity: str) -> None:
        self.notes.setdefault(oddity, block.where())


def _tagged_sentence(block: SentenceColumns) -> ScoredSentence:
    """Any columns, such as SENNA's words; the verbs; then a column of tags for each of them."""
    for verbs, column in reversed(list(enumerate(block.columns))):
        tokens = [token for token, verb in enumerate(column) if verb != NO_LEMMA]
        tags = range(verbs + 1, len(block.columns))
        if len(tokens) == len(tags) and all(is_tag(block.columns[at][0]) for at in tags):
            found: Propositions = {  # a verb may stand as it is written, which is not its lemma
                (token, 0, None): block.read(at, column_arguments)
                for token, at in zip(tokens, tags, strict=True)
            }
            return ScoredSentence(block.line, block.length, found, found, [])
    raise block.misfit("a props line (a lemma or '-', then cells such as '(A0*' or 'B-A0')")


def _allennlp_sentence(name: str, number: int, line: str) -> ScoredSentence:
    """A frame without V, as AllenNLP gives for some auxiliaries, has no place and is no answer."""
    with suppress(ValueError, LookupError, TypeError):
        given = orjson.loads(line)
        length = len(given["words"])
        frames = [frame["tags"] for frame in given["verbs"]]
        if all(len(tags) == length and all(map(is_tag, tags)) for tags in frames):
            found: Propositions = {
                (tags.index("B-V"), 0, None): column_arguments(tags)
                for tags in frames
                if "B-V" in tags
            }
            return ScoredSentence(number, length, found, found, [])
    raise InputError(f'{name}:{number}: expected "words", and "verbs" with "tags" for each word')


def _record_sentence(line: int, record: Record) -> ScoredSentence:
    sentence = ScoredSentence(line, len(words_of(record)), {}, {}, [])
    seen: Counter[int] = Counter()
    for predicate in record.get("predicates", ()):
        token, lemma = predicate["token"], predicate.get("lemma")
        position = token, seen[token], lemma
        if "gold" in predicate:
            sentence.gold[position] = predicate_arguments(predicate, "gold")
        if "arguments" in predicate:
            sentence.answers[position] = predicate_arguments(predicate, "arguments")
        seen[token] += 1
    return sentence
