"""Semantic role labelling with fast, exact tree kernels."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from srltk.api.estimators import TreeKernelSVC, gram_matrix
    from srltk.api.labeller import Labeller

__version__ = "0.1.0"
__all__ = ["Labeller", "TreeKernelSVC", "gram_matrix"]


def __getattr__(name: str) -> object:
    """The API is imported on first use, so that commands start without Numba."""
    if name not in __all__:
        raise AttributeError(f"module 'srltk' has no attribute {name!r}")
    return getattr(
        import_module("srltk.api.labeller" if name == "Labeller" else "srltk.api.estimators"), name
    )
