"""A trained labeller, or any part of one, and the file that holds it."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from operator import methodcaller
from typing import TYPE_CHECKING, Any

from srltk.formats.archive import read_archive, write_archive
from srltk.formats.files import FilePath
from srltk.formats.records import KINDS
from srltk.runtime.errors import InputError
from srltk.runtime.threads import in_threads
from srltk.srl.batch import Candidates, Labellings, Predicates, Preparation
from srltk.srl.candidates.pruning import candidates_of
from srltk.srl.candidates.spanning import spanning_trees
from srltk.srl.features.extraction import digests_behind, features_of, usable_features
from srltk.srl.lexicon import Lexicon
from srltk.srl.predicates.finding import Finder
from srltk.srl.predicates.senses import Senses
from srltk.srl.recipes import Decoding

if TYPE_CHECKING:
    from srltk.srl.local.model import LocalModel
    from srltk.srl.rerank.reranker import Reranker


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
    # What stages know of the local models without loading them:
    names_last: bool = False  # whether roles are named after the search
    features_of: dict[str, list[str]] = field(default_factory=dict)  # each task's

    def with_models(self, models: "list[LocalModel]") -> "Pipeline":
        features_of = {model.task: model.inputs.features for model in models}
        names_last = any(model.neighbours for model in models)
        return replace(self, local_models=models, names_last=names_last, features_of=features_of)

    def preparation(self, lexicon: Lexicon) -> Preparation:
        names = usable_features(self.features, lexicon)
        digests = digests_behind(names, lexicon.digests)
        return Preparation(self.pruning or "none", self.structure, names, digests)

    def prepare(self, predicates: Predicates, lexicon: Lexicon) -> Candidates:
        candidates = candidates_of(predicates, self.pruning or "none")
        structures = spanning_trees(candidates, self.structure) if self.structure else None
        features = features_of(candidates, usable_features(self.features, lexicon), lexicon)
        return replace(candidates, structures=structures, features=features)

    def classify(self, candidates: Candidates, least: float = 0) -> Candidates:
        """Apply the local models that judge a candidate by itself."""
        for model in self.local_models:
            candidates = candidates if model.neighbours else model.apply(candidates, least)
        return candidates

    def search(self, candidates: Candidates, lexicon: Lexicon) -> Labellings:
        from srltk.srl.search.nbest import best_labellings

        return best_labellings(candidates, self.decoding or Decoding(), lexicon)

    def name(self, labellings: Labellings) -> Labellings:
        """Apply any role model that looks at the chosen neighbours."""
        for model in self.local_models:
            labellings = model.named(labellings) if model.neighbours else labellings
        return labellings

    def label(self, predicates: Predicates, lexicon: Lexicon) -> Labellings:
        candidates = self.prepare(predicates, lexicon)
        classified = self.classify(candidates, (self.decoding or Decoding()).least_boundary)
        labellings = self.name(self.search(classified, lexicon))
        return self.reranker.apply(labellings) if self.reranker else labellings


@dataclass(frozen=True)
class Model:
    pipelines: list[Pipeline]
    lexicon: Lexicon = field(default_factory=Lexicon)
    finder: Finder = field(default_factory=Finder)
    senses: Senses = field(default_factory=Senses)
    parser: str | None = None  # the spaCy pipeline for text, unless the user names another

    def pipeline_for(self, kind: str) -> Pipeline:
        """A kind that training never saw goes to the last pipeline."""
        return next((each for each in self.pipelines if kind in each.kinds), self.pipelines[-1])

    def shares(self, predicates: Predicates) -> Iterator[tuple[Pipeline, Predicates]]:
        """Each pipeline that has any of the predicates, with those."""
        for pipeline in self.pipelines:
            kinds = [kind for kind in KINDS if self.pipeline_for(kind) is pipeline]
            if (is_own := predicates.kind.among(*kinds)).any():
                yield pipeline, predicates if is_own.all() else predicates.where(is_own)

    def parts(self) -> "Iterator[tuple[str, LocalModel | Reranker]]":
        """Each local model and re-ranker, with a name for it."""
        for pipeline in self.pipelines:
            prefix = f"{pipeline.kinds[0]}-" if len(self.pipelines) > 1 else ""
            yield from ((prefix + model.task, model) for model in pipeline.local_models)
            if pipeline.reranker:
                yield f"{prefix}reranker", pipeline.reranker

    def warm_up(self, reranker: bool = True) -> None:
        """Do now what first use would, so that forked workers share it."""
        parts = [part for name, part in self.parts() if reranker or "reranker" not in name]
        in_threads(methodcaller("prepare"), [part.svm for part in parts if part.svm])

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
        data = {"pipelines": pipelines, "lexicon": self.lexicon.tables(), "parser": self.parser}
        write_archive(path, data | {"finder": self.finder, "senses": self.senses})

    @staticmethod
    def load(path: FilePath, learners: bool = True) -> "Model":
        """Without `learners` it only says how to prepare records, and Numba stays unloaded."""
        with read_archive(path, arrays=learners) as data:
            if "pipelines" not in data:
                raise InputError("this model is for example lines; 'srltk classify' applies it")
            return Model(
                [_restored(stored, learners) for stored in data["pipelines"]],
                Lexicon(**data["lexicon"]),
                Finder(**data["finder"]),
                Senses(**data["senses"]),
                data["parser"],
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
        from srltk.srl.local.model import LocalModel
        from srltk.srl.rerank.reranker import Reranker

        data["local_models"] = list(map(LocalModel.restored, local_models))
        data["reranker"] = reranker and Reranker.restored(reranker)
    return Pipeline(**data)
