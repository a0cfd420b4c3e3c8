"""Training one model of a pipe, from records that the earlier stages have prepared."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from srltk.formats.records import Record
from srltk.runtime.errors import InputError, PipeError, located
from srltk.runtime.messages import note
from srltk.runtime.workers import Workers
from srltk.srl.batch import Predicates, Preparation
from srltk.srl.lexicon import Lexicon
from srltk.srl.local.training import Lesson, train_local
from srltk.srl.model import Model, Pipeline
from srltk.srl.recipes import Learner, Reranking
from srltk.srl.records import reading, writing
from srltk.srl.records.annotated import named_predicates
from srltk.srl.rerank.reranker import reranker_inputs, train_reranker

T = TypeVar("T")


@dataclass(frozen=True)
class StageTrainer:
    predicates: Predicates
    lexicon: Lexicon  # only to be stored: the records have their features

    @staticmethod
    def of(records: list[Record], lexicon: Lexicon) -> "StageTrainer":
        return StageTrainer(Predicates.of(named_predicates(records)), lexicon)

    @property
    def prepared(self) -> Preparation:
        """As the first predicate was. A tree re-ranker needs no more than n-best lists."""
        first = self.predicates.rows[0]
        return reading.preparation_of(first)[0] if "prepared" in first.fields else Preparation()

    def local(
        self, name: str, learner: Learner, folds: int, jackknife: bool, workers: Workers
    ) -> Model:
        """With `jackknife`, the records get the probabilities of models that did not see them."""
        first = self.predicates.rows[0]
        prepared, later = reading.preparation_of(first)
        if not learner.kernel or learner.kernel.vectors:
            reading.require(first, first.fields["prepared"], "features", "extract-features")
        if learner.kernel and learner.kernel.trees:
            reading.require(first, first.fields["prepared"], "structure", "extract-ast")
        lesson = Lesson.of(name, learner, prepared, later)
        candidates = self._read(reading.read_candidates, lesson.inputs)
        trained = train_local(lesson, candidates, folds, workers)
        if jackknife and lesson.neighbours:
            folds_of = trained.folds(self.predicates)
            for fold, model in enumerate(trained.without_fold):
                held_out = self.predicates.where(folds_of == fold)
                labellings = reading.read_labellings(held_out, lesson.inputs, "nbest-viterbi -n 1")
                writing.write_nbest(model.named(labellings), Lexicon())
        elif jackknife:
            writing.write_probabilities(trained.jackknife(candidates), name)
        return self._model(Pipeline().with_models([trained.model]))

    def reranker(self, settings: Reranking) -> Model:
        inputs = reranker_inputs(settings, self.prepared)
        labellings = self._read(reading.read_labellings, inputs)
        if not (reranker := train_reranker(labellings, settings, inputs)):
            raise InputError("no n-best list has one labelling that is better than another")
        return self._model(Pipeline(reranker=reranker))

    def _read(self, read: Callable[[Predicates, Preparation], T], needed: Preparation) -> T:
        try:
            return read(self.predicates, needed)
        except PipeError:
            raise
        except InputError:  # find the one at fault
            for row in self.predicates.rows:
                with located(f"{reading.name_of(row.sentence.record)}, token {row.token}"):
                    read(Predicates.of([row]), needed)
            raise

    def _model(self, pipeline: Pipeline) -> Model:
        """With the model goes how the records were prepared, and the dictionaries they used."""
        prepared, digests = self.prepared, self.lexicon.digests
        if digests and not prepared.lexicon.items() <= digests.items():
            raise InputError(
                "--lexicon and --harvest must be those that extract-features was given"
            )
        if prepared.lexicon and not digests:
            note("the model will not hold the dictionaries unless given --lexicon and --harvest")
        settings = {name: vars(prepared)[name] for name in ("pruning", "structure", "features")}
        return Model([replace(pipeline, **settings)], self.lexicon.only(prepared.lexicon))
