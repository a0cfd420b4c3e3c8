"""Training a whole labeller: the same steps as in a pipe, in one process."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from srltk.formats.records import KINDS, Record
from srltk.runtime.messages import note
from srltk.runtime.workers import LOCAL, Workers
from srltk.srl.batch import Candidates, Predicate, Predicates, Sentence
from srltk.srl.features.extraction import note_missing_features
from srltk.srl.features.sets import NEIGHBOUR_FEATURES, feature_names
from srltk.srl.lexicon import Lexicon
from srltk.srl.local.training import Lesson, Trained, train_local
from srltk.srl.model import Model, Pipeline
from srltk.srl.predicates.cues import word_at
from srltk.srl.predicates.finding import Finder, train_finder, train_lemmas
from srltk.srl.predicates.senses import Senses, train_senses
from srltk.srl.recipes import Recipe, default_recipes
from srltk.srl.records.reading import kind_in, read_predicates, sentences_in
from srltk.srl.rerank.reranker import reranker_inputs, train_reranker


def train(
    sources: Sequence[list[Record]],
    lexicon: Lexicon,
    recipe: Recipe | None = None,
    workers: Workers = LOCAL,
    wants_lexicon: bool = True,
) -> Model:
    """Without a recipe, each kind of predicate gets the one that suits it.

    Each source, such as a file, may annotate different kinds. `wants_lexicon` is whether to name
    the features that a fuller lexicon would allow.
    """
    corpus = Corpus.of(sources, lexicon)
    rows = corpus.annotated()
    lexicon = lexicon.with_defrel(rows)
    has_dependencies = any(row.sentence.dependencies for row in rows)
    plan = {KINDS: recipe} if recipe else default_recipes(has_dependencies)
    shares = {kinds: [row for row in rows if row.kind in kinds] for kinds in plan}
    plan = {kinds: each for kinds, each in plan.items() if any(row.gold for row in shares[kinds])}
    if wants_lexicon:
        features = " ".join(each.features or "" for each in plan.values())
        note_missing_features(feature_names(features), lexicon)

    def pipeline(kinds: tuple[str, ...], workers: Workers) -> Pipeline:
        trained = train_pipeline(Predicates.of(shares[kinds]), plan[kinds], lexicon, workers)
        return replace(trained, kinds=[*kinds])

    def the_rest(workers: Workers) -> tuple[list[Pipeline], Finder, Senses]:
        others = [pipeline(kinds, workers) for kinds in smaller]
        return others, corpus.finder(), train_senses(rows, lexicon)

    largest, *smaller = sorted(plan, key=lambda kinds: -len(shares[kinds]))
    with workers.aside(the_rest) as rest:
        first = pipeline(largest, workers)
        others, finder, senses = rest()
    pipelines = sorted([first, *others], key=lambda each: KINDS.index(each.kinds[0]))
    needed = {table for p in pipelines for m in p.local_models for table in m.inputs.lexicon}
    return Model(pipelines, lexicon.only([*sorted(needed), "rolesets", "aliases"]), finder, senses)


class Corpus(NamedTuple):
    """For each source, the sentences that name their predicates, and those predicates."""

    sentences: list[list[Sentence]]
    predicates: list[list[Predicate]]
    lemmatiser: Finder

    @staticmethod
    def of(sources: Sequence[list[Record]], lexicon: Lexicon) -> "Corpus":
        texts = [list(sentences_in(r for r in records if "predicates" in r)) for records in sources]
        lemmatiser = train_lemmas(_given_lemmas(chain.from_iterable(texts)), lexicon)
        return Corpus(texts, [read_predicates(text, lemmatiser) for text in texts], lemmatiser)

    def annotated(self) -> list[Predicate]:
        return [row for row in chain.from_iterable(self.predicates) if row.gold is not None]

    def finder(self) -> Finder:
        """Only a sentence that lists all its predicates can teach which words are none."""
        complete = [
            [each for each in text if not each.record.get("gold_partial")]
            for text in self.sentences
        ]
        return train_finder(self.lemmatiser, list(zip(complete, self.predicates, strict=True)))


def _given_lemmas(sentences: Iterable[Sentence]) -> Iterable[tuple[str, str, str]]:
    for tree, record in sentences:
        for fields in record["predicates"]:
            if "lemma" in fields:
                yield kind_in(tree, fields), word_at(tree, fields["token"]), fields["lemma"]


def train_pipeline(
    predicates: Predicates, recipe: Recipe, lexicon: Lexicon, workers: Workers = LOCAL
) -> Pipeline:
    pipeline = untrained(recipe)
    candidates = pipeline.prepare(predicates, lexicon)
    trained = train_local_models(candidates, recipe, lexicon, workers)
    pipeline = pipeline.with_models([each.model for each in trained])
    if not recipe.reranking:
        return pipeline
    if all(each.without_fold for each in trained):
        while trained:  # which frees each fold's models as soon as they have served
            candidates = trained.pop(0).jackknife(candidates, recipe.decoding.least_boundary)
        inputs = reranker_inputs(recipe.reranking, pipeline.preparation(lexicon))
        if reranker := train_reranker(
            pipeline.search(candidates, lexicon), recipe.reranking, inputs
        ):
            return replace(pipeline, reranker=reranker)
    note("there is too little data to train a re-ranker, so the model has none")
    return pipeline


def untrained(recipe: Recipe) -> Pipeline:
    features = feature_names(recipe.features or "")
    return Pipeline([*KINDS], recipe.pruning, recipe.structure, features, recipe.decoding)


def train_local_models(
    candidates: Candidates, recipe: Recipe, lexicon: Lexicon, workers: Workers
) -> list[Trained]:
    pipeline, trained = untrained(recipe), []
    later = [name for name in pipeline.features if name in NEIGHBOUR_FEATURES]
    for name, learner in (("boundary", recipe.boundary), ("role", recipe.role)):
        lesson = Lesson.of(name, learner, pipeline.preparation(lexicon), later)
        folds = recipe.folds if learner.kernel or recipe.reranking else 1
        trained.append(train_local(lesson, candidates, folds, workers))
    return trained
