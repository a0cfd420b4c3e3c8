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

__version__ = "0.1.0"
_MODULES = {
    "FragmentVectorizer": "vectorizer",
    "Labeller": "labeller",
    "TreeKernelRanker": "estimators",
    "TreeKernelSVC": "estimators",
    "TreeKernelSVR": "estimators",
    "gram_matrix": "parameters",
    "load_examples": "examples",
    "load_model": "estimators",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that commands start without Numba or scikit-learn."""
    if name not in _MODULES:
        raise AttributeError(f"module 'srltk' has no attribute {name!r}")
    return getattr(import_module(f"srltk.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_MODULES]
