"""Word vectors: word2vec's or GloVe's text files, and those of a spaCy pipeline."""

import codecs
import hashlib
from collections.abc import Callable
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from srltk.formats.files import open_input
from srltk.runtime.errors import InputError

DEFAULT_VECTORS = "en_core_web_md"


class WordVectors(NamedTuple):
    source: str  # finds them again from any folder
    digest: str  # tells them from other vectors, wherever they are
    dimensions: int
    find: Callable[[str], NDArray[np.float64]]  # zeros for an unknown word


def load_word_vectors(source: str) -> WordVectors:
    """From a file, or a pipeline's folder or name. They are read again only if they change."""
    path = Path(source).absolute()
    if path.exists() and not path.is_dir():
        return _of_text(path, path.stat().st_mtime_ns)
    if path.exists():
        source = str(path)
    elif not source.isidentifier():
        raise InputError(f"{source}: there is no such file or folder of word vectors")
    elif (package := find_spec(source)) and package.origin:
        path = Path(package.origin).parent
    else:
        raise InputError(
            f"{source} is neither a file of word vectors nor an installed spaCy pipeline; "
            f"for the latter: python -m spacy download {source}"
        )
    for table in [*path.glob("vocab/vectors"), *path.glob("*/vocab/vectors")]:
        return _of_pipeline(source, table.parent, table.stat().st_mtime_ns)
    raise InputError(f"{source}: not a spaCy pipeline with word vectors")


@lru_cache(2)
def _of_text(path: Path, _changed: int) -> WordVectors:
    """Few of the words are ever asked for, so their numbers are read only then."""
    lines: dict[bytes, tuple[int, bytes]] = {}
    digest, dimensions = hashlib.sha256(), 0

    def numbers(at: int, text: bytes) -> NDArray[np.float64]:
        try:
            vector = np.array(text.split(), float)
            if len(vector) == dimensions > 0 and np.isfinite(vector).all():
                return vector
        except ValueError:
            pass
        raise InputError(
            f"{path}:{at}: expected a word and {dimensions or 'its'} numbers, "
            "as in word2vec's or GloVe's text form"
        )

    with open_input(path) as stream:
        for at, line in enumerate(stream, 1):
            word, *rest = line.removeprefix(codecs.BOM_UTF8).strip().split(maxsplit=1) or [b""]
            text = b"".join(rest)
            if at == 1 and word.isdigit() and text.isdigit():  # word2vec's count and dimensions
                dimensions = int(text)
            elif word:
                dimensions = dimensions or len(text.split())
                if text.count(b" ") + 1 != dimensions or not lines:
                    if lines and len(text.split()) > dimensions:  # GloVe has words with blanks
                        continue
                    numbers(at, text)
                lines.setdefault(word, (at, text))
                digest.update(b"%b %b\n" % (word, text))
    if not lines:
        raise InputError(f"{path}: there are no word vectors")

    def find(word: str) -> NDArray[np.float64]:
        found = lines.get(word.encode())
        return numbers(*found) if found else np.zeros(dimensions)

    return WordVectors(str(path), digest.hexdigest(), dimensions, find)


@lru_cache(2)
def _of_pipeline(source: str, folder: Path, _changed: int) -> WordVectors:
    if not find_spec("spacy"):
        raise InputError("a spaCy pipeline's vectors need an extra: pip install 'srltk[text]'")
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(folder, exclude=["strings", "lookups"])
    if not vocab.vectors.size:
        raise InputError(f"{source}: this pipeline has no word vectors; {DEFAULT_VECTORS} has")
    digest = hashlib.sha256(b"".join((folder / n).read_bytes() for n in ("vectors", "key2row")))
    return WordVectors(
        source,
        digest.hexdigest(),
        vocab.vectors_length,
        lambda word: np.asarray(vocab.get_vector(word), float),
    )
