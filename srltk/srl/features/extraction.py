"""Giving candidates their features, as far as the lexicon allows."""

from collections.abc import Sequence

from srltk.runtime.messages import note
from srltk.srl.batch import Candidates
from srltk.srl.features.context import Pairs
from srltk.srl.features.registry import SCOPES
from srltk.srl.features.sets import NEIGHBOUR_FEATURES, feature
from srltk.srl.lexicon import Lexicon
from srltk.syntax.column import Column

_DEFREL_SOURCE = "training data in which some nouns are their own argument (--harvest)"


def missing_features(names: Sequence[str], lexicon: Lexicon) -> list[str]:
    """Those that need a table which the lexicon lacks."""
    static = [name for name in names if name not in NEIGHBOUR_FEATURES]
    return [name for name in static if not feature(name).needs <= lexicon.digests.keys()]


def note_missing_features(names: Sequence[str], lexicon: Lexicon) -> None:
    if missing := missing_features(names, lexicon):
        tables = {table for name in missing for table in feature(name).needs} - {*lexicon.digests}
        sources = sorted({_DEFREL_SOURCE if name == "defrel" else "--lexicon" for name in tables})
        note(f"going without the features {' '.join(missing)}, which need {' and '.join(sources)}")


def usable_features(names: Sequence[str], lexicon: Lexicon) -> list[str]:
    """Those that can be extracted now, in the order in which records list them."""
    left_out = {*missing_features(names, lexicon), *NEIGHBOUR_FEATURES}
    kept = [name for name in names if name not in left_out]
    return sorted(kept, key=lambda name: SCOPES.index(feature(name).scope))


def digests_behind(names: Sequence[str], digests: dict[str, str]) -> dict[str, str]:
    """Those of the tables that these features need."""
    tables = sorted({table for name in names for table in feature(name).needs})
    return {table: digests[table] for table in tables}


def features_of(
    candidates: Candidates, names: Sequence[str], lexicon: Lexicon
) -> dict[str, Column[str]]:
    pairs = Pairs(candidates, lexicon) if names else None
    return {name: feature(name).of(pairs) for name in names if pairs}
