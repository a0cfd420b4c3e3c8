"""CoNLL-U, as Universal Dependencies and its parsers write it."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from srltk.formats.brackets import flat_tree
from srltk.formats.files import FilePath
from srltk.formats.records import Record
from srltk.formats.releases import documents
from srltk.runtime.errors import InputError, located
from srltk.text.dependencies import Dependencies, top_down

try:
    from conllu import parse_token_and_metadata
    from conllu.exceptions import ParseException
except ImportError:
    raise InputError("CoNLL-U needs an extra: pip install 'srltk[text]'") from None

_COLUMNS = 10


class ConlluSentence(NamedTuple):
    """A sentence's lines, unparsed, so that they are cheap to skip or hand on."""

    where: str
    text: str
    id: str

    def record(self) -> Record:
        """The words under a flat tree, for a parser to replace."""
        tokens, comments = self._read()
        words = [token["form"] for token in tokens]
        text = {"text": comments["text"]} if comments.get("text") else {}
        leaves = ("_".join(word.split()) or "_" for word in words)
        return {"id": self.id, **text, "tree": flat_tree(leaves), "words": words}

    def labelled_lemmas(self) -> tuple[str, Dependencies]:
        """The file's own analysis, and the label from a comment "# label = ..."."""
        tokens, comments = self._read()
        heads = [-1 if token["head"] is None else token["head"] for token in tokens]
        sentence = Dependencies(
            [token["form" if token["lemma"] == "_" else "lemma"] for token in tokens],
            [token["xpos"] or token["upos"] for token in tokens],
            [head - 1 for head in heads],
            [token["deprel"] for token in tokens],
        )
        are_words = all(0 <= head <= len(heads) for head in heads)
        if not are_words or len(top_down(sentence.dependents())) < len(heads):
            raise InputError(f"{self.where}: the HEAD column does not make a tree")
        return comments.get("label") or "", sentence

    def _read(self) -> tuple[list[Any], dict[str, str]]:
        with located(self.where):
            try:
                sentence = parse_token_and_metadata(self.text)
            except ParseException as error:
                raise InputError(f"not CoNLL-U ({error})") from None
            words = [token for token in sentence if isinstance(token["id"], int)]
            numbers = [word["id"] for word in words if len(word) == _COLUMNS]
            if not words or numbers != list(range(1, len(words) + 1)):
                raise InputError(f"expected CoNLL-U: {_COLUMNS} columns, words numbered from 1")
        return words, sentence.metadata


def read_conllu(paths: Iterable[FilePath], encoding: str) -> Iterator[ConlluSentence]:
    files = documents(paths, lambda name: name.lower().endswith(".conllu"), ".conllu files")
    for document, member in files.items():
        groups = groupby(member.lines(encoding), lambda line: line[1].isspace())
        blocks = (list(lines) for is_blank, lines in groups if not is_blank)
        sentences = (lines for lines in blocks if not all(line[0] == "#" for _, line in lines))
        for number, lines in enumerate(sentences):
            text = "".join(line for _, line in lines)
            yield ConlluSentence(f"{member.path}:{lines[0][0]}", text, f"{document}:{number}")
