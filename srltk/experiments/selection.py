"""Choosing a maximum-entropy model's features by their score on development data."""

from collections.abc import Iterator
from typing import NamedTuple

from srltk.experiments.phases import classification, identification, on_gold_nodes
from srltk.experiments.tables import predicates_of
from srltk.formats.files import FilePath
from srltk.formats.records import Record
from srltk.learn.selection import forward_selection
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.errors import InputError
from srltk.runtime.workers import LOCAL, Workers
from srltk.srl.batch import Candidates, Preparation
from srltk.srl.features.extraction import missing_features, note_missing_features
from srltk.srl.features.neighbours import NEEDED
from srltk.srl.features.sets import NEIGHBOUR_FEATURES
from srltk.srl.lexicon import Lexicon
from srltk.srl.local.training import Lesson, train_local
from srltk.srl.model import Pipeline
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
    """Each better set with its F1."""
    asked = [*search.start, *search.candidates]
    note_missing_features(list(dict.fromkeys(asked)), lexicon)
    unusable = set(missing_features(asked, lexicon))
    unusable.update(() if search.task == "role" else NEIGHBOUR_FEATURES)
    start, candidates = (
        [name for name in names if name not in unusable]
        for names in (search.start, search.candidates)
    )
    if not set(start).difference(NEIGHBOUR_FEATURES):
        raise InputError("--start needs a feature that describes the candidate or its predicate")
    settings = (search.task, search.pruning, search.cost)
    checkpoints = Checkpoints(folder, settings, train, dev, lexicon.digests)
    pipeline = Pipeline(pruning=search.pruning, features=[*dict.fromkeys([*asked, *NEEDED])])
    seen, unseen = (pipeline.prepare(predicates_of(records), lexicon) for records in (train, dev))
    if search.task == "role":
        seen, unseen = on_gold_nodes(seen), on_gold_nodes(unseen)
    trials = _Trials(search, pipeline.preparation(lexicon), seen, unseen)
    return forward_selection(
        start, candidates, lambda sets: checkpoints.map(_Trials.f1, trials, sets, workers)
    )


class _Trials(NamedTuple):
    search: Search
    prepared: Preparation
    train: Candidates
    dev: Candidates

    def f1(self, names: list[str]) -> float:
        learner = Learner(None, " ".join(names), self.search.cost)
        model = train_local(
            Lesson.of(self.search.task, learner, self.prepared, []), self.train, 1
        ).model
        if self.search.task == "role":
            return classification(model, self.dev).f1
        return identification(model.apply(self.dev)).f1
