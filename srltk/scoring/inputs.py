"""Reading a file to score, which holds either records or props columns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile
from typing import NamedTuple

from srltk.formats.corpora.props_columns import NO_LEMMA, Block, read_blocks
from srltk.formats.files import FilePath, display_name, read_lines
from srltk.formats.records import Record, parse_record, words_of
from srltk.runtime.errors import InputError
from srltk.scoring.propositions import Arguments, column_arguments, predicate_arguments

Position = tuple[int, int]  # a token, and which of its predicates: "buy-back" may hold two
Proposition = tuple[str | None, Arguments]  # with its lemma


class Sentence(NamedTuple):
    """A props file does not say which side it is, so its columns are both gold and answers."""

    where: str
    length: int
    gold: dict[Position, Proposition]
    answers: dict[Position, Proposition]
    lemmas_without_column: list[str]


class ScoredFile:
    """The sentences of a file, to be read once. `notes` then says what was odd about it."""

    def __init__(self, path: FilePath, encoding: str = "utf-8") -> None:
        self.name = display_name(path)
        self.notes: dict[str, str] = {}  # the first place where each oddity was seen
        lines = dropwhile(lambda line: line[1].isspace(), read_lines(path, encoding))
        first = next(lines, None)
        if first is None:
            raise InputError(f"{self.name}: empty, so there is nothing to score")
        # Trees and SVM-light-TK lines go to the record reader, which names the right command.
        self.has_records = first[1].lstrip().startswith(("{", "(")) or "|BT|" in first[1]
        read = self._read_records if self.has_records else self._read_props
        self.sentences = read(chain([first], lines))

    def _read_records(self, lines: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
        for number, line in lines:
            if not line.isspace():
                where = f"{self.name}:{number}"
                yield _record_sentence(where, parse_record(where, line))

    def _read_props(self, lines: Iterable[tuple[int, str]]) -> Iterator[Sentence]:
        expected_line = 1
        for block in read_blocks(lines, self.name):
            if block.lines[0] > expected_line:
                self._note(block, "reading on after extra blank lines, where srl-eval.pl stops")
            expected_line = block.lines[-1] + 2
            if len(block.rows[0]) > 1 and "*" not in block.rows[0][1]:
                raise InputError(
                    f"{block.where()}: expected a props line (a lemma or '-', then cells such as "
                    "'(A0*') or a record; 'srltk convert' reads other formats"
                )
            yield self._props_sentence(block)

    def _props_sentence(self, block: Block) -> Sentence:
        lemmas, width = block.columns[0], len(block.columns)
        tokens = [token for token, lemma in enumerate(lemmas) if lemma != NO_LEMMA]
        if width > len(tokens) + 1:
            self._note(block, "ignoring columns that have no predicate in the first column")
        propositions: dict[Position, Proposition] = {}
        without_column = []
        for column, token in enumerate(tokens, 1):
            if column < width:
                propositions[token, 0] = lemmas[token], block.read(column, column_arguments)
            else:
                propositions[token, 0] = lemmas[token], set()
                without_column.append(lemmas[token])
        return Sentence(block.where(), len(lemmas), propositions, propositions, without_column)

    def _note(self, block: Block, oddity: str) -> None:
        self.notes.setdefault(oddity, block.where())


def _record_sentence(where: str, record: Record) -> Sentence:
    sentence = Sentence(where, len(words_of(record)), {}, {}, [])
    seen: Counter[int] = Counter()
    for predicate in record.get("predicates", ()):
        token, lemma = predicate["token"], predicate.get("lemma")
        position = token, seen[token]
        if "gold" in predicate:
            sentence.gold[position] = lemma, predicate_arguments(predicate, "gold")
        if "arguments" in predicate:
            sentence.answers[position] = lemma, predicate_arguments(predicate, "arguments")
        seen[token] += 1
    return sentence
