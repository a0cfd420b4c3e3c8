"""What train-svm and classify do with SVM-light-TK lines, whose labels may be any words."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from operator import itemgetter

import click
import numpy as np

from srltk.cli.streaming import batches
from srltk.formats.archive import is_archive, read_archive, write_archive
from srltk.formats.files import display_name, open_input, open_output
from srltk.formats.tk_examples import Block, parse_block, read_blocks
from srltk.kernels.examples import Examples
from srltk.kernels.settings import KernelSettings, TreeSettings, VectorSettings
from srltk.learn.classifier import train_classifier
from srltk.learn.svm import Svm
from srltk.runtime.compiled import Floats, Ints
from srltk.runtime.errors import InputError
from srltk.runtime.sharding import Shard, take_shard
from srltk.runtime.workers import Workers
from srltk.scoring.counts import Counts, percent

_LINES_AT_ONCE = 20_000
_SIGNS = ["-1", "1"]
_LABEL = re.compile(rb"^[ \t]*([^\s#|({][^\s|]*)", re.MULTILINE)


class LabelledLines:
    """Reads example lines, numbering their labels as they come."""

    def __init__(self) -> None:
        self.numbers: dict[bytes, int] = {}

    def _number(self, label: re.Match[bytes]) -> bytes:
        return b"%d" % self.numbers.setdefault(label[1], len(self.numbers))

    def _numbered(self, text: bytes) -> bytes:
        return _LABEL.sub(self._number, text)

    def blocks(
        self, files: list[str], shard: Shard | None = None, patient: bool = False
    ) -> Iterator[Block]:
        if shard is None:
            for path in files:
                yield from read_blocks(path, self._numbered, patient)
            return
        for _, of_file in groupby(take_shard(_raw_lines(files), shard), itemgetter(3)):
            for batch in batches(of_file, _LINES_AT_ONCE):
                name, _, first_line, _ = batch[0]
                text = b"".join(line[1] for line in batch)
                block = parse_block(self._numbered(text), name, first_line)
                if len(block.lines.labels):
                    yield block

    def read(self, files: list[str]) -> tuple[Examples, list[str], Ints]:
        """The examples, the classes in order, and each example's class."""
        examples, numbers = Examples(), []
        for block in self.blocks(files, patient=True):
            examples = examples.plus_block(block)
            numbers.append(block.lines.labels.astype(np.int64))
        classes, places = np.unique(
            [_class_name(label) for label in self.numbers], return_inverse=True
        )
        if len(classes) < 2:
            raise InputError("nothing to learn from: the input needs examples of two classes")
        return examples, classes.tolist(), places[np.concatenate(numbers)]


def _raw_lines(files: list[str]) -> Iterator[tuple[str, bytes, int, int]]:
    """Each line's file, text and number, and the file's number."""
    for at, path in enumerate(files):
        with open_input(path) as stream:
            for number, line in enumerate(stream, 1):
                yield display_name(path), line.removeprefix(BOM_UTF8), number, at


def _class_name(label: bytes) -> str:
    """``+1``, ``1`` and ``1.0`` are one class."""
    name = label.decode(errors="backslashreplace")
    if re.fullmatch(r"\d+:\S+", name):
        raise InputError(f"a line starts with the feature {name}, and has no label")
    if not re.fullmatch(r"[-+]?[\d.]+(e[-+]?\d+)?", name):
        return name
    with suppress(ValueError):
        if float(name).is_integer():
            return str(int(float(name)))
    raise InputError(f"the label {name} is not a class; 'svm_learn -z r' does regression")


def natural_kernel(examples: Examples) -> KernelSettings:
    """SST on the trees plus the cubic kernel on the vectors, of whichever there are."""
    trees = TreeSettings() if len(examples.roots) else None
    return KernelSettings.of(trees, VectorSettings() if len(examples.vectors.columns) else None)


def train_on_lines(
    examples: Examples,
    classes: list[str],
    labels: Ints,
    kernel: KernelSettings,
    costs: tuple[float, float],
    folds: int | None,
    output: str | None,
    workers: Workers,
) -> None:
    if (kernel.trees and not len(examples.roots)) or (
        kernel.vectors and not examples.vectors.height
    ):
        raise InputError("the examples lack the trees or the vectors that the kernel compares")
    if folds and folds > len(labels):
        raise InputError(f"{len(labels)} examples cannot make {folds} folds")
    held_out = np.empty(len(labels), np.int64)  # dealt round, class by class, so folds are alike
    held_out[np.argsort(labels, kind="stable")] = np.arange(len(labels)) % (folds or 1)
    fitted = train_classifier(kernel, examples, labels, held_out, *costs, workers)
    if output:
        write_archive(output, {"classes": classes, "svm": fitted.classifier.svm.stored()})
    if folds:
        click.echo(_report(classes, labels, _best(fitted.held_out_scores), folds))


def _best(scores: Floats) -> Ints:
    return (scores[:, 0] > 0).astype(np.int64) if scores.shape[1] == 1 else scores.argmax(axis=1)


def _report(classes: list[str], labels: Ints, answers: Ints, folds: int) -> str:
    is_right = labels == answers
    accuracy = percent(int(is_right.sum()), len(labels))
    rows = [f"{folds}-fold cross-validation accuracy: {accuracy:.2f}%"]
    rows.append(f"{'class':>12}  precision     recall         F1")
    for label, name in enumerate(classes):
        sides = (
            is_right & (labels == label),
            ~is_right & (answers == label),
            ~is_right & (labels == label),
        )
        counts = Counts(*(int(side.sum()) for side in sides))
        rows.append(f"{name:>12} {counts.precision:10.2f} {counts.recall:10.2f} {counts.f1:10.2f}")
    return "\n".join(rows)


def load_line_model(path: str, dialect: str | None) -> tuple[Svm, list[str]]:
    if not is_archive(path):
        from srltk.svmlight.model import read_model

        return read_model(path, dialect), _SIGNS
    with read_archive(path) as data:
        return Svm.restored(data["svm"]), data["classes"]


def classify_lines(
    path: str, dialect: str | None, files: list[str], output: str, shard: Shard | None
) -> None:
    svm, classes = load_line_model(path, dialect)

    def answers() -> Iterator[list[str]]:
        for block in LabelledLines().blocks(files, shard):
            scores = svm.scores(Examples().plus_block(block))
            if classes == _SIGNS:
                yield [f"{score:.8g}\n" for score in scores[:, 0].tolist()]
            else:
                yield [f"{classes[best]}\n" for best in _best(scores).tolist()]

    with open_output(output) as stream:
        for block in answers():
            stream.write("".join(block).encode())
            stream.flush()  # a wrapper may be waiting for this answer
