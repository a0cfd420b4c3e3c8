"""Text to records, through spaCy's tags and dependencies."""

import re
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from srltk.formats.brackets import flat_tree
from srltk.formats.records import Record
from srltk.formats.writing import COLOUR_CODE
from srltk.runtime.errors import InputError
from srltk.syntax.tree import escape, parse_tree
from srltk.text.constituents import tree_of
from srltk.text.dependencies import Dependencies, dependencies_of
from srltk.text.pieces import CODE_FENCE, MAX_PIECE, Piece
from srltk.text.pipeline import DEFAULT_PARSER, pipeline
from srltk.text.spelling import Respelt, doc_of_words, plain

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Span

MAX_TOKENS = 500
_TOO_LONG = "too long"
_TIED_TO_TREE = ("candidates", "prepared", "nbest", "choice")
_SURE_END = re.compile(
    r"""(?: (?<!\.)[.!?]+ | \ (?:etc|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec)\.) \ (?=[A-Z][a-z ])""",
    re.VERBOSE,
)
_POSSIBLE_END = re.compile(r"""[.!?…:;)"'] | (?=["'(\[]?[A-Z])|[.!?](?=[A-Z])""")


class _Tokenized(NamedTuple):
    doc: "Doc"
    offsets: list[tuple[int, int]]  # of each word in the piece
    owners: list[int]  # the word of which each of spaCy's tokens is a part


class Parser(NamedTuple):
    """Only a name, and so cheap to send to a worker, which loads the pipeline once."""

    name: str = DEFAULT_PARSER
    tokenized: bool = False  # blanks separate the words

    def load(self) -> "Language":
        """Call it before forking, to share the pipeline and to learn early if it is missing."""
        return pipeline(self.name)

    def parse(self, pieces: list[Piece]) -> list[Record]:
        """A record for each sentence, in order."""
        nlp = self.load()
        prepared = [self._tokenized(nlp, piece) for piece in pieces]
        _run(nlp, [each.doc for each in prepared if isinstance(each, _Tokenized)])
        records = []
        for piece, each in zip(pieces, prepared, strict=True):
            if isinstance(each, _Tokenized):
                records += _sentences(piece, each)
            else:
                records.append(_placed(piece, 0, len(piece.text)) | {"skipped_because": each})
        return records

    def reparse(self, records: list[Record]) -> list[Record]:
        """Give the records new trees, in place. Their words and annotation stay."""
        nlp = self.load()
        waiting = []
        for record in records:
            leaves = parse_tree(record["tree"]).words if "tree" in record else []
            for predicate in record.get("predicates", ()):
                for field in _TIED_TO_TREE:
                    predicate.pop(field, None)
            if len(leaves) > MAX_TOKENS:  # keeps the annotation, so that it counts as missed
                record["tree"] = flat_tree(leaves)
                record.pop("dependencies", None)
            elif leaves:
                doc, owners = doc_of_words(nlp, record.get("words") or leaves)
                _mark_starts(doc, [-1] * len(doc))
                waiting.append((record, leaves, doc, owners))
        _run(nlp, [doc for _, _, doc, _ in waiting])
        for record, leaves, doc, owners in waiting:
            record |= syntax_fields(dependencies_of(doc).joined(owners, leaves))
        return records

    def _tokenized(self, nlp: "Language", piece: Piece) -> _Tokenized | str:
        """Or else why the piece is skipped."""
        if len(piece.text) > MAX_PIECE:
            return _TOO_LONG
        if piece.line is None and piece.text.lstrip().startswith(CODE_FENCE):
            return "code"
        if self.tokenized:
            offsets = [match.span() for match in re.finditer(r"\S+", plain(piece.text))]
            if not offsets:
                return "no words"
            doc, owners = doc_of_words(nlp, [piece.text[start:end] for start, end in offsets])
        else:
            respelt = Respelt(piece.text)
            if not respelt.text:
                return "no words"
            doc = nlp.tokenizer(respelt.text)
            sources = [
                (respelt.starts[at], respelt.ends[at + length - 1])
                for at, length in doc.to_array(["IDX", "LENGTH"]).tolist()
            ]
            places = {source: place for place, source in enumerate(dict.fromkeys(sources))}
            offsets, owners = list(places), [places[source] for source in sources]
        _mark_starts(doc, _sentence_starts(doc, owners) if piece.line is None else [-1] * len(doc))
        return _Tokenized(doc, offsets, owners)


def record_of(sentence: "Span") -> tuple[Record, list[int]]:
    """A record for a sentence that spaCy has parsed, and where its tokens are in the `Doc`."""
    tokens = [token for token in sentence if plain(token.text).strip()]
    kept = [token.i for token in tokens]
    if not kept:
        return _placed(Piece("doc", "", sentence.start_char), 0, 0) | {
            "skipped_because": "no words"
        }, []
    if not all(token.tag and token.dep for token in tokens):
        raise InputError("the spaCy pipeline must have run a tagger and a parser before srltk")
    places = {index: place for place, index in enumerate(kept)}
    heads = [next((places[a.i] for a in token.ancestors if a.i in places), -1) for token in tokens]
    tags, labels = [token.tag_ for token in tokens], [token.dep_ for token in tokens]
    piece = Piece("doc", sentence.text, sentence.start_char)
    offsets = [(t.idx - piece.start, t.idx - piece.start + len(t)) for t in tokens]
    parsed = Dependencies([token.text for token in tokens], tags, heads, labels)
    return _placed(piece, 0, len(piece.text)) | _parsed(piece, offsets, parsed), kept


def syntax_fields(sentence: Dependencies) -> Record:
    """The words must be spelt as in a tree."""
    heads = [word if head < 0 else head for word, head in enumerate(sentence.heads)]
    return {"tree": tree_of(sentence), "dependencies": {"heads": heads, "labels": sentence.labels}}


def _run(nlp: "Language", docs: list["Doc"]) -> None:
    """Annotate in place. A transformer pads a batch to its longest member, hence the order."""
    for _ in nlp.pipe(sorted(docs, key=len)):
        pass


def _sentence_starts(doc: "Doc", owners: list[int]) -> list[int]:
    """For each token, 1 if a sentence starts there, -1 if none does, and 0 if the parser is to say.

    Left alone, it both runs past full stops and stops in the middle of a clause.
    """
    text, places = doc.text, doc.to_array("IDX").tolist()
    tokens = set(places)
    marks = {match.end(): 0 for match in _POSSIBLE_END.finditer(text)}
    # The full stop of an abbreviation is no token of its own.
    marks |= {m.end(): 1 for m in _SURE_END.finditer(text) if m.start() in tokens or m[0][0] == " "}
    return [
        marks.get(place, -1) if owner != before else -1
        for place, owner, before in zip(places, owners, [-1, *owners], strict=False)
    ]


def _mark_starts(doc: "Doc", starts: list[int]) -> None:
    import numpy as np

    column: Any = np.array([1, *starts[1:]]).astype(np.uint64)
    doc.from_array(["SENT_START"], column)


def _sentences(piece: Piece, tokenized: _Tokenized) -> list[Record]:
    doc, offsets, owners = tokenized
    words = [piece.text[start:end] for start, end in offsets]
    parsed = dependencies_of(doc).joined(owners, words)
    firsts = [0]
    if piece.line is None:
        firsts = sorted({owners[sentence.start] for sentence in doc.sents})
    # Marks that the parser did not see, such as "**", go with the word that they touch.
    cuts = [0]
    for first in firsts[1:]:
        start, end = offsets[first - 1][1], offsets[first][0]
        cuts.append(max(start, plain(piece.text[start:end]).rfind(" ") + start))
    return [
        _placed(piece, *characters) | _parsed(piece, offsets[first:last], parsed.part(first, last))
        for characters, (first, last) in zip(
            pairwise([*cuts, len(piece.text)]), pairwise([*firsts, len(words)]), strict=True
        )
    ]


def _placed(piece: Piece, start: int, end: int) -> Record:
    """A sentence of running text is known by its start, which no other piece's parse can move."""
    text = piece.text[start:end].lstrip()
    start = piece.start + end - len(text)
    number = start if piece.line is None else piece.line
    return {"id": f"{piece.document}:{number}", "text": text.rstrip(), "start": start}


def _parsed(piece: Piece, offsets: list[tuple[int, int]], sentence: Dependencies) -> Record:
    if len(offsets) > MAX_TOKENS:
        return {"skipped_because": _TOO_LONG}
    leaves = [word if word.isalnum() else _leaf(word) for word in sentence.words]
    return syntax_fields(sentence._replace(words=leaves)) | {
        "words": sentence.words,
        "offsets": [[piece.start + start, piece.start + end] for start, end in offsets],
    }


def _leaf(word: str) -> str:
    return escape("_".join(plain(COLOUR_CODE.sub("", word)).split()))
