"""Moschitti, Pighin and Basili (2006), section 3."""

from collections.abc import Collection, Iterator

from srltk.experiments import marking, reranking
from srltk.experiments.tables import Splits, paragraph, predicates_of
from srltk.formats.files import FilePath
from srltk.runtime.checkpoints import Checkpoints
from srltk.runtime.workers import LOCAL, Workers


def run(
    splits: Splits,
    parts: Collection[str],
    picture: FilePath | None,
    folder: FilePath,
    workers: Workers = LOCAL,
) -> Iterator[str]:
    """The report's blocks, for some of the parts "marking", "curve" and "reranking"."""
    checkpoints = Checkpoints(folder, splits)
    size = len(predicates_of(splits["train"]))
    yield paragraph(f"""
        Moschitti, Pighin and Basili (2006), trained here on {size:,} predicates. The published
        figures and their WSJ sections are in brackets. They are for the CoNLL-2005 data, with
        Charniak's parses.""")
    if "marking" in parts:
        yield marking.table_1(splits)
        yield marking.table_2(splits, checkpoints, workers)
    if "curve" in parts:
        curves = marking.learning_curves(splits, checkpoints, workers)
        yield marking.figure_3(curves)
        if picture:
            from srltk.experiments.picture import draw_curves

            draw_curves(curves, picture)
    if "reranking" in parts:
        lists = reranking.nbest_lists(splits, checkpoints, workers)
        yield reranking.table_3(lists)
        yield reranking.table_4(lists, checkpoints, workers)
