"""The commands' work on records: read some tables, take a step of the model, write the result.

`label` takes all the steps between one reading and one writing, so it agrees with any pipe of them.
"""

from collections.abc import Iterator
from dataclasses import replace

from srltk.formats.records import Record
from srltk.srl.batch import Predicate, Predicates, Preparation
from srltk.srl.candidates.pruning import candidates_of
from srltk.srl.candidates.spanning import spanning_trees
from srltk.srl.features.extraction import features_of
from srltk.srl.features.sets import NEIGHBOUR_FEATURES
from srltk.srl.model import Model, Pipeline
from srltk.srl.records import reading, writing
from srltk.srl.records.limits import portions
from srltk.syntax.tree import FAILED_PARSE


def find_predicates(model: Model, records: list[Record]) -> list[Predicate]:
    """Find those of records that name none, and give all of them their senses."""
    sentences = list(reading.sentences_in(records))
    for tree, record in sentences:
        if "predicates" not in record:
            found = model.finder.find(tree)
            record["predicates"] = [{"token": token, "kind": kind} for token, kind in found]
    for record in records:  # those that were skipped
        record.setdefault("tree", FAILED_PARSE)
        record.setdefault("predicates", [])
    return _with_senses(model, reading.read_predicates(sentences, model.finder))


def label(model: Model, records: list[Record], keep_nbest: bool = False) -> None:
    for pipeline, predicates in _shares(model, find_predicates(model, records)):
        labellings = pipeline.label(predicates, model.lexicon)
        writing.forget_stages(predicates)
        (writing.write_nbest if keep_nbest else writing.write_answers)(labellings, model.lexicon)


def extract_ast(model: Model, records: list[Record]) -> None:
    for pipeline, predicates in _shares(model, _with_senses(model, _named(model, records))):
        candidates = candidates_of(predicates, pruning := pipeline.pruning or "none")
        writing.forget_stages(predicates)
        writing.write_candidates(candidates, pruning)
        writing.write_structures(candidates, spanning_trees(candidates, "AST1"), "AST1")


def mark_boundary(model: Model, records: list[Record]) -> None:
    for pipeline, predicates in _shares(model, _named(model, records)):
        candidates = reading.read_candidates(predicates, Preparation())
        structure = pipeline.structure or "AST1"
        writing.write_structures(candidates, spanning_trees(candidates, structure), structure)


def extract_features(model: Model, records: list[Record]) -> None:
    for pipeline, predicates in _shares(model, _named(model, records)):
        candidates = reading.read_candidates(predicates, Preparation())
        prepared = pipeline.preparation(model.lexicon)
        features = features_of(candidates, prepared.features, model.lexicon)
        later = [name for name in pipeline.features if name in NEIGHBOUR_FEATURES]
        writing.write_features(replace(candidates, features=features), prepared, later)


def classify(model: Model, records: list[Record]) -> None:
    """A labeller whose role model looks at the chosen neighbours also does the search."""
    for pipeline, predicates in _shares(model, _named(model, records)):
        needed = Preparation.of_all([each.inputs for each in pipeline.local_models])
        if pipeline.names_last and not pipeline.decoding:
            labellings = reading.read_labellings(predicates, needed, "nbest-viterbi -n 1")
            writing.write_nbest(pipeline.name(labellings), model.lexicon)
            continue
        candidates = pipeline.classify(reading.read_candidates(predicates, needed))
        for each in pipeline.local_models:
            writing.write_probabilities(candidates, each.task)
        if pipeline.names_last:
            writing.write_nbest(
                pipeline.name(pipeline.search(candidates, model.lexicon)), model.lexicon
            )


def nbest_viterbi(model: Model, records: list[Record]) -> None:
    for pipeline, predicates in _shares(model, _named(model, records)):
        if not pipeline.names_last:
            labellings = pipeline.search(reading.read_probabilities(predicates), model.lexicon)
            writing.write_nbest(labellings, model.lexicon)


def rerank(model: Model, records: list[Record]) -> None:
    for pipeline, predicates in _shares(model, _named(model, records)):
        if reranker := pipeline.reranker:
            labellings = reading.read_labellings(predicates, reranker.inputs)
            writing.write_choices(reranker.apply(labellings))


def _named(model: Model, records: list[Record]) -> list[Predicate]:
    return reading.read_predicates(reading.sentences_in(records), model.finder)


def _with_senses(model: Model, predicates: list[Predicate]) -> list[Predicate]:
    for predicate in predicates:
        model.senses.apply(predicate, model.lexicon)
    writing.write_predicates(predicates, model.lexicon)
    return predicates


def _shares(model: Model, predicates: list[Predicate]) -> Iterator[tuple[Pipeline, Predicates]]:
    return (share for portion in portions(predicates) for share in model.shares(portion))
