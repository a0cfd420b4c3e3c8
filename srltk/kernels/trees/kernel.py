"""The tree kernels. An item is a node of the forest, standing for the tree below it."""

import math
from functools import cached_property, partial

import numpy as np

from srltk.kernels.base import Kernel, NoExplicitForm, Rows, Scorer
from srltk.kernels.design import Design
from srltk.kernels.forests.forest import Forest
from srltk.kernels.fragments.features import FragmentFeatures
from srltk.kernels.fragments.mining import BOTH, SOURCE, TARGET, mine, no_fragments, own_deltas
from srltk.kernels.settings import TreeSettings
from srltk.kernels.trees.matching import (
    PRODUCTIONS,
    STRINGS,
    SUBSEQUENCES,
    Logs,
    Rule,
    match_pairs,
    match_rows,
)
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.errors import InputError
from srltk.runtime.threads import in_threads, slices

LONGEST_STRING_MATCH = 5
_LARGEST = 1e280  # leaves room to add up, and to multiply by coefficients
_ENTRIES_PER_TREE = 60
_FEW_TARGETS = 4  # their rows are quicker than mining
_ENOUGH_FOR_A_TILE = 100
_WIDEST_FOR_TILES = 256  # there a node costs the square of its width


def rule_for(forest: Forest, settings: TreeSettings) -> Rule:
    """Every tree kernel is a choice of these few parameters."""
    rule = Rule(
        family=PRODUCTIONS,
        keys=forest.nodes.labels,
        counted=np.ones(len(forest), bool),
        decay=float(settings.decay),
        mu=float(settings.mu),
        sigma=1.0,
        mismatch=1.0,
        longest=settings.longest,
        single_nodes=True,
        single=float(settings.mu * settings.decay**2),
        leaf=float(settings.mu * settings.decay**2 * settings.terminal),
        words=np.full(len(forest), -1, np.int32),
        vectors=np.empty((0, 0)),
    )
    match settings.kind:
        case "ptk" | "uptk":
            return rule._replace(family=SUBSEQUENCES, single_nodes=settings.kind == "ptk")
        case "sptk":
            from srltk.kernels.trees.words import smoothed

            return smoothed(rule._replace(family=SUBSEQUENCES), forest, settings)
        case "string":
            return rule._replace(
                family=STRINGS, longest=LONGEST_STRING_MATCH, mu=1.0, single=0.0, leaf=1.0
            )
        case "sst-bow":
            return rule._replace(keys=forest.productions)
    rule = rule._replace(keys=np.where(forest.is_leaf, np.int32(-1), forest.productions))
    match settings.kind:
        case "sst":
            return rule
        case "st":
            return rule._replace(sigma=0.0, mismatch=0.0)
        case "sst-1.2":
            return rule._replace(sigma=float(settings.sigma))
        case "shallow-semantic":
            rule.keys[_null_preterminals(forest)] = -1
            return rule._replace(counted=~forest.named(b"BOX"))
    raise InputError(f"there is no tree kernel named {settings.kind!r}")


def _null_preterminals(forest: Forest) -> Ints:
    inner = np.flatnonzero(~forest.is_leaf)
    children, firsts = forest.nodes.children, forest.nodes.child_starts[inner]
    if not len(inner):
        return inner
    over_leaves = np.logical_and.reduceat(forest.is_leaf[children], firsts)
    return inner[over_leaves & forest.named(b"null")[children[firsts]]]


class TreeKernel(Kernel):
    """Normalising is left to the caller, unless the values overflow without it."""

    def __init__(self, forest: Forest, settings: TreeSettings, roots: Ints) -> None:
        self.forest, self.size = forest, len(forest)
        self.rule = rule_for(forest, settings)
        self.logs: Logs = None
        roots = np.flatnonzero(np.bincount(roots, minlength=len(forest)))
        self.own_values = np.zeros(len(forest))  # K(t, t), or its logarithm
        known = forest.base_memo.setdefault(settings, np.zeros(forest.base_size))
        self.own_values[: len(known)] = known
        new = roots[self.own_values[roots] == 0]
        self.own_values[new] = self._match(new, new)
        known[:] = self.own_values[: len(known)]
        if not (np.abs(self.own_values) < _LARGEST).all():
            if not settings.normalise or min(self.rule.decay, self.rule.sigma, self.rule.mu) < 0:
                raise InputError("a tree's kernel value overflows; normalise, or lower the decay")
            self.logs = True
            self.own_values[roots] = self._match(roots, roots)
        elif self._is_sum_over_fragments():
            self.width = _ENTRIES_PER_TREE

    def _is_sum_over_fragments(self) -> bool:
        rule, forest = self.rule, self.forest
        if rule.family != PRODUCTIONS or rule.sigma != rule.mismatch or rule.decay < 0:
            return False
        if rule.sigma == 1:
            return True
        # ST matches whole subtrees only, unless a leaf can face an inner node of the same name.
        starts, children = forest.nodes.child_starts, forest.nodes.children
        shifts = np.repeat(starts[forest.productions] - starts[:-1], np.diff(starts))
        is_leaf = forest.is_leaf[children]
        return bool((is_leaf == is_leaf[np.arange(len(children)) + shifts]).all())

    def _match(self, left: Ints, right: Ints) -> Floats:
        parts = in_threads(
            lambda part: match_pairs(self.forest, self.rule, left[part], right[part], self.logs),
            slices(len(left), max(10_000, len(left) // 4)),
        )
        return np.concatenate([np.empty(0), *parts])

    def _finish(self, values: Floats, left: Ints, right: Ints) -> Floats:
        if self.logs is None:
            return values
        own = np.nan_to_num(self.own_values[left] + self.own_values[right], neginf=0)
        return np.exp(values - own / 2)

    def pairs(self, left: Ints, right: Ints) -> Floats:
        values, differ = self.own_values[left], left != right
        values[differ] = self._match(left[differ], right[differ])
        return self._finish(values, left, right)

    @cached_property
    def _suits_tiles(self) -> bool:
        widest = np.diff(self.forest.nodes.child_starts).max(initial=0)
        return self.rule.family != PRODUCTIONS and not self.logs and widest <= _WIDEST_FOR_TILES

    def against(self, columns: Ints) -> Rows:
        if not self._suits_tiles:
            return self._plain_rows(columns)
        from srltk.kernels.trees.tiles import Tiling

        return Tiling(self.forest, self.rule, columns, self._plain_rows).rows

    def _plain_rows(self, columns: Ints) -> Rows:
        below = np.flatnonzero(self.forest.below(columns)).astype(np.int32)
        return lambda items: self._finish(
            match_rows(self.forest, self.rule, items, columns, below, self.logs),
            items[:, None],
            columns,
        )

    @cached_property
    def _own_deltas(self) -> Floats:
        return own_deltas(self.forest, self.rule.keys, self.rule.decay, self.rule.sigma)

    def _features(self, sources: Ints, targets: Ints) -> FragmentFeatures:
        if math.isinf(self.width):
            raise NoExplicitForm
        forest, rule, deltas = self.forest, self.rule, self._own_deltas
        counted = rule.counted & (rule.keys >= 0)
        sides = (forest.below(sources) & counted) * np.uint8(SOURCE)
        sides |= (forest.below(targets) & counted) * np.uint8(TARGET)
        shared = (
            mine(forest, rule.keys, deltas, sides, rule.decay) if rule.sigma else no_fragments()
        )
        return FragmentFeatures(forest, shared, deltas, sides == BOTH)

    def design(self, items: Ints) -> Design:
        return self._features(items, items).design(items)

    def sketch(self) -> Kernel:
        if self.rule.family != SUBSEQUENCES or self.logs or len(self.rule.vectors):
            return super().sketch()
        return self._paths

    @cached_property
    def _paths(self) -> Kernel:
        from srltk.kernels.trees.paths import Paths

        return Paths(self, self.forest, self.rule)

    def scorer(self, sources: Ints, targets: Ints) -> Scorer:
        if len(targets) <= _FEW_TARGETS:
            rows = self._plain_rows(sources)(targets)
            return lambda coefficients: rows @ coefficients
        if self._suits_tiles and len(targets) >= _ENOUGH_FOR_A_TILE:
            from srltk.kernels.trees.tiles import Tiling

            return partial(Tiling(self.forest, self.rule, targets, self._plain_rows).sums, sources)
        try:
            features = self._features(sources, targets)
        except NoExplicitForm:
            return super().scorer(sources, targets)
        return lambda coefficients: features.scores(sources, coefficients, targets)
