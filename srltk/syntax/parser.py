"""Raw text to trees, with the re-ranking parser of Charniak and Johnson (2005).

Departure: NLTK splits the words. The parser's own tokenizer does not follow the Treebank that it
was trained on ("can n't", "-LSB-a") and drops whatever follows "</s>".
"""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from srltk.runtime.errors import InputError
from srltk.runtime.nltk_data import nltk_packages
from srltk.syntax.tree import FAILED_PARSE, Tree

MAX_TOKENS = 398
_TREEBANK_PUNCTUATION = str.maketrans(
    {"‘": "`", "’": "'", "“": "``", "”": "''", "–": "--", "—": "--", "…": "..."}
)
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")


class Parser:
    """The library keeps its model in globals, so a process can have only one of these."""

    def __init__(self, model: Path | None = None) -> None:
        try:
            from bllipparser import RerankingParser
        except ImportError:
            raise InputError("parsing needs an extra: pip install 'srltk[bllipparser]'") from None
        model = model or nltk_packages("models", ["bllip_wsj_no_aux"])[0]
        # The library looks only for compressed reranker files, and NLTK's are plain.
        needed = "parser/pSgT.txt", "reranker/features*", "reranker/weights*"
        _, features, weights = (_model_file(model, pattern) for pattern in needed)
        self._parser = RerankingParser()
        try:
            self._parser.load_parser_model(str(model / "parser"))
            self._parser.load_reranker_model(str(features), str(weights))
        except ValueError as error:
            raise InputError(str(error)) from None

    def parse(self, tokens: list[str]) -> Tree:
        """The best tree, cleaned. It has no nodes if the sentence is empty, too long or too odd."""
        if not 0 < len(tokens) <= MAX_TOKENS:
            return Tree(FAILED_PARSE)
        parses = self._parser.parse([token.translate(_TREEBANK_PUNCTUATION) for token in tokens])
        return Tree(str(parses[0].ptb_parse) if parses else FAILED_PARSE).cleaned()


def split_words(sentence: str, *, tokenized: bool = False) -> list[str]:
    """Treebank tokens, or, if the sentence is `tokenized`, whatever blanks separate."""
    from nltk.tokenize import NLTKWordTokenizer

    sentence = _CONTROLS.sub(" ", sentence)
    if tokenized:
        return sentence.split()
    return NLTKWordTokenizer().tokenize(sentence.translate(_TREEBANK_PUNCTUATION))


def split_sentences(lines: Iterable[str]) -> Iterator[str]:
    """The sentences of running text. None crosses a blank line."""
    from nltk.tokenize import PunktTokenizer

    nltk_packages("tokenizers", ["punkt_tab"])
    splitter = PunktTokenizer()
    for blank, paragraph in groupby(lines, str.isspace):
        if not blank:
            yield from splitter.tokenize("".join(paragraph))


def _model_file(model: Path, pattern: str) -> Path:
    found = min(model.glob(pattern), default=None)
    if found is None:
        raise InputError(f"{model}: not a BLLIP parser's model, as it has no {pattern}")
    return found
