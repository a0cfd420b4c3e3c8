"""Local models, which judge one candidate at a time: is it an argument, and in which role?"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import count
from typing import Any

import numpy as np

from srltk.formats.records import Predicate, Record
from srltk.kernels.examples import Examples
from srltk.learn.classifier import SvmClassifier
from srltk.learn.maxent import Maxent
from srltk.runtime.compiled import Floats
from srltk.srl.features.extraction import SEPARATOR
from srltk.srl.inputs import Inputs, feature_pairs
from srltk.srl.nbest import DIGITS, Choice, Scored, set_labellings
from srltk.srl.neighbours import NEEDED, neighbour_pairs
from srltk.srl.predicates import Candidate, predicates_in, require
from srltk.srl.vectors import vectors_of_texts

LEAST_BOUNDARY = 0.002  # a candidate less likely than this to be an argument gets no roles
LEAST_ROLE = 0.001
MOST_ROLES = 5
Group = tuple[Predicate, list[Candidate]]


def examples_of(
    base: Examples,
    inputs: Inputs,
    groups: Sequence[Group],
    extra: Iterable[list[str]] | None = None,
) -> Examples:
    """`base` plus the candidates, whose vectors may each have some `extra` features."""
    trees = vectors = None
    if inputs.structure:
        trees = [candidate["ast"] for _, candidates in groups for candidate in candidates]
    if inputs.features:
        listings = {predicate["prepared"]["features"] for predicate, _ in groups}
        if len(listings) == 1:  # as always, unless files that were prepared apart are mixed
            texts = (candidate["features"] for _, listed in groups for candidate in listed)
            skipped = [name not in inputs.features for name in listings.pop().split()]
        else:
            rows = (pairs for group in groups for pairs in feature_pairs(*group, inputs.features))
            texts, skipped = (SEPARATOR.join(pairs) for pairs in rows), []
        if extra is not None:
            texts = (SEPARATOR.join([text, *more]) for text, more in zip(texts, extra, strict=True))
        vectors = vectors_of_texts(texts, skipped)
    return base.plus(trees, vectors)


@dataclass(frozen=True)
class LocalModel:
    task: str  # "boundary" or "role"
    inputs: Inputs
    classifier: SvmClassifier | Maxent
    roles: list[str] = field(default_factory=list)
    neighbours: list[str] = field(default_factory=list)  # which of n1 and n2 it uses

    def apply(self, records: list[Record]) -> list[Record]:
        """Add "boundary" or "roles" to candidates, or name the arguments already chosen."""
        for record, _, predicate in predicates_in(records):
            self.inputs.check(record, predicate)
        groups = [(predicate, predicate["candidates"]) for *_, predicate in predicates_in(records)]
        if self.task == "boundary":
            self._add_boundaries(groups)
        elif self.neighbours:
            self._label_left_to_right(records)
        else:
            self._add_roles(groups)
        return records

    def _probabilities(self, groups: Sequence[Group], extra: Any = None) -> Floats:
        inputs = examples_of(Examples(), self.inputs, groups, extra)
        probabilities = self.classifier.probabilities(inputs)
        return probabilities[:, : len(self.roles) or None].round(DIGITS)

    def _add_boundaries(self, groups: list[Group]) -> None:
        candidates = [candidate for _, listed in groups for candidate in listed]
        if candidates:
            for candidate, p in zip(
                candidates, self._probabilities(groups)[:, 1].tolist(), strict=True
            ):
                candidate["boundary"] = p

    def _add_roles(self, groups: list[Group]) -> None:
        groups = [
            (predicate, [c for c in candidates if c.get("boundary", 1) >= LEAST_BOUNDARY])
            for predicate, candidates in groups
        ]
        candidates = [candidate for _, listed in groups for candidate in listed]
        for predicate, _ in groups:
            predicate["prepared"]["roles"] = True
        if not candidates:
            return
        probabilities = self._probabilities(groups)
        best = np.argsort(-probabilities, axis=1, kind="stable")[:, :MOST_ROLES]
        values = np.take_along_axis(probabilities, best, axis=1).tolist()
        for candidate, roles, ps in zip(candidates, best.tolist(), values, strict=True):
            candidate["roles"] = {
                self.roles[role]: p for role, p in zip(roles, ps, strict=True) if p >= LEAST_ROLE
            }

    def _label_left_to_right(self, records: list[Record]) -> None:
        """Jiang and Ng, section 4.2.4. All the first arguments are done together, and so on."""
        work = []
        for record, _, predicate in predicates_in(records):
            by_node = {candidate["node"]: candidate for candidate in predicate["candidates"]}
            for labelling in require(record, predicate, "nbest", "nbest-viterbi -n 1"):
                chosen = [by_node[node] for node, _ in labelling["nodes"]]
                described = list(feature_pairs(predicate, chosen, NEEDED))
                work.append((predicate, chosen, described, list[Choice]()))
        for at in count():
            if not (live := [item for item in work if at < len(item[1])]):
                break
            extra = [
                neighbour_pairs(self.neighbours, described, [choice.role for choice in done])
                for *_, described, done in live
            ]
            rows = self._probabilities([(p, [chosen[at]]) for p, chosen, *_ in live], extra)
            for (_, chosen, _, done), row in zip(live, rows, strict=True):
                p = round(float(row.max()) * chosen[at].get("boundary", 1), DIGITS)
                done.append(Choice(chosen[at]["node"], self.roles[row.argmax()], p))
        labelled = (done for *_, done in work)
        for record, tree, predicate in predicates_in(records):
            listed: list[Scored] = [
                (old["log_probability"], next(labelled)) for old in predicate["nbest"]
            ]
            set_labellings(record, tree, predicate, listed)

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"inputs": asdict(self.inputs), "classifier": self.classifier.stored()}

    @staticmethod
    def restored(data: dict[str, Any]) -> "LocalModel":
        kind: Any = {"svm": SvmClassifier, "maxent": Maxent}[data["classifier"]["learner"]]
        classifier = kind.restored(data["classifier"])
        inputs = Inputs(**data["inputs"])
        return LocalModel(data["task"], inputs, classifier, data["roles"], data["neighbours"])
