"""A labeller's SVMs as SVM-light-TK must have them, to score the lines that the stages write."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from srltk.kernels.sparse import Sparse
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Owned
from srltk.runtime.messages import note
from srltk.srl.features.vectors import FIRST_INDEX, INDICES
from srltk.srl.local.model import LocalModel
from srltk.srl.model import Model


def exportable_svms(model: Model) -> Iterator[tuple[str, Svm, list[str]]]:
    """Each with a name for it, and the names of its classes if it has any."""
    for name, part in model.parts():
        if not isinstance(part, LocalModel):
            if part.inputs.features:
                note(f"{name} is left out, since no stage writes lines with its flat features")
            else:
                yield name, part.svm, []
        elif part.svm and part.hashing.indices > INDICES and part.inputs.features:
            note(f"{name} is renumbered to fit the lines, so a few scores shift; retrain for exact")
            yield name, _renumbered(part.svm), part.roles
        elif part.svm:
            yield name, part.svm, part.roles


def _renumbered(svm: Svm) -> Svm:
    wide = svm.support.vectors
    entries = Owned.union(Owned(wide.rows(), (wide.columns - FIRST_INDEX) % INDICES + FIRST_INDEX))
    vectors = Sparse(entries.starts(wide.height), entries.items, np.ones(len(entries.items)))
    return replace(svm, support=replace(svm.support, vectors=vectors))
