"""Loading a spaCy pipeline, once in a process, with only what tags and parses."""

import gc
import os
import sys
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from srltk.runtime.errors import InputError
from srltk.runtime.threads import core_count

if TYPE_CHECKING:
    from spacy.language import Language

DEFAULT_PARSER = "en_core_web_md"
_UNUSED = ["attribute_ruler", "lemmatizer", "ner", "senter"]
_MOST_WORDS = 100_000


def pipeline(name: str) -> "Language":
    # spaCy keeps every word that it has seen. Starting afresh now and then bounds that, and
    # unlike its memory zones leaves the tokenizer's cache working.
    if len(_loaded(name).vocab) > _MOST_WORDS:
        unload()
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(core_count())
    return _loaded(name)


def unload() -> None:
    _loaded.cache_clear()
    gc.collect()


@cache
def _loaded(name: str) -> "Language":
    if not find_spec("spacy"):
        raise InputError("parsing needs an extra: pip install 'srltk[text]'")
    import spacy
    from thinc.api import use_ops

    is_installed = name in spacy.util.get_installed_models()
    if not is_installed and not os.path.isfile(os.path.join(name, "config.cfg")):
        if name.isidentifier() and not os.path.exists(name):
            raise InputError(f"the pipeline is not installed: python -m spacy download {name}")
        raise InputError(f"{name}: not a spaCy pipeline's folder, as it has no config.cfg")
    try:
        # NumPy's BLAS multiplies several times faster than the BLIS that spaCy brings.
        with use_ops("numpy", use_blis=False):
            nlp = spacy.load(name, exclude=_UNUSED)
    except ValueError as error:
        if "curated_transformer" not in str(error):
            raise
        raise InputError(
            f"{name} needs a package: pip install 'spacy-curated-transformers<0.4'"
        ) from None
    if (
        not {"nsubj", "pobj"} <= {*nlp.pipe_labels.get("parser", ())}
        or "tagger" not in nlp.pipe_names
    ):
        raise InputError(f"{name}: needs an English tagger and parser like {DEFAULT_PARSER}'s")
    return nlp
