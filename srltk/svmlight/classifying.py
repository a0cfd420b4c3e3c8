"""What svm_classify does: score each block of lines as it arrives."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np

from srltk.formats.files import display_name, open_input, open_output
from srltk.formats.tk_examples import stream_blocks
from srltk.kernels.examples import Examples
from srltk.svmlight import summary
from srltk.svmlight.lines import LineChecks, in_dialect
from srltk.svmlight.model import ModelFile


def classify(source: str, model: ModelFile, target: str, verbosity: int, plain: bool) -> None:
    """Predictions are `plain` scores, or else in the format of ``-f 0``."""
    say = summary.Printer(verbosity, target)
    say(f"Reading model...OK. ({len(model.svm.support)} support vectors read)")
    counts, labels_are_signs, seconds = np.zeros(4, np.int64), True, 0.0
    checks = LineChecks(model.svm.settings, model.dialect)
    with _opened(source, target) as (lines, predictions):
        edit = partial(in_dialect, model.dialect)
        for block in stream_blocks(lines, display_name(source), edit=edit, unlabelled=True):
            inputs = Examples().plus_block(checks.passed(block))
            began = time.process_time()
            scores, labels = model.scores(inputs), block.lines.labels
            seconds += time.process_time() - began
            predictions.write(
                summary.number_lines(scores)
                if plain
                else summary.labelled_lines(np.abs(scores), scores > 0)
            )
            predictions.flush()
            counts += summary.Confusion.counts(labels > 0, scores > 0)
            labels_are_signs &= bool((np.abs(labels.clip(-2, 2) ** 2 - 1.49) <= 0.5).all())
    checks.report()
    say(f"Classifying test examples..{summary.hundreds(counts.sum())}done", level=2)
    say(f"Runtime (without IO) in cpu-seconds: {seconds:.2f}", level=2)
    if labels_are_signs and counts.any():
        say(*summary.accuracy_lines(summary.Confusion(*counts.tolist()), model.dialect))


@contextmanager
def _opened(source: str, target: str) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """`open_input` waits for the first bytes, which a wrapper sends only once both ends are open.

    Two named pipes must also be opened in the order that wrappers expect, which is input first.
    """
    if Path(source).is_fifo() and Path(target).is_fifo():
        with open(source, "rb") as lines, open_output(target) as predictions:
            yield lines, predictions
    else:
        with open_output(target) as predictions, open_input(source) as lines:
            yield lines, predictions
