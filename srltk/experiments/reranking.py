"""Re-ranking propositions (Moschitti, Pighin and Basili 2006: Tables 3 and 4).

The paper trains its re-rankers on sections that the boundary model has not seen. Here the training
set's n-best lists are jackknifed instead, and stand in for its section 12.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import product

import numpy as np

from srltk.experiments.phases import overall
from srltk.experiments.tables import Splits, beside, predicates_of, table
from srltk.formats.records import Record
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.workers import Workers
from srltk.srl.batch import Labellings, Preparation
from srltk.srl.lexicon import Lexicon
from srltk.srl.local.training import Trained
from srltk.srl.recipes import RECIPES, Recipe, Reranking
from srltk.srl.records import reading, writing
from srltk.srl.rerank.preferences import preferences, qualities
from srltk.srl.rerank.reranker import reranker_inputs, train_reranker
from srltk.srl.rerank.structures import PROPOSITION_STRUCTURES
from srltk.srl.training import train_local_models, untrained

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
    """The records with their lists, and with just the candidates that those use."""
    splits, workers = deepcopy(shared[0]), shared[1]
    pipeline, lexicon, trained = untrained(recipe), Lexicon(), list[Trained]()
    for split, records in splits.items():
        candidates = pipeline.prepare(predicates_of(records), lexicon)
        trained = trained or train_local_models(candidates, recipe, lexicon, workers)
        for each in trained:
            candidates = (each.jackknife if split == "train" else each.model.apply)(candidates)
        labellings = pipeline.search(candidates, lexicon)
        used = candidates.take(np.unique(labellings.choices.candidate))
        writing.write_candidates(used, recipe.pruning)
        writing.write_features(used, pipeline.preparation(lexicon), [])
        writing.write_nbest(labellings, lexicon)
    return splits


def _lists(records: list[Record], inputs: Preparation) -> Labellings:
    return reading.read_labellings(predicates_of(records), inputs)


def _described(records: list[Record]) -> Iterator[float]:
    labellings = _lists(records, Preparation())
    yield len(labellings)
    yield 2 * len(preferences(labellings, qualities(labellings))[0])
    yield overall(labellings).f1
    yield overall(replace(labellings, score=qualities(labellings))).f1


def _f1(lists: Splits, step: tuple[str, str]) -> float | None:
    """None if there is nothing to learn from."""
    name, training = step
    records = [record for split in training.split(" + ") for record in lists[split]]
    inputs = reranker_inputs(RERANKERS[name], untrained(RECIPE).preparation(Lexicon()))
    reranker = train_reranker(_lists(records, inputs), RERANKERS[name], inputs)
    return overall(reranker.apply(_lists(lists["test"], inputs))).f1 if reranker else None
