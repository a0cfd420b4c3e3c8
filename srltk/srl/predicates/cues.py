"""Small maximum-entropy models over named cues, light enough to apply in plain Python."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

from srltk.runtime.arrays import starts_of
from srltk.syntax.tree import Tree, straightened

Weights = dict[str, list[float]]  # what a cue adds to each class's score; "" is always present
_LEAST_WEIGHT = 0.15  # most cues weigh less, and dropping them changes next to nothing
_MOST_SISTERS = 4


def learn_weights(rows: Iterable[list[str]], labels: Sequence[int], cost: float) -> Weights:
    """`labels` are class numbers from 0. With two classes only the second has weights."""
    from srltk.kernels.sparse import Sparse
    from srltk.learn.maxent import train_maxent

    numbers: dict[str, int] = defaultdict(count().__next__)
    columns: list[int] = []
    lengths = []
    for cues in rows:
        columns += map(numbers.__getitem__, cues)
        lengths.append(len(cues))
    vectors = Sparse(starts_of(np.array(lengths)), np.array(columns), np.ones(len(columns)))
    model = train_maxent(vectors, np.array(labels), max(labels) + 1, cost)
    heavy = np.abs(model.weights).max(axis=1) >= _LEAST_WEIGHT
    names = list(numbers)
    kept = ["", *(names[index] for index in model.indices[heavy].tolist())]
    weights = np.vstack([model.intercepts, model.weights[heavy]]).astype(float).round(2) + 0.0
    return dict(zip(kept, weights.tolist(), strict=True))


def best_class(weights: Weights, cues: list[str]) -> int:
    scores = list(map(sum, zip(weights[""], *filter(None, map(weights.get, cues)), strict=True)))
    return int(scores[0] > 0) if len(scores) == 1 else scores.index(max(scores))


def next_sisters(tree: Tree, node: int) -> list[int]:
    """The first few sisters to the right of a node."""
    sisters = tree.children[tree.parents[node]] if node else []
    place = bisect_right(sisters, node)
    return sisters[place : place + _MOST_SISTERS]


def word_at(tree: Tree, token: int) -> str:
    return straightened(tree.words[token].lower()) if 0 <= token < len(tree.words) else ""


def tag_at(tree: Tree, token: int) -> str:
    return tree.tags[token] if 0 <= token < len(tree.words) else ""


def labels_above(tree: Tree, node: int) -> tuple[str, str]:
    """Those of the parent and the grandparent, blank where there is none."""
    parent = tree.parents[node]
    grandparent = tree.labels[tree.parents[parent]] if parent > 0 else ""
    return tree.labels[parent] if parent >= 0 else "", grandparent
