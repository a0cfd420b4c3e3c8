"""Re-ranking propositions (Moschitti, Pighin and Basili 2006: Tables 3 and 4).

The paper trains its re-rankers on sections that the boundary model has not seen. Here the training
set's n-best lists are jackknifed instead, and stand in for its section 12.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from srltk.experiments.tables import Splits, beside, copied, table
from srltk.formats.records import Record
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.workers import Workers
from srltk.scoring.counts import Counts, count_arguments, score_records
from srltk.srl.lexicon import Lexicon
from srltk.srl.nbest import add_nbest
from srltk.srl.predicates import predicates_in
from srltk.srl.preferences import labelling_f1, preferences
from srltk.srl.recipes import RECIPES, Recipe, Reranking
from srltk.srl.reranker import train_reranker
from srltk.srl.structures import PROPOSITION_STRUCTURES
from srltk.srl.training import prepared_pipeline, train_local_models

RECIPE = RECIPES["moschitti"]
_RERANKING = RECIPE.reranking or Reranking()
RERANKERS = {name: replace(_RERANKING, structure=name) for name in PROPOSITION_STRUCTURES}
RERANKERS["PAS-tl + STD"] = replace(RERANKERS["PAS-tl"], features=True)
TRAINING_SETS = ("train", "dev", "train + dev")
_SECTIONS = {"train": "12", "dev": "24", "test": "23", "train + dev": "12 + 24"}

PUBLISHED_TABLE_3 = {
    "train": (24_494, 74_650, None, None),
    "dev": (16_240, 48_582, None, None),
    "test": (26_325, 81_162, 75.91, 84.76),
}
PUBLISHED_TABLE_4 = {
    ("ASTn-cm", "dev"): 76.47,
    ("PAS", "dev"): 76.77,  # from the journal version, J08-2003
    ("PAS-tl", "train"): 78.27,
    ("PAS-tl", "dev"): 78.15,
    ("PAS-tl", "train + dev"): 78.44,
    ("PAS-tl + STD", "train"): 77.61,
    ("PAS-tl + STD", "dev"): 77.77,
}


def nbest_lists(splits: Splits, checkpoints: Checkpoints, workers: Workers) -> Splits:
    """One step, run here, which hands its own pieces to the workers."""
    return checkpoints.map(_search, (splits, workers), [RECIPE])[0]


def table_3(lists: Splits) -> str:
    rows = [
        [f"{split} (section {_SECTIONS[split]})", *map(beside, _described(lists[split]), published)]
        for split, published in PUBLISHED_TABLE_3.items()
    ]
    title = f"""Table 3. The {RECIPE.decoding.n}-best lists of polynomial local models, and the
        bounds that they set on a re-ranker. Comparisons are ordered pairs that differ in F1."""
    return table(title, ["", "annotations", "comparisons", "first-best F1", "oracle F1"], rows)


def table_4(lists: Splits, checkpoints: Checkpoints, workers: Workers) -> str:
    steps = list(product(RERANKERS, TRAINING_SETS))
    cells = {
        step: "" if f1 is None else beside(f1, PUBLISHED_TABLE_4.get(step))
        for step, f1 in zip(steps, checkpoints.map(_f1, lists, steps, workers), strict=True)
    }
    return table(
        "Table 4. F1 on the test set after re-ranking, by the re-ranker's training set.",
        ["structure", *(f"{name} ({_SECTIONS[name]})" for name in TRAINING_SETS)],
        [[name, *(cells[name, training] for training in TRAINING_SETS)] for name in RERANKERS],
    )


def _search(shared: tuple[Splits, Workers], recipe: Recipe) -> Splits:
    splits, workers = shared
    lists = {split: copied(records) for split, records in splits.items()}
    pipeline = prepared_pipeline(lists["train"], recipe, Lexicon())
    for split in ("dev", "test"):
        pipeline.prepare(lists[split], Lexicon())
    for trained in train_local_models(lists["train"], recipe, workers):
        trained.jackknife(lists["train"])
        trained.model.apply(lists["dev"] + lists["test"])
    for records in lists.values():
        for *_, predicate in predicates_in(add_nbest(records, recipe.decoding)):
            used = {node for labelling in predicate["nbest"] for node, _ in labelling["nodes"]}
            predicate["candidates"] = [c for c in predicate["candidates"] if c["node"] in used]
    return lists


def _described(records: list[Record]) -> Iterator[float]:
    predicates = [predicate for *_, predicate in predicates_in(records)]
    yield sum(len(predicate["nbest"]) for predicate in predicates)
    yield 2 * sum(len(preferences(predicate)) for predicate in predicates)
    yield score_records(records).overall.f1
    best = ((p["gold"], max(p["nbest"], key=partial(labelling_f1, p))) for p in predicates)
    yield sum((count_arguments(gold, each["arguments"]) for gold, each in best), Counts()).f1


def _f1(lists: Splits, step: tuple[str, str]) -> float | None:
    """None if there is nothing to learn from."""
    name, training = step
    records = [record for split in training.split(" + ") for record in lists[split]]
    if not any(preferences(predicate) for *_, predicate in predicates_in(records)):
        return None
    reranker = train_reranker(records, RERANKERS[name])
    return score_records(reranker.apply(copied(lists["test"]))).overall.f1
