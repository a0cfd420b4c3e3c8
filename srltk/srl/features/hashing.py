"""How one model numbers its features, and what it remembers of their names."""

from dataclasses import dataclass, field

import numpy as np

from srltk.kernels.sparse import Sparse
from srltk.runtime.arrays import Bytes
from srltk.srl.features.vectors import INDICES, Named, indexed, spellings
from srltk.syntax.column import Column


@dataclass(frozen=True)
class Hashing:
    indices: int = INDICES
    names: Bytes = field(default_factory=lambda: np.empty(0, np.uint8))  # one to a line

    @staticmethod
    def remembering(features: list[Named]) -> "Hashing":
        """A feature that training saw only once weighs too little to be worth its name."""
        names = "\n".join(spellings(features, least=2).values())
        return Hashing(names=np.frombuffer(names.encode(), np.uint8))

    def vectors(self, features: list[Named], height: int) -> Sparse:
        found = indexed(features, self.indices)
        return Sparse(found.starts(height), found.items, np.ones(len(found.items)))

    def spellings(self) -> dict[int, str]:
        names = Column.of(self.names.tobytes().decode().split("\n"))
        return spellings([Named(names.codes, "", names)], self.indices)
