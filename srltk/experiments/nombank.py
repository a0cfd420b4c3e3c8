"""Jiang and Ng (2006), Tables 5 and 6 and section 5.3, with the feature sets that they selected."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from srltk.experiments.phases import classification, identification, overall
from srltk.experiments.tables import Splits, beside, paragraph, predicates_of, table
from srltk.formats.files import FilePath
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.workers import LOCAL, Workers
from srltk.scoring.counts import Counts
from srltk.scoring.significance import chi_square
from srltk.srl.features.extraction import missing_features, note_missing_features
from srltk.srl.features.sets import feature_names
from srltk.srl.lexicon import Lexicon
from srltk.srl.recipes import RECIPES
from srltk.srl.training import train_pipeline

PHASES = ("identification", "classification", "combined")
_ADDITIONAL = RECIPES["jiang-ng"]
SYSTEMS = {
    "baseline": replace(
        _ADDITIONAL,
        features="baseline-identification baseline-classification",
        boundary=replace(_ADDITIONAL.boundary, features="baseline-identification"),
        role=replace(_ADDITIONAL.role, features="baseline-classification"),
    ),
    "additional": _ADDITIONAL,
}
PUBLISHED = {
    ("dev", "gold", "baseline"): (80.32, 84.86, 69.70),
    ("dev", "gold", "additional"): (80.55, 87.31, 70.12),
    ("dev", "automatic", "baseline"): (None, None, None),
    ("dev", "automatic", "additional"): (None, None, 66.77),
    ("test", "gold", "baseline"): (82.33, 85.85, 72.20),
    ("test", "gold", "additional"): (82.50, 87.80, 72.73),
    ("test", "automatic", "baseline"): (None, None, None),
    ("test", "automatic", "additional"): (None, None, 69.14),
}
_TITLES = {
    "dev": "Table 5. F1 on the development set (section 24).",
    "test": "Table 6. F1 on the test set (section 23).",
}


def run(
    corpora: dict[str, Splits], lexicon: Lexicon, folder: FilePath, workers: Workers = LOCAL
) -> Iterator[str]:
    """The report's blocks. `corpora` has "gold" parses, and perhaps "automatic" ones."""
    note_missing_features(feature_names(_ADDITIONAL.features or ""), lexicon)
    steps = list(product(corpora, SYSTEMS))
    checkpoints = Checkpoints(folder, corpora, lexicon.digests)
    results = checkpoints.map(_evaluate, (corpora, lexicon), steps, workers)
    counts = {
        (split, *step): [Counts(**phase) for phase in phases]
        for step, result in zip(steps, results, strict=True)
        for split, phases in result.items()
    }
    size = len(predicates_of(corpora["gold"]["train"]))
    yield paragraph(f"""
        Jiang and Ng (2006), trained here on {size:,} predicates. The published figures are in
        brackets. They are for NomBank 0.8, trained on sections 02-21: over ten times the training
        data of NLTK's WSJ sample. A noun that is its own argument counts. Identification and
        classification count nodes, Support among them; classification is on the gold nodes.
        Combined is the overall F1 of eval-conll. There the baseline chooses nodes and roles
        together, while the neighbour features make the other system choose its nodes first.""")
    for split, title in _TITLES.items():
        rows = [
            [*step, *map(beside, [c.f1 for c in counts[split, *step]], PUBLISHED[split, *step])]
            for step in steps
        ]
        yield table(title, ["parses", "features", *PHASES], rows)
    yield table(
        """Chi-square test of additional against baseline features, on the test set. The paper
        finds only the gain in classification significant at 0.05.""",
        ["parses", *PHASES],
        [[p, *map(_tested, *(counts["test", p, name] for name in SYSTEMS))] for p in corpora],
    )


def _tested(baseline: Counts, additional: Counts) -> str:
    statistic, p = chi_square(additional, baseline)
    return f"{additional.f1 - baseline.f1:+.2f}, χ² {statistic:.2f}, p {p:.3f}"


def _evaluate(
    shared: tuple[dict[str, Splits], Lexicon], step: tuple[str, str]
) -> dict[str, list[Counts]]:
    (corpora, lexicon), (parses, system) = shared, step
    names = feature_names(SYSTEMS[system].features or "")
    missing = missing_features(names, lexicon)  # `run` has said so, where the user can see it
    recipe = replace(SYSTEMS[system], features=" ".join(n for n in names if n not in missing))
    pipeline = train_pipeline(predicates_of(corpora[parses]["train"]), recipe, lexicon)
    results = {}
    for split in _TITLES:
        labellings = pipeline.label(predicates_of(corpora[parses][split]), lexicon)
        classified = classification(pipeline.local_models[1], labellings.candidates)
        results[split] = [identification(labellings.candidates), classified, overall(labellings)]
    return results
