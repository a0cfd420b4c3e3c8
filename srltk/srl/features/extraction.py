"""Giving candidates their features, as one string of tab-separated ``name=value`` pairs.

A string moves through JSON and into a hash many times faster than an object of forty members.
"""

from collections.abc import Callable, Iterator, Sequence
from zlib import crc32

from srltk.formats.records import Record
from srltk.runtime.messages import note
from srltk.srl.features.context import Pair, Sentence, Target
from srltk.srl.features.sets import NEIGHBOUR_FEATURES, feature
from srltk.srl.lexicon import Lexicon
from srltk.srl.predicates import candidates_of, predicates_in

SEPARATOR = "\t"
FIRST_HASHED_INDEX = 16  # those below are kept for real-valued features
HASHED_INDICES = 2**31 - 1 - FIRST_HASHED_INDEX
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


class Extractor:
    """Computes each feature once per sentence, predicate or pair, as its scope allows."""

    def __init__(self, names: Sequence[str], lexicon: Lexicon) -> None:
        left_out = {*missing_features(names, lexicon), *NEIGHBOUR_FEATURES}
        features = {name: feature(name) for name in names if name not in left_out}
        self.names: list[str] = []
        self.scopes: list[tuple[str, list[Callable[..., object]]]] = []
        for scope in ("predicate", "node", "pair"):
            in_scope = [name for name in features if features[name].scope == scope]
            template = "".join(f"{name}=%s{SEPARATOR}" for name in in_scope)
            self.scopes.append((template, [features[name].function for name in in_scope]))
            self.names += in_scope
        needed = {table for name in features for table in features[name].needs}
        self.digests = {table: lexicon.digests[table] for table in sorted(needed)}

    def describe(self, target: Target, nodes: list[int], known: dict[int, str]) -> Iterator[str]:
        """`known` remembers the node features of the target's sentence."""
        (predicate_form, of_predicate), (node_form, of_node), (pair_form, of_pair) = self.scopes
        sentence = target.sentence
        shared = predicate_form % tuple([function(target) for function in of_predicate])
        for node in nodes:
            if node not in known:
                known[node] = node_form % tuple([function(sentence, node) for function in of_node])
            pair = Pair(target, node)
            relation = pair_form % tuple([function(pair) for function in of_pair])
            yield f"{shared}{known[node]}{relation}"[:-1]


def add_features(records: list[Record], names: Sequence[str], lexicon: Lexicon) -> list[Record]:
    extractor = Extractor(names, lexicon)
    later = [name for name in names if name in NEIGHBOUR_FEATURES]
    prepared = {"features": " ".join(extractor.names), "later": later, "lexicon": extractor.digests}
    sentence = None
    for record, tree, predicate in predicates_in(records):
        if sentence is None or sentence.tree is not tree:
            sentence, known = Sentence(tree), dict[int, str]()
        candidates = candidates_of(record, predicate)
        nodes = [candidate["node"] for candidate in candidates]
        texts = extractor.describe(Target(sentence, predicate, lexicon), nodes, known)
        for candidate, text in zip(candidates, texts, strict=True):
            candidate["features"] = text
        predicate["prepared"] |= prepared
    return records


def index_of(pair: str) -> int:
    """A feature's number is a hash of it, so it is the same in every run and every shard."""
    return crc32(pair.encode()) % HASHED_INDICES + FIRST_HASHED_INDEX
