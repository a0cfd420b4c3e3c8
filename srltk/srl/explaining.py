"""Setting one candidate before the local models that judge it, to explain their decisions."""

from collections.abc import Iterable

from srltk.formats.records import Record
from srltk.learn.explanation import Explainer, as_linear_svm
from srltk.learn.maxent import Maxent
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.srl.features.extraction import index_of
from srltk.srl.inputs import feature_pairs
from srltk.srl.local import examples_of
from srltk.srl.model import Model
from srltk.srl.predicates import name_of


def candidate_explainers(
    model: Model,
    records: Iterable[Record],
    name: str | None,
    token: int | None,
    span: list[int] | None,
) -> list[tuple[str, Explainer, list[str]]]:
    """Each local model's task, explainer and roles. Of nested candidates, the highest is taken."""
    record = _chosen(model, records, name, token)
    pipeline = next(pipeline for pipeline, share in model.shares([record]) if share)
    pipeline.prepare([record], model.lexicon)
    (predicate,) = record["predicates"]
    spans = [candidate["span"] for candidate in predicate["candidates"]]
    if span not in spans:
        listed = " ".join(dict.fromkeys(f"{start}:{end}" for start, end in spans))
        raise InputError(f"{name_of(record)}: give --span, as one of the candidates: {listed}")
    candidates = [predicate["candidates"][spans.index(span)]]
    found = []
    for local in pipeline.local_models:
        if local.neighbours:
            note(f"the {local.task} model is left out: it depends on the other arguments' roles")
            continue
        classifier, features = local.classifier, local.inputs.features
        svm = as_linear_svm(classifier) if isinstance(classifier, Maxent) else classifier.svm
        joined = examples_of(svm.support, local.inputs, [(predicate, candidates)])
        pairs = next(feature_pairs(predicate, candidates, features)) if features else []
        names = {index_of(pair): pair for pair in pairs}
        found.append((local.task, Explainer(svm, joined, names), local.roles))
    if not found:
        raise InputError("this model has nothing that judges one candidate by itself")
    return found


def _chosen(model: Model, records: Iterable[Record], name: str | None, token: int | None) -> Record:
    """The named record, with just the one predicate."""
    record = next((r for r in records if name is None or str(r.get("id")) == name), None)
    if record is None:
        raise InputError("there are no records" if name is None else f"there is no record {name}")
    predicates = model.find([record])[0]["predicates"]
    for predicate in predicates:
        if token in (None, predicate["token"]):
            return record | {"predicates": [predicate]}
    tokens = " ".join(str(predicate["token"]) for predicate in predicates) or "none"
    raise InputError(f"{name_of(record)} has no such predicate; its predicates' tokens: {tokens}")
