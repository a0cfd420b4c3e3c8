"""A model of example lines, ours or SVM-light-TK's: storing it, and reading lines as it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from srltk.formats.archive import is_archive, read_archive, write_archive
from srltk.formats.files import FilePath, open_output
from srltk.formats.tk_examples import Block
from srltk.formats.tk_loose import LooseLines
from srltk.kernels.examples import Examples
from srltk.learn.classifier import best_classes
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Floats, Ints
from srltk.runtime.errors import InputError
from srltk.runtime.messages import note
from srltk.runtime.sharding import Shard
from srltk.svmlight.lines import LineChecks, in_dialect
from srltk.svmlight.model import ModelFile, read_model
from srltk.svmlight.summary import number_lines
from srltk.tasks.reading import class_name

if TYPE_CHECKING:
    from srltk.learn.explanation import Explainer

SIGNS = ["-1", "1"]


@dataclass(frozen=True)
class LineModel:
    svm: Svm
    classes: Sequence[str]  # none in regression and ranking
    representations: Sequence[str] = ()  # of the KeLP lines that it learned from
    feature_names: dict[int, str] = field(default_factory=dict)
    original: ModelFile | None = None  # if it is from a file of SVM-light-TK's

    @staticmethod
    def load(path: FilePath, dialect: str | None = None) -> "LineModel":
        if not is_archive(path):
            model = read_model(path, dialect)
            return LineModel(model.svm, SIGNS, original=model)
        with read_archive(path) as data:
            if "svm" not in data:
                raise InputError("this model is for records, not for example lines")
            names = dict(data.get("feature_names", []))
            svm = Svm.restored(data["svm"])
            if len(svm.biases) != (len(data["classes"]) if len(data["classes"]) > 2 else 1):
                raise InputError("the model is damaged: its classes do not fit its functions")
            return LineModel(svm, data["classes"], data.get("representations", []), names)

    def with_word_vectors(self, source: str) -> "LineModel":
        """The same model, given the present place of the vectors that it was trained with."""
        return replace(self, svm=replace(self.svm, settings=self.svm.settings.pinned(source)))

    def save(self, path: FilePath) -> None:
        data = {
            "classes": self.classes,
            "svm": self.svm.stored(),
            "representations": self.representations,
            "feature_names": list(self.feature_names.items()),
        }
        write_archive(path, data)

    @property
    def dialect(self) -> str | None:
        return self.original.dialect if self.original else None

    def check_dialect(self) -> None:
        if self.original:
            self.original.check_dialect()

    def scores(self, inputs: Examples) -> Floats:
        """(inputs, functions)"""
        return self.original.scores(inputs)[:, None] if self.original else self.svm.scores(inputs)

    def has_spare_trees(self, counts: Ints) -> bool:
        """Whether all these examples have trees that the kernel would pass over."""
        trees, most = self.svm.settings.trees, np.diff(self.svm.support.tree_starts).max(initial=0)
        return bool(trees and trees.pairing == "sequence" and counts.min() > most > 0)

    def reader(self, representations: Sequence[str] = ()) -> LooseLines:
        return LooseLines(
            representations, self.representations, lambda text: in_dialect(self.dialect, text)
        )

    def answer(
        self, reader: LooseLines, files: Sequence[FilePath], output: FilePath, shard: Shard | None
    ) -> None:
        """Write each line's score or, if the classes have names, its best class."""
        gives_scores = list(self.classes) in ([], SIGNS)
        right = known = labelled = 0
        with open_output(output) as stream:
            for block, labels in self._checked(reader, reader.blocks(files, shard)):
                scores = self.scores(Examples().plus_block(block))
                if gives_scores:
                    stream.write(number_lines(scores[:, 0]))
                else:
                    answers = [self.classes[best] for best in best_classes(scores).tolist()]
                    stream.write("".join(f"{answer}\n" for answer in answers).encode())
                    gold = list(map(class_name, labels))
                    right += sum(map(str.__eq__, gold, answers))
                    known += sum(name in self.classes and name != "0" for name in gold)
                    labelled += sum(map(bool, gold))
                stream.flush()  # a wrapper may be waiting for this answer
        if known:  # labels that are all 0, or all strange, only hold a place
            note(f"accuracy: {right / labelled:.2%} ({right:,} of {labelled:,} labelled lines)")

    def explainer(self, typed: str | None) -> "Explainer":
        """Of the model, or of its decision on an example from the command line."""
        from srltk.learn.explanation import Explainer

        self.check_dialect()
        if typed is None:
            return Explainer(self.svm, None, self.feature_names)
        reader = self.reader()
        [(block, _)] = self._checked(reader, iter([(reader.typed(typed, "the input"), [])]))
        return Explainer(self.svm, self.svm.support.plus_block(block), self.feature_names)

    def _checked(
        self, reader: LooseLines, blocks: Iterator[tuple[Block, list[str]]]
    ) -> Iterator[tuple[Block, list[str]]]:
        """Refuse lines that are not of the kind that the model learned from."""
        checks = LineChecks(self.svm.settings, self.dialect)
        of_support = np.diff(self.svm.support.tree_starts)
        needs_tree = not self.original and self.svm.settings.trees and of_support.all()
        for block, labels in blocks:
            checks.passed(block)
            counts, names = np.diff(block.lines.tree_starts), reader.kelp.representations
            for at in np.flatnonzero(counts == 0)[:1] if needs_tree else ():
                raise InputError(f"{block.where(at)}: the model compares trees, and there is none")
            if names and self.has_spare_trees(counts):
                raise InputError(
                    f"{block.where(0)}: there are more trees than the model "
                    f"learned from; choose among {', '.join(names)} with --representation"
                )
            yield block, labels
        checks.report()
