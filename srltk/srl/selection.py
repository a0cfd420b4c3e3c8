"""Choosing a maximum-entropy model's features by their score on development data."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from srltk.formats.files import FilePath
from srltk.formats.records import Record
from srltk.kernels.examples import Examples
from srltk.kernels.sparse import Sparse
from srltk.learn.maxent import train_maxent
from srltk.learn.selection import forward_selection
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.compiled import Ints
from srltk.runtime.errors import InputError
from srltk.runtime.workers import LOCAL, Workers
from srltk.srl.candidates import add_candidates
from srltk.srl.features.extraction import (
    SEPARATOR,
    Extractor,
    add_features,
    missing_features,
    note_missing_features,
)
from srltk.srl.features.sets import NEIGHBOUR_FEATURES
from srltk.srl.lexicon import Lexicon
from srltk.srl.limits import portions
from srltk.srl.local_training import train_local
from srltk.srl.nbest import DIGITS
from srltk.srl.neighbours import NEEDED
from srltk.srl.phases import classification, gold_roles, identification, on_gold_nodes
from srltk.srl.predicates import Candidate, predicates_in
from srltk.srl.recipes import Learner


class Search(NamedTuple):
    task: str  # "boundary" or "role"
    start: list[str]
    candidates: list[str]
    pruning: str = "none"
    cost: float = 1.0


def select_features(
    search: Search,
    train: list[Record],
    dev: list[Record],
    lexicon: Lexicon,
    folder: FilePath,
    workers: Workers = LOCAL,
) -> Iterator[tuple[list[str], float]]:
    """Each better set with its F1. The records, all annotated, are prepared in place."""
    asked = [*search.start, *search.candidates]
    note_missing_features(list(dict.fromkeys(asked)), lexicon)
    unusable = {*missing_features(asked, lexicon), *NEIGHBOUR_FEATURES * (search.task != "role")}
    start, candidates = (
        [name for name in names if name not in unusable]
        for names in (search.start, search.candidates)
    )
    if not set(start).difference(NEIGHBOUR_FEATURES):
        raise InputError("--start needs a feature that describes the candidate or its predicate")
    settings = (search.task, search.pruning, search.cost)
    checkpoints = Checkpoints(folder, settings, train, dev, lexicon.digests)
    phase: Any = _Identification if search.task == "boundary" else _Classification
    trials = phase(search, train, dev, lexicon)
    return forward_selection(
        start, candidates, lambda sets: checkpoints.map(phase.f1, trials, sets, workers)
    )


class FeatureTable(NamedTuple):
    """A row for each candidate and a column for each feature, holding its value's checksum."""

    names: list[str]
    codes: NDArray[np.uint32]

    @staticmethod
    def of(records: list[Record], names: list[str], lexicon: Lexicon) -> "FeatureTable":
        """The features' texts, which are far larger, are never all held at once."""
        codes = (
            crc32(pair)
            for portion in portions(records)
            for candidate in _candidates(add_features(portion, names, lexicon))
            for pair in candidate.pop("features").encode().split(SEPARATOR.encode())
        )
        names = Extractor(names, lexicon).names
        return FeatureTable(names, np.fromiter(codes, np.uint32).reshape(-1, len(names)))

    def vectors(self, names: Sequence[str]) -> Sparse:
        columns = self.codes[:, list(map(self.names.index, names))].ravel().astype(np.int64)
        return Sparse(np.arange(len(self.codes) + 1) * len(names), columns, np.ones(len(columns)))


def _candidates(records: list[Record]) -> list[Candidate]:
    return [c for *_, predicate in predicates_in(records) for c in predicate["candidates"]]


class _Identification:
    def __init__(self, search: Search, train: list[Record], dev: list[Record], lexicon: Lexicon):
        names = [*search.start, *search.candidates]
        self.train_table, self.dev_table = (
            FeatureTable.of(add_candidates(records, search.pruning), names, lexicon)
            for records in (train, dev)
        )
        self.labels: Ints = np.array(list(map(bool, gold_roles(train))), np.int64)
        self.dev, self.cost = dev, search.cost

    def f1(self, names: list[str]) -> float:
        model = train_maxent(self.train_table.vectors(names), self.labels, 2, self.cost)
        found = model.probabilities(Examples().plus(vectors=self.dev_table.vectors(names)))
        for candidate, p in zip(
            _candidates(self.dev), found[:, 1].round(DIGITS).tolist(), strict=True
        ):
            candidate["boundary"] = p
        return identification(self.dev).f1


class _Classification:
    def __init__(self, search: Search, train: list[Record], dev: list[Record], lexicon: Lexicon):
        names = [*search.start, *search.candidates, *NEEDED]
        self.train, self.dev = (
            add_features(on_gold_nodes(add_candidates(records, search.pruning)), names, lexicon)
            for records in (train, dev)
        )
        self.cost = search.cost

    def f1(self, names: list[str]) -> float:
        learner = Learner(None, " ".join(names), self.cost)
        return classification(train_local("role", self.train, learner, 1).model, self.dev).f1
