"""A trained labeller, or any part of one, and the file that holds it."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

from srltk.formats.archive import read_archive, write_archive
from srltk.formats.files import FilePath
from srltk.formats.records import KINDS, Record
from srltk.runtime.errors import InputError
from srltk.srl.candidates import add_candidates
from srltk.srl.features.extraction import add_features
from srltk.srl.finding import Finder
from srltk.srl.lexicon import Lexicon
from srltk.srl.limits import portions
from srltk.srl.nbest import add_nbest
from srltk.srl.predicates import completed, only, predicates_in
from srltk.srl.recipes import Decoding
from srltk.srl.senses import Senses
from srltk.srl.structures import add_structures

if TYPE_CHECKING:
    from srltk.learn.svm import Svm
    from srltk.srl.local import LocalModel
    from srltk.srl.reranker import Reranker


@dataclass(frozen=True)
class Pipeline:
    """The stages for some kinds of predicate. One made by a stage command has just one model."""

    kinds: list[str] = field(default_factory=lambda: list(KINDS))
    pruning: str | None = None
    structure: str | None = None
    features: list[str] = field(default_factory=list)
    decoding: Decoding | None = None
    local_models: "list[LocalModel]" = field(default_factory=list)
    reranker: "Reranker | None" = None
    names_last: bool = False  # whether roles are named after the search; known without learners

    def __post_init__(self) -> None:
        if self.local_models:
            object.__setattr__(self, "names_last", any(m.neighbours for m in self.local_models))

    def prepare(self, records: list[Record], lexicon: Lexicon) -> None:
        add_candidates(records, self.pruning or "none")
        if self.structure:
            add_structures(records, self.structure)
        if self.features:
            add_features(records, self.features, lexicon)

    def classify(self, records: list[Record]) -> None:
        """Apply the local models, with the search first if one looks at the chosen neighbours."""
        for model in self.local_models:
            if model.neighbours and self.decoding:
                add_nbest(records, self.decoding)
            model.apply(records)

    def search(self, records: list[Record]) -> None:
        """Make the n-best lists, unless `classify` had to."""
        if not self.names_last:
            add_nbest(records, self.decoding or Decoding())

    def decode(self, records: list[Record]) -> None:
        self.classify(records)
        self.search(records)
        if self.reranker:
            self.reranker.apply(records)


@dataclass(frozen=True)
class Model:
    pipelines: list[Pipeline]
    lexicon: Lexicon = field(default_factory=Lexicon)
    finder: Finder = field(default_factory=Finder)
    senses: Senses = field(default_factory=Senses)

    @cached_property
    def _pipeline_of(self) -> dict[str, Pipeline]:
        """A kind that training never saw goes to the last pipeline."""
        known = {kind: pipeline for pipeline in self.pipelines for kind in pipeline.kinds}
        return {kind: known.get(kind, self.pipelines[-1]) for kind in KINDS}

    def shares(self, records: list[Record]) -> Iterator[tuple[Pipeline, list[Record]]]:
        """Each pipeline with its view of the records; changes to predicates show through."""
        completed(records)
        for pipeline in self.pipelines:
            kinds = {kind for kind in KINDS if self._pipeline_of[kind] is pipeline}
            yield pipeline, only(records, lambda predicate: predicate["kind"] in kinds)  # noqa: B023

    def each(
        self, stage: Callable[[Pipeline, list[Record]], Any], records: list[Record]
    ) -> list[Record]:
        for pipeline, share in self.shares(records):
            stage(pipeline, share)
        return records

    def find(self, records: list[Record]) -> list[Record]:
        """Find the predicates of records that name none, and give all predicates their senses."""
        self.finder.apply(records)
        self.senses.apply(records)
        return records

    def label(self, records: list[Record], keep_nbest: bool = False) -> list[Record]:
        """Give each predicate its "arguments", in place."""
        working = ("prepared", "candidates", *(() if keep_nbest else ("nbest", "choice")))
        for portion in portions(self.find(records)):
            for pipeline, share in self.shares(portion):
                pipeline.prepare(share, self.lexicon)
                pipeline.decode(share)
                for *_, predicate in predicates_in(share):
                    for name in working:
                        predicate.pop(name, None)
        return records

    def svms(self) -> "list[tuple[str, Svm, list[str]]]":
        """Each SVM with a name for it and the names of its classes, if it has any."""
        found = []
        for pipeline in self.pipelines:
            prefix = f"{pipeline.kinds[0]}-" if len(self.pipelines) > 1 else ""
            for model in pipeline.local_models:
                if svm := getattr(model.classifier, "svm", None):
                    found.append((prefix + model.task, svm, model.roles))
            if pipeline.reranker:
                found.append((f"{prefix}reranker", pipeline.reranker.svm, []))
        return found

    def save(self, path: FilePath) -> None:
        pipelines = [
            vars(pipeline)
            | {
                "decoding": pipeline.decoding and asdict(pipeline.decoding),
                "local_models": [model.stored() for model in pipeline.local_models],
                "reranker": pipeline.reranker and pipeline.reranker.stored(),
            }
            for pipeline in self.pipelines
        ]
        write_archive(
            path,
            {
                "pipelines": pipelines,
                "lexicon": self.lexicon.tables(),
                "finder": self.finder,
                "senses": self.senses,
            },
        )

    @staticmethod
    def load(path: FilePath, learners: bool = True) -> "Model":
        """Without `learners` it only says how to prepare records, and Numba stays unloaded."""
        with read_archive(path, arrays=learners) as data:
            if "pipelines" not in data:
                raise InputError("this model is for example lines; 'srltk classify' applies it")
            pipelines = [_restored(stored, learners) for stored in data["pipelines"]]
            return Model(
                pipelines,
                Lexicon(**data["lexicon"]),
                Finder(**data["finder"]),
                Senses(**data["senses"]),
            )

    @staticmethod
    def load_labeller(path: FilePath, learners: bool = True) -> "Model":
        model = Model.load(path, learners)
        if not all(pipeline.decoding for pipeline in model.pipelines):
            raise InputError(f"{path}: this is one stage's model; 'srltk train' makes a labeller")
        return model


def _restored(data: dict[str, Any], learners: bool) -> Pipeline:
    local_models, reranker = data.pop("local_models"), data.pop("reranker")
    data["decoding"] = data["decoding"] and Decoding(**data["decoding"])
    if learners:
        from srltk.srl.local import LocalModel
        from srltk.srl.reranker import Reranker

        data["local_models"] = list(map(LocalModel.restored, local_models))
        data["reranker"] = reranker and Reranker.restored(reranker)
    return Pipeline(**data)
