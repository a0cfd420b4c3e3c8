"""From files of example lines to a task: which one it is, and its labels as numbers."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from srltk.formats.files import FilePath
from srltk.formats.tk_examples import Block
from srltk.formats.tk_loose import LooseLines
from srltk.learn.dataset import Dataset
from srltk.runtime.errors import InputError

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)


class Task(NamedTuple):
    kind: str  # "classification", "regression" or "ranking"
    data: Dataset  # in classification, a label is the number of a class
    classes: Sequence[str] = ()


class Labels:
    """The labels of the lines read so far, as text."""

    def __init__(self) -> None:
        self.texts: list[str] = []
        self.places: dict[str, str] = {}  # where each first occurs

    def read(self, reader: LooseLines, files: Sequence[FilePath]) -> Iterator[Block]:
        for block, texts in reader.blocks(files, patient=True):
            self.texts += texts
            for at, text in enumerate(texts):
                if text not in self.places:
                    self.places[text] = block.where(at)
            yield block

    @property
    def words(self) -> list[str]:
        """Those that are there, and are not numbers."""
        return [text for text in self.places if text and number(text) is None]


def number(label: str) -> float | None:
    return float(label) if _NUMBER.fullmatch(label) and math.isfinite(float(label)) else None


def class_name(label: str) -> str:
    """``+1``, ``1`` and ``1.0`` are one class."""
    value = number(label)
    return str(int(value)) if value is not None and value.is_integer() else label


def read_task(reader: LooseLines, files: Sequence[FilePath], kind: str | None = None) -> Task:
    """By default ``qid:`` means ranking, and a label with a fraction means regression."""
    labels = Labels()
    data = Dataset.of_blocks(labels.read(reader, files))
    if not labels.texts:
        raise InputError("nothing to learn from: there are no examples")
    if "" in labels.places:
        raise InputError(f"{labels.places['']}: the line has no label to learn")
    kind = kind or _natural_kind(labels, data)
    if kind == "classification":
        names = {text: class_name(text) for text in labels.places}
        classes, places = np.unique([names[text] for text in labels.texts], return_inverse=True)
        return Task(kind, data._replace(labels=places.astype(float)), classes.tolist())
    for word in labels.words[:1]:
        raise InputError(
            f"{labels.places[word]}: {kind} needs numbers, and the label is {word!r}; "
            "for classes give --task classification"
        )
    return Task(kind, data._replace(labels=np.array(labels.texts, float)))


def _natural_kind(labels: Labels, data: Dataset) -> str:
    if data.queries.any() and not labels.words:
        return "ranking"
    has_fractions = any((number(text) or 0) % 1 for text in labels.places)
    return "regression" if has_fractions else "classification"
