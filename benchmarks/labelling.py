"""The labeller's commands and start-up, each beside the yardstick that it is held to."""

import subprocess
import sys
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import svm
from measure import measure, measure_ours, seconds

HEADINGS = ("Work", "srltk", "MB", "Yardstick", "Its time", "srltk ÷ yardstick")
READ_TREES = """
import json, sys, time, nltk
trees = [json.loads(line)["tree"] for line in open(sys.argv[1], encoding="utf-8")]
times = []
for _ in range(3):
    start = time.perf_counter()
    for tree in trees:
        nltk.Tree.fromstring(tree)
    times.append(time.perf_counter() - start)
print(sorted(times)[1])
"""
CACHED_CALL = "import numba\n\n@numba.njit(cache=True)\ndef one():\n    return 1\n\none()\n"
PIPE = """
srltk extract-ast -m {model} {records} | srltk mark-boundary | srltk extract-features -m {model} |
srltk classify -m {model} | srltk nbest-viterbi -m {model} | srltk rerank -m {model}
"""


class Bench:
    """What several rows share."""

    def __init__(self, inputs, peers, scorer):
        self.inputs, self.peers, self.scorer, self.folder = inputs, peers, scorer, inputs.folder

    @cached_property
    def model(self):
        model = self.folder / "ewt-model"
        if not model.exists():
            measure(["srltk", "train", self.inputs["ewt.train"], "-o", model])
        return model

    @cached_property
    def label(self):
        command = ["srltk", "label", "-m", self.model, self.inputs["ewt.train"]]
        return measure_ours(command, stdout=self.folder / "labelled")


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


def _label(bench):
    command = [sys.executable, "-c", READ_TREES, bench.inputs["ewt.train"]]
    return bench.label, float(subprocess.check_output(command))


def _pipe(bench):
    pipe = PIPE.format(model=bench.model, records=bench.inputs["ewt.train"])
    return measure_ours(["bash", "-o", "pipefail", "-c", pipe]), bench.label.seconds


def _train(bench):
    inputs = bench.inputs
    command = ["srltk", "train", inputs["wsj.train"], "--lexicon", inputs.nltk / "propbank.zip"]
    ours = measure_ours([*command, "-o", bench.folder / "wsj-model"])
    return ours, "1.2" in bench.peers and svm.FIFTY_THOUSAND.peer(inputs, bench.peers)[
        0
    ].cpu_seconds


def _score(bench):
    gold, answers = bench.folder / "gold.props", bench.folder / "answers.props"
    labelled = bench.folder / "labelled-by-dev"  # by a weak model, so that there are errors
    measure(
        [
            "srltk",
            "label",
            "-m",
            bench.inputs["tree-kernels"],
            bench.inputs["ewt.train"],
            "-o",
            labelled,
        ]
    )
    measure(["srltk", "convert", "--to", "props", "--gold", labelled, "-o", gold])
    measure(["srltk", "convert", "--to", "props", labelled, "-o", answers])
    ours = measure_ours(["srltk", "eval-conll", gold, answers])
    return ours, bench.scorer and measure_ours(["perl", bench.scorer, gold, answers]).seconds


def _start(*arguments):
    def row(bench):
        ours = measure_ours(["srltk", *arguments], stdin=bench.inputs["wsj.1"])
        return ours, measure_ours([sys.executable, "-c", "import click, orjson"]).seconds

    return row


def _tiny(program):
    def row(bench):
        script, model = bench.folder / "cached_call.py", bench.folder / "tiny.model"
        script.write_text(CACHED_CALL)
        examples = bench.inputs[svm.TINY.examples]
        ours = measure_ours(["svm_learn", "-t", "5", examples, model])
        if program == "svm_classify":
            ours = measure_ours([program, examples, model, bench.folder / "our.predictions"])
        return ours, measure_ours([sys.executable, script]).seconds

    return row


IMPORTS, NUMBA = "`import click, orjson`", "`import numba` and a cached call"
ROWS = [
    Row("`label`, EWT's 12,542 training sentences", "NLTK reads the trees", _label, True),
    Row("The same as a pipe of six stages", "`label`", _pipe, True),
    Row("`train`, WSJ sample, with the re-ranker", "SVM-light-TK on 50,000 trees", _train),
    Row("`eval-conll`, 40,482 propositions", "`srl-eval.pl`", _score),
    Row("`srltk --help`", IMPORTS, _start("--help")),
    Row("`extract-ast`, one sentence", IMPORTS, _start("extract-ast")),
    Row("`convert`, one sentence", IMPORTS, _start("convert", "--to", "props")),
    Row("`svm_learn`, 200 trees", NUMBA, _tiny("svm_learn")),
    Row("`svm_classify`, 200 trees", NUMBA, _tiny("svm_classify")),
]
