"""Scoring, start-up and waiting times, each beside the yardstick that it is held to."""

import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import svm
from measure import measure, measure_ours, measure_peer, seconds

HEADINGS = ("Work", "srltk", "MB", "Yardstick", "Its time", "srltk ÷ yardstick")
CACHED_CALL = "import numba\n\n@numba.njit(cache=True)\ndef one():\n    return 1\n\none()\n"
ONE_AT_A_TIME = Path(__file__).with_name("one_at_a_time.py")


class Bench:
    """What several rows share."""

    def __init__(self, inputs, peers, scorer):
        self.inputs, self.peers, self.scorer, self.folder = inputs, peers, scorer, inputs.folder


class Row(NamedTuple):
    name: str
    yardstick: str
    measure: Callable  # from a Bench to our cost and the yardstick's seconds, if it is at hand
    is_long: bool = False

    def run(self, bench):
        ours, theirs = self.measure(bench)
        cells = [self.name, seconds(ours.seconds), f"{ours.megabytes:,.0f}", self.yardstick]
        return cells + (
            [seconds(theirs), f"**{ours.seconds / theirs:.2f}**"] if theirs else ["", ""]
        )


def _score(bench):
    gold, answers = bench.folder / "gold.props", bench.folder / "answers.props"
    labelled = bench.folder / "labelled"
    weak_model = bench.inputs["tree-kernels"]  # so that there are errors to count
    measure(["srltk", "label", "-m", weak_model, bench.inputs["ewt.train"], "-o", labelled])
    measure(["srltk", "convert", "--to", "props", "--gold", labelled, "-o", gold])
    measure(["srltk", "convert", "--to", "props", labelled, "-o", answers])
    ours = measure_ours(["srltk", "eval-conll", gold, answers])
    return ours, bench.scorer and measure_ours(["perl", bench.scorer, gold, answers]).seconds


def _start(*arguments, source="wsj.1"):
    def row(bench):
        ours = measure_ours(["srltk", *arguments], stdin=bench.inputs[source])
        return ours, measure_ours([sys.executable, "-c", "import click, orjson"]).seconds

    return row


def _tiny(program):
    def row(bench):
        script, model = bench.folder / "cached_call.py", bench.folder / "tiny.model"
        script.write_text(CACHED_CALL)
        examples = bench.inputs[svm.TINY.examples]
        ours = measure_ours(_learn_tiny(bench))
        if program == "svm_classify":
            ours = measure_ours([program, examples, model, bench.folder / "our.predictions"])
        return ours, measure_ours([sys.executable, script]).seconds

    return row


def _one_at_a_time(bench):
    examples, model = bench.inputs["wsj-boundary.probe"], bench.folder / "our.model"
    flags = ["--dialect", "1.2", *svm.SST.split()]
    measure(["svm_learn", *flags, bench.inputs[svm.FIFTY_THOUSAND.examples], model])
    ours = measure_ours([sys.executable, ONE_AT_A_TIME, model], stdin=examples)
    if "1.2" not in bench.peers:
        return ours, None
    theirs, _ = measure_peer(bench.peers["1.2"] / "svm_classify", [examples, model], bench.folder)
    return ours, theirs.cpu_seconds


def _first_run(command_for):
    def row(bench):
        command = command_for(bench)
        with TemporaryDirectory() as empty:
            ours = measure(["env", f"NUMBA_CACHE_DIR={empty}", *command])
        return ours, measure_ours(command).seconds

    return row


def _learn_tiny(bench):
    return ["svm_learn", "-t", "5", bench.inputs[svm.TINY.examples], bench.folder / "tiny.model"]


IMPORTS, NUMBA = "`import click, orjson`", "`import numba` and a cached call"
ROWS = [
    Row("`eval-conll`, 40,482 propositions", "`srl-eval.pl`", _score),
    Row("`srltk --help`", IMPORTS, _start("--help")),
    Row("`extract-ast`, one sentence", IMPORTS, _start("extract-ast")),
    Row("`convert`, one sentence", IMPORTS, _start("convert", "--to", "props")),
    Row(
        "`find-predicates`, one bare tree", IMPORTS, _start("find-predicates", source="wsj-bare.1")
    ),
    Row("`svm_learn`, 200 trees", NUMBA, _tiny("svm_learn")),
    Row("`svm_classify`, 200 trees", NUMBA, _tiny("svm_classify")),
    Row("`svm_classify`, 2,000 lines one at a time", "SVM-light-TK on a file", _one_at_a_time),
    Row("`svm_learn`, 200 trees, first run", "Later runs", _first_run(_learn_tiny)),
    Row("`demo`, first run", "Later runs", _first_run(lambda _: ["srltk", "demo"])),
]
