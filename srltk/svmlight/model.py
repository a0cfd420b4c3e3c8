"""SVM-light-TK model files: a header, then a line for each support vector.

1.5 and 1.5-rer write the same header and can mean different kernels by it. A model that does not
say which made it is used for as long as both readings give the same scores.
"""

import codecs
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from srltk.formats.files import FilePath, display_name, open_input, open_output
from srltk.formats.kelp import FIRST_NAMED
from srltk.formats.tk_examples import parse_block
from srltk.kernels.examples import Examples
from srltk.kernels.settings import KernelSettings
from srltk.learn.svm import Svm
from srltk.runtime.arrays import Flags, Floats, Ints
from srltk.runtime.errors import InputError, located
from srltk.svmlight.flags import RER_LONGEST_SEQUENCE, KernelFlags, flags_for
from srltk.svmlight.header import Header, parse_header
from srltk.svmlight.lines import example_lines, in_dialect

_RER_INDEX_WITHOUT_VECTORS = 10
_SAME_SCORE = 5e-6  # the original's own rounding to 32 bits moves scores this far
_TRIAL_EXAMPLES = 200


@dataclass(frozen=True)
class ModelFile:
    name: str
    dialect: str
    svm: Svm
    rival: Svm | None  # what 1.5-rer would mean, if that is different and possible

    def scores(self, inputs: Examples) -> Floats:
        scores = self.svm.scores(inputs)[:, 0]
        if self.rival and (
            self._support_may_differ or _may_differ(self.svm.settings, self.rival.settings, inputs)
        ):
            others = self.rival.scores(inputs)[:, 0]
            if not np.allclose(scores, others, rtol=_SAME_SCORE, atol=_SAME_SCORE):
                raise InputError(
                    f"{self.name}: versions 1.5 and 1.5-rer score this model differently, and it "
                    "does not say which made it; give --dialect or set SRLTK_DIALECT"
                )
        return scores

    def check_dialect(self) -> None:
        """Without inputs, an unsettled dialect is tried on the support vectors."""
        if self.rival:
            support = self.svm.support
            self.scores(
                support.take(np.arange(len(support))[:: len(support) // _TRIAL_EXAMPLES + 1])
            )

    @cached_property
    def _support_may_differ(self) -> bool:
        svm, rival = self.svm, self.rival
        return rival is not None and _may_differ(svm.settings, rival.settings, svm.support)


def read_model(path: FilePath, dialect: str | None = None) -> ModelFile:
    """The header says whether it is 1.2; `dialect` chooses between the other two."""
    name = display_name(path)
    with open_input(path) as stream:
        text = stream.read().removeprefix(codecs.BOM_UTF8)
    header, end = parse_header(text, name)
    block = parse_block(in_dialect(header.version, text[end:]), name, len(text[:end].splitlines()))
    support = Examples().plus_block(block)
    _check_whole(header, support, text, name)
    dialect = _dialect_of(header, support, dialect)
    with located(name):
        settings = header.flags.settings(dialect or "1.5")
    rer = settings if dialect else header.flags.settings("1.5-rer")
    svm = Svm(settings, support, block.lines.labels[:, None], np.array([-header.threshold]))
    return ModelFile(
        name, dialect or "1.5", svm, None if rer == settings else replace(svm, settings=rer)
    )


def _check_whole(header: Header, support: Examples, text: bytes, name: str) -> None:
    if len(support) != header.support_plus_one - 1:
        raise InputError(
            f"{name}: the model is cut off or damaged: its header promises "
            f"{header.support_plus_one - 1:,} support vectors, and it has {len(support):,}"
        )
    last_marker = b"|EV|" if support.vectors.height else b"|ET|"
    if len(support) and not text[-100:].rstrip(b" \t").endswith((b"\n", b"\r", last_marker)):
        raise InputError(f"{name}: the model is cut off in its last line")


def _dialect_of(header: Header, support: Examples, asked: str | None) -> str | None:
    if header.version == "1.2":
        return "1.2"
    if asked in ("1.5", "1.5-rer"):
        return asked
    if header.noted_dialect or header.flags.W == "N":
        return header.noted_dialect or "1.5-rer"
    if len(support.vectors.columns):
        return None
    return {0: "1.5", _RER_INDEX_WITHOUT_VECTORS: "1.5-rer"}.get(header.highest_index)


def _may_differ(plain: KernelSettings, rer: KernelSettings, examples: Examples) -> bool:
    """Only wide nodes, and preferences between other than two items, tell the dialects apart."""

    def unpaired(starts: Ints) -> Flags:
        return ~np.isin(np.diff(starts), (0, 2))

    if plain.vectors != rer.vectors and unpaired(examples.vector_starts).any():
        return True
    if not rer.trees:
        return False
    widest = np.diff(examples.forest.nodes.child_starts).max(initial=0)
    return bool(
        (rer.trees.longest and widest > RER_LONGEST_SEQUENCE)
        or (rer.trees.pairing == "halves" and unpaired(examples.tree_starts).any())
    )


def export_model(path: FilePath, svm: Svm, function: int = 0, dialect: str | None = None) -> None:
    """Write one of the SVM's functions, by default in the first dialect that has its kernel."""
    if svm.support.vectors.columns.max(initial=0) >= FIRST_NAMED:
        raise InputError("the model has named features, which SVM-light-TK cannot read")
    flags, dialect, factor = flags_for(svm.settings, dialect)
    column, bias = factor * svm.coefficients[:, function], svm.biases[function]
    one = Svm.from_coefficients(svm.settings, svm.support, [column], [bias])
    write_model(path, one, flags, dialect, highest_index(svm.support, dialect), len(svm.support))


def highest_index(examples: Examples, dialect: str) -> int:
    highest = int(examples.vectors.columns.max(initial=0))
    return highest or _RER_INDEX_WITHOUT_VECTORS * (dialect == "1.5-rer")


def write_model(
    path: FilePath, svm: Svm, flags: KernelFlags, dialect: str, highest: int, documents: int
) -> None:
    support = svm.support
    if flags.ignores_trees:
        flags = flags._replace(S=flags.t)
        support = _only_vectors(support)
    version = dialect.removesuffix("-rer")
    header = Header(version, flags, highest, documents, len(support) + 1, -float(svm.biases[0]))
    if _dialect_of(header, support, None) != dialect and (
        flags.settings("1.5") != flags.settings("1.5-rer")
    ):
        header = header._replace(noted_dialect=dialect)
    with open_output(path) as stream:
        stream.write(header.text())
        stream.writelines(example_lines(svm.coefficients[:, 0], support, dialect))


def _only_vectors(examples: Examples) -> Examples:
    """A missing vector becomes an empty one, which the original can read."""
    missing = np.diff(examples.vector_starts) == 0
    starts = examples.vectors.starts
    at = examples.vector_starts[:-1][missing]
    return Examples(
        tree_starts=np.zeros_like(examples.tree_starts),
        vector_starts=examples.vector_starts + np.append(0, np.cumsum(missing)),
        vectors=examples.vectors._replace(starts=np.insert(starts, at, starts[at])),
    )
