"""Semantic role labelling with fast, exact tree kernels."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from srltk.api.estimators import TreeKernelRanker as TreeKernelRanker
    from srltk.api.estimators import TreeKernelSVC as TreeKernelSVC
    from srltk.api.estimators import TreeKernelSVR as TreeKernelSVR
    from srltk.api.estimators import load_model as load_model
    from srltk.api.examples import load_examples as load_examples
    from srltk.api.labeller import Labeller as Labeller
    from srltk.api.parameters import gram_matrix as gram_matrix
    from srltk.api.vectorizer import FragmentVectorizer as FragmentVectorizer
    from srltk.formats.lexicon import read_lexicon as read_lexicon
    from srltk.formats.records import read_records as read_records
    from srltk.scoring.counts import score_records as score_records
    from srltk.scoring.report import report as report

__version__ = "0.2.0"
_MODULES = {
    "FragmentVectorizer": "api.vectorizer",
    "Labeller": "api.labeller",
    "TreeKernelRanker": "api.estimators",
    "TreeKernelSVC": "api.estimators",
    "TreeKernelSVR": "api.estimators",
    "gram_matrix": "api.parameters",
    "load_examples": "api.examples",
    "load_model": "api.estimators",
    "read_lexicon": "formats.lexicon",
    "read_records": "formats.records",
    "report": "scoring.report",
    "score_records": "scoring.counts",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that commands start without Numba or scikit-learn."""
    if name not in _MODULES:
        raise AttributeError(f"module 'srltk' has no attribute {name!r}")
    return getattr(import_module(f"srltk.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
