"""What `srltk parse` does to each batch of its input."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from srltk.formats.records import Record, dump_record, parse_record, record_lines
from srltk.runtime.sharding import batches
from srltk.syntax.tree import FAILED_PARSE
from srltk.text.parser import Parser
from srltk.text.pieces import BATCH_CHARACTERS, Piece, read_pieces
from srltk.text.relation_trees import RELATION_TREES, example_line, lemmatized, relation_tree

Item = tuple[Any, ...]  # plain, so that it can wait on disk for its shard
Result = tuple[bytes, str | None]  # a sentence's output, and why it was skipped


class Conversion(NamedTuple):
    parser: Parser
    source: str
    to: str

    @property
    def uses_parser(self) -> bool:
        return not (self.source == "conllu" and self.to in RELATION_TREES)

    def items(self, paths: list[str], encoding: str) -> Iterator[Item]:
        if self.source == "jsonl":
            return record_lines(paths, encoding)
        if self.source == "conllu":
            from srltk.text.conllu_files import read_conllu

            return map(tuple, read_conllu(paths, encoding))
        return map(tuple, read_pieces(paths, encoding, by_line=self.source == "lines"))

    def batches(self, items: Iterator[Item]) -> Iterator[list[Item]]:
        """Each has a few thousand words, however many characters the format spends on one."""
        return batches(items, BATCH_CHARACTERS * (1 if self.source in ("text", "lines") else 10))

    def run(self, items: list[Item]) -> list[Result]:
        if self.source == "jsonl":
            return self._results(self.parser.reparse([parse_record(*item) for item in items]))
        if self.source == "conllu":
            return self._from_conllu(items)
        pieces = [Piece(*item) for item in items]
        if self.source == "text" or self.to not in RELATION_TREES:
            return self._results(self.parser.parse(pieces))
        labels, sentences = [], []
        for piece in pieces:
            if piece.text.strip():
                label, tab, text = piece.text.partition("\t")
                labels.append(label if tab else "")
                sentences.append(piece._replace(text=text) if tab else piece)
        return list(map(self._result, self.parser.parse(sentences), labels))

    def _from_conllu(self, items: list[Item]) -> list[Result]:
        from srltk.text.conllu_files import ConlluSentence

        sentences = [ConlluSentence(*item) for item in items]
        if self.uses_parser:
            return self._results(self.parser.reparse([each.record() for each in sentences]))
        return [
            (example_line(label, relation_tree(lemmas, self.to)), None)
            for label, lemmas in map(ConlluSentence.labelled_lemmas, sentences)
        ]

    def _results(self, records: list[Record]) -> list[Result]:
        return list(map(self._result, records))

    def _result(self, record: Record, label: str = "") -> Result:
        if self.to == "jsonl":
            output = dump_record(record)
        elif self.to == "brackets":
            output = f"{record.get('tree', FAILED_PARSE)}\n".encode()
        else:
            tree = relation_tree(lemmatized(record), self.to) if "dependencies" in record else ""
            output = example_line(label, tree)
        reason = record.get("skipped_because", "empty or too long")
        return output, None if "dependencies" in record else reason
