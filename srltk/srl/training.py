"""Training a whole labeller: the same stages as in a pipe, in one process."""

from collections.abc import Iterable
from dataclasses import replace

from srltk.formats.files import FilePath
from srltk.formats.records import KINDS, Record
from srltk.runtime.messages import note
from srltk.runtime.workers import LOCAL, Workers
from srltk.srl.features.extraction import note_missing_features
from srltk.srl.features.sets import feature_names
from srltk.srl.finding import train_finder
from srltk.srl.lexicon import Lexicon, build_lexicon
from srltk.srl.local_training import Trained, train_local
from srltk.srl.model import Model, Pipeline
from srltk.srl.nbest import add_nbest
from srltk.srl.predicates import annotated, completed, has_gold_arguments, only
from srltk.srl.preferences import preferences
from srltk.srl.recipes import DEFAULT_RECIPES, RECIPES, Learner, Recipe
from srltk.srl.reranker import train_reranker
from srltk.srl.senses import train_senses


def train(
    records: list[Record],
    releases: Iterable[FilePath] = (),
    recipe: Recipe | None = None,
    workers: Workers = LOCAL,
    sources: Iterable[list[Record]] = (),
) -> Model:
    """Without a recipe, each kind of predicate gets the one that suits it.

    `sources` are the same records file by file, if the files may annotate different kinds.
    """
    sources = sources or [records]
    records = completed(annotated(records))
    lexicon = build_lexicon(releases, records)
    plan = {KINDS: recipe} if recipe else {k: RECIPES[name] for k, name in DEFAULT_RECIPES.items()}
    shares = {kinds: only(records, lambda p: p["kind"] in kinds) for kinds in plan}  # noqa: B023
    plan = {
        kinds: each for kinds, each in plan.items() if recipe or has_gold_arguments(shares[kinds])
    }
    features = " ".join(each.features or "" for each in plan.values())
    note_missing_features(feature_names(features), lexicon)
    pipelines = [
        replace(train_pipeline(shares[kinds], each, lexicon, workers), kinds=[*kinds])
        for kinds, each in plan.items()
    ]
    needed = {table for p in pipelines for m in p.local_models for table in m.inputs.lexicon}
    finder, senses = train_finder(sources, lexicon.frames), train_senses(records)
    return Model(pipelines, lexicon.only(needed), finder, senses)


def train_pipeline(
    records: list[Record], recipe: Recipe, lexicon: Lexicon, workers: Workers = LOCAL
) -> Pipeline:
    records = [record | {"predicates": list(map(dict, record["predicates"]))} for record in records]
    pipeline = prepared_pipeline(records, recipe, lexicon)
    trained = train_local_models(records, recipe, workers)
    pipeline = replace(pipeline, local_models=[each.model for each in trained])
    if not recipe.reranking:
        return pipeline
    if all(each.without_fold for each in trained):
        for each in trained:
            each.jackknife(records)
        add_nbest(records, recipe.decoding)
        if any(preferences(p) for record in records for p in record["predicates"]):
            return replace(pipeline, reranker=train_reranker(records, recipe.reranking))
    note("there is too little data to train a re-ranker, so the model has none")
    return pipeline


def prepared_pipeline(records: list[Record], recipe: Recipe, lexicon: Lexicon) -> Pipeline:
    """A pipeline without models, having prepared the records in place."""
    features = feature_names(recipe.features or "")
    pipeline = Pipeline([*KINDS], recipe.pruning, recipe.structure, features, recipe.decoding)
    pipeline.prepare(records, lexicon)
    return pipeline


def train_local_models(records: list[Record], recipe: Recipe, workers: Workers) -> list[Trained]:
    def folds(learner: Learner) -> int:
        return recipe.folds if learner.kernel or recipe.reranking else 1

    return [
        train_local(task, records, learner, folds(learner), workers)
        for task, learner in (("boundary", recipe.boundary), ("role", recipe.role))
    ]
