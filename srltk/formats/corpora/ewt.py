"""The English Web Treebank: propbank-release's skeletons, filled with UD_English-EWT's words.

UD has gone on correcting its tokens and tags, so each sentence is checked, and dropped if the two
sources no longer agree on it.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from srltk.formats.corpora.columns import sentences
from srltk.formats.corpora.conll2012 import TAG, check_columns, sentence_record
from srltk.formats.corpora.props_columns import SentenceColumns
from srltk.formats.files import FilePath
from srltk.formats.records import Record
from srltk.formats.releases import Member, all_members, file_name, is_release
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note

SPLITS = ("train", "dev", "test")
Tokens = list[tuple[str, str]]  # word and tag
# Retagging changes a word or two ("at least"); moved word boundaries shift a longer run of tags.
_SHIFTED_RUN = 4


def read_ewt(paths: Sequence[FilePath], split: str, encoding: str = "utf-8") -> Iterator[Record]:
    """`paths` are the two clones, in either order."""
    files = {
        file_name(member.path): member
        for path in filter(is_release, paths)
        for member in all_members(path)
    }
    if f"ewt.{split}.txt" not in files or not any(name.endswith(".xml.conllu") for name in files):
        raise InputError(
            f"--from ewt takes two folders: propbank-release (with docs/evaluation/ewt.{split}.txt)"
            " and UD_English-EWT (with not-to-release/sources)"
        )
    absent = dropped = 0
    for _, line in files[f"ewt.{split}.txt"].lines(encoding):
        if line.isspace():
            continue
        name = file_name(line.strip()).removesuffix(".conllu")
        skeleton, source = files.get(f"{name}.gold_skel"), files.get(f"{name}.conllu")
        if not skeleton or not source:
            absent += 1
            continue
        blocks = list(sentences(skeleton, encoding))
        for block in blocks:
            check_columns(block)
        pairs = _aligned(blocks, list(_read_conllu(source, encoding)))
        dropped += len(blocks) - len(pairs)
        for position, (block, tokens) in enumerate(pairs):
            yield sentence_record(block, [word for word, _ in tokens], position)
    if absent:
        note(f"passed over {absent:,} listed document(s) without a skeleton or without words")
    if dropped:
        note(f"dropped {dropped:,} sentence(s) that do not align; UD's tag r2.2 fits best")


def _read_conllu(member: Member, encoding: str) -> Iterator[Tokens]:
    tokens: Tokens = []
    for number, line in member.lines(encoding):
        if line.isspace():
            if tokens:
                yield tokens
            tokens = []
        elif not line.startswith("#"):
            fields = line.split("\t")
            if len(fields) < 5:
                raise InputError(f"{member.path}:{number}: CoNLL-U has 10 fields, between tabs")
            if fields[0].strip().isdecimal():  # not a multi-word token (3-4) or an empty node (8.1)
                tokens.append((fields[1], fields[4]))
    if tokens:
        yield tokens


def _aligned(
    blocks: list[SentenceColumns], words: list[Tokens]
) -> list[tuple[SentenceColumns, Tokens]]:
    """Where sentences were cut or joined, trust only the runs that agree from either end."""
    if len(blocks) == len(words):
        return list(filter(_agree, zip(blocks, words, strict=True)))
    head = list(takewhile(_agree, zip(blocks, words, strict=False)))
    rest = zip(reversed(blocks[len(head) :]), reversed(words[len(head) :]), strict=False)
    return head + list(takewhile(_agree, rest))[::-1]


def _agree(pair: tuple[SentenceColumns, Tokens]) -> bool:
    block, tokens = pair
    if block.length != len(tokens):
        return False
    differs = bytes(old != new for old, (_, new) in zip(block.columns[TAG], tokens, strict=True))
    return b"\1" * _SHIFTED_RUN not in differs
