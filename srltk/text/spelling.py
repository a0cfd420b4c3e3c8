"""Text spelt and spaced as spaCy's pipelines saw it in training; they read the spaces too."""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate
from typing import TYPE_CHECKING

from srltk.formats.writing import COLOUR_CODE
from srltk.syntax.tree import unescape
from srltk.text.pieces import ITEM_MARK

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# One character for one, so that offsets hold.
_PLAIN = str.maketrans(
    dict.fromkeys("‘’‛ʼ´", "'")
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‐‑", "-")
    | dict.fromkeys([*map(chr, range(32)), *"\x7f\u200b\u2060\ufeff"], " ")
    | {"\r": "\n", "\n": "\n"}
)
_MARKUP = re.compile(
    rf"\A[>\s]*{ITEM_MARK}(?:\[[ x]\] )?|^[> ]*>|\*\*|(?<![\w*])\*(?=\w)|(?<=[\w.!?])\*(?!\w)"
    r"|\A\|[|\s]*|\|(?=\s*\Z)|\[(?=[^][]+\]\(\S+\))|\]\([^\s)]+\)",
    re.MULTILINE,
)
_EXTENSIONS = (
    "bak bat bin c cfg com conf cpp css csv dll doc docx exe gif go gz h htm html ini jar java "
    "jpeg jpg js json jsonl lock log md mp3 mp4 net org pdf php png ppt pptx py rb rs rst sh sql "
    "svg tar tex toml ts tsv txt xls xlsx xml yaml yml zip"
)
CODE = re.compile(
    rf"""(?<![\w./`+-])(?:
        `[^`]{{0,80}}[^`\s]`
      | (?:https?://|ftp://|www\.|[A-Z]:\\|[~.]{{0,2}}/(?=\w+/)|[~.]/)\S*[\w/]  # a URL or path
      | [\w.+-]+@\w[\w.-]+\w
      | [\w./-]*\w\.(?:{_EXTENSIONS.replace(" ", "|")})\b(?![./]\w)
      | [\w.]+\(\)
      | --[a-z][\w-]+
      | [^\W_]+(?:_[^\W_]+)+(?:\.\w+)*  # snake_case
      | \w{{60,}}
    )""",
    re.VERBOSE,
)
EMOJI = re.compile(
    "[\u2600-\u27bf\u2b50\U0001f000-\U0001faff][\u2600-\u27bf\U0001f000-\U0001faff\u200d\ufe0f]*"
)
# The pipelines saw few commands, and take "Install" or "Use" for a noun unless "Please" precedes.
# The second kind of word often is one ("Press reports say"), so it needs an object's first word.
_COMMAND = re.compile(
    r"""(?:\A|(?<=[.!?:]\ ))(?:
        (?:Add|Attach|Bake|Choose|Click|Configure|Create|Delete|Disable|Edit|Enable|Enter|Insert
          |Install|Preheat|Remove|Rename|Replace|Restart|Select(?!\ Committee)|Stir|Uninstall|Verify
        )(?=\ (?!(?:of|is|was|are|were|has|can|will|may)\b))
      | (?:Build|Call|Change|Check|Close|Copy|Download|Email|Export|Heat|Import|Launch|Load|Mix|Move
          |Open|Pass|Place|Press|Print|Review|Run|Save|Set|Start|Tap|Test|Type|Update|Upload|Use
        )(?=\ (?:Acme|the|an?|your|this|these|all|each|any|it|them|Enter|OK)\b)
    )""",
    re.VERBOSE,
)
_RESPELLINGS = [
    (_MARKUP, ""),
    (CODE, "Acme"),  # a name, so that the sentence parses around it
    (EMOJI, " :) "),
    (re.compile(r"[^\w\s]{20,}"), " ... "),  # the tokenizer is quadratic in such runs
    # A soft hyphen, and that of "e-mail" or "re-read", would cut a verb in two.
    (re.compile(r"\xad|-(?:(?<=\be-)|(?<=\b(?:re|co|de|un)-))(?=[a-z])", re.IGNORECASE), ""),
    (re.compile(r"\A\s+|\s+\Z"), ""),
    (re.compile(r"\s{2,}|[^\S ]"), " "),
]
_LONGEST_WORD = 200
_UNESCAPED = {"``": '"', "''": '"', "`": "'", "\\/": "/", "\\*": "*"}
_ESCAPE = re.compile("|".join(map(re.escape, _UNESCAPED)))
_LEANS_LEFT = re.compile(r"[.,;:!?%)\]}/]|[.!?]+|n't|'(?:s|re|ve|m|d|ll)?", re.IGNORECASE)
_LEANS_RIGHT = frozenset("([{$#£€/`")
_HYPHENATED = re.compile(
    r"(?![a-z]+-[A-Z])\w+-(?!(?i:and|but|so|the|this|that|which|i|it|he|she|we|they|you)$)\w+"
)


def plain(text: str) -> str:
    return text.translate(_PLAIN)


class Respelt:
    """The parser's `text`. Its character c stands for `starts[c]` to `ends[c]` of the source."""

    def __init__(self, source: str) -> None:
        self.text = source
        self.starts, self.ends = [*range(len(source))], [*range(1, len(source) + 1)]
        self._respell(COLOUR_CODE, "")
        self.text = plain(self.text)
        for pattern, new in _RESPELLINGS:
            self._respell(pattern, new)
        self._respell(_COMMAND, lambda match: f"Please {match[0].lower()}")

    def _respell(self, pattern: re.Pattern[str], new: str | Callable[[re.Match[str]], str]) -> None:
        for match in reversed([*pattern.finditer(self.text)]):
            start, end = match.span()
            text = new if isinstance(new, str) else new(match)
            self.text = self.text[:start] + text + self.text[end:]
            self.starts[start:end] = [self.starts[start]] * len(text)
            self.ends[start:end] = [self.ends[end - 1]] * len(text)


def doc_of_words(nlp: "Language", words: list[str]) -> tuple["Doc", list[int]]:
    """Given words as spaCy's own tokens, and for each token the word that it is a part of."""
    spelt = [word if word.isalnum() else _printed(word) for word in words]
    spelt = [word[:_LONGEST_WORD] or "_" for word in spelt]
    spaces = _spaces(words, spelt)
    while True:
        spaced = [word + " " * space for word, space in zip(spelt, spaces, strict=True)]
        doc = nlp.tokenizer("".join(spaced))
        starts = list(accumulate(map(len, spaced[:-1])))
        cuts = doc.to_array("IDX").tolist()
        if not (missed := set(starts).difference(cuts)):
            return doc, [bisect_right(starts, cut) for cut in cuts]
        for start in missed:
            spaces[bisect_right(starts, start) - 1] = True


def _printed(word: str) -> str:
    """Without the treebank's escapes."""
    return _ESCAPE.sub(lambda match: _UNESCAPED[match[0]], unescape("".join(plain(word).split())))


def _spaces(words: list[str], spelt: list[str]) -> list[bool]:
    """Whether a space would follow each word in print."""
    spaces = [True] * len(words)
    is_quoting = False
    for at, word in enumerate(spelt):
        if word == '"':
            is_quoting = words[at] in ("``", "“") or (
                words[at] == '"' and not is_quoting and at + 1 < len(words)
            )
            spaces[at if is_quoting else at - 1] = False
        elif word == "-" and at and _HYPHENATED.fullmatch("".join(spelt[at - 1 : at + 2])):
            spaces[at - 1] = spaces[at] = False
        elif words[at] in _LEANS_RIGHT or word in _LEANS_RIGHT:
            spaces[at] = False
        if words[at] != "`" and _LEANS_LEFT.fullmatch(word):
            spaces[at - 1] = False
    spaces[-1] = False
    return spaces
