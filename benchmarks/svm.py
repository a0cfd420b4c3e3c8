"""svm_learn and svm_classify beside SVM-light-TK. Rows marked † had no part in any tuning."""

from typing import NamedTuple

import numpy as np
from measure import measure, measure_ours, measure_peer, ratio, seconds

HEADINGS = ("Work", "srltk", "MB", "SVM-light-TK", "MB", "Faster by", "Scores within")
CACHE = ("-m", "4000")


class Learn(NamedTuple):
    name: str
    flags: str
    examples: str
    version: str = "1.2"
    is_long: bool = False
    has_peer: bool = True  # not where the original would take hours or days

    def peer(self, inputs, peers):
        arguments = [*self.flags.split(), *CACHE, inputs[self.examples]]
        return measure_peer(peers[self.version] / "svm_learn", arguments, inputs.folder)

    def command(self, inputs):
        flags = ["--dialect", self.version, *self.flags.split(), *CACHE]
        return ["svm_learn", *flags, inputs[self.examples], inputs.folder / "our.model"]

    def run(self, inputs, peers):
        *_, model = command = self.command(inputs)
        ours = measure_ours(command, fresh=model)
        if self.version not in peers or not self.has_peer:
            return _cells(self.name, ours)
        theirs, their_model = self.peer(inputs, peers)
        probe = inputs[f"{self.examples.rpartition('.')[0]}.probe"]
        scores = [_scores(probe, each, self.version, inputs) for each in (model, their_model)]
        return _cells(self.name, ours, theirs, *scores)


class Classify(NamedTuple):
    name: str
    model: Learn
    examples: str
    is_long: bool = False

    def peer(self, inputs, peers):
        arguments = [inputs[self.examples], self.model.peer(inputs, peers)[1]]
        return measure_peer(peers[self.model.version] / "svm_classify", arguments, inputs.folder)

    def run(self, inputs, peers):
        output = inputs.folder / "our.predictions"
        if has_peer := self.model.has_peer and self.model.version in peers:
            model = self.model.peer(inputs, peers)[1]
        else:
            *_, model = command = self.model.command(inputs)
            measure(command, fresh=model)
        ours = measure_ours(["svm_classify", inputs[self.examples], model, output])
        if not has_peer:
            return _cells(self.name, ours)
        theirs, their_output = self.peer(inputs, peers)
        return _cells(self.name, ours, theirs, np.loadtxt(output), np.loadtxt(their_output))


class Command(NamedTuple):
    """Work that the original cannot do."""

    name: str
    arguments: str
    examples: str
    is_long: bool = False

    def run(self, inputs, peers):
        command = ["srltk", *self.arguments.split(), inputs[self.examples]]
        return _cells(self.name, measure_ours(command))


def _scores(examples, model, version, inputs):
    output = inputs.folder / "our.predictions"
    measure(["svm_classify", "--dialect", version, examples, model, output])
    return np.loadtxt(output)


def _cells(name, ours, theirs=None, our_scores=None, their_scores=None):
    """The original has one thread, so its CPU time is its time on an idle machine."""
    cells = [name, seconds(ours.seconds), f"{ours.megabytes:,.0f}"]
    if theirs is None:
        return [*cells, "not run", "", "", ""]
    cells += [seconds(theirs.cpu_seconds), f"{theirs.megabytes:,.0f}"]
    gap = np.abs(our_scores - their_scores).max()
    return [*cells, f"**{ratio(theirs.cpu_seconds / ours.seconds)}**", f"{gap:.1g}"]


SST, TREES, FLAT, VECTORS = (
    "-t 5 -c 1",
    "wsj-boundary.20000",
    "wsj-boundary-flat.20000",
    "wsj-vectors.20000",
)
TINY = Learn("SST, 200 trees", SST, "wsj-boundary.200")
FIFTY_THOUSAND = Learn("SST, 50,000 trees", SST, "wsj-boundary.50000")
HUNDRED_THOUSAND = Learn("SST, 100,000 trees", SST, "wsj-boundary.100000", is_long=True)
PTK, SENTENCES = "-t 5 -F 3 -c 1", "ewt-genre-shuffled"
ALL_SENTENCES = Learn("PTK, 12,542 sentences", PTK, f"{SENTENCES}.train", "1.5", has_peer=False)
MANY_TREES = Learn("PTK, 100,000 trees", PTK, "wsj-boundary.100000", "1.5", has_peer=False)
ROWS = [
    TINY,
    Learn("SST, 20,000 trees", SST, TREES),
    FIFTY_THOUSAND,
    HUNDRED_THOUSAND,
    Learn("SST, 200,000 trees", SST, "wsj-boundary.200000", is_long=True),
    Learn("SST + cubic, 20,000", "-t 5 -C + -c 1", FLAT),
    Learn("SST + cubic, 200,000", "-t 5 -C + -c 1", "wsj-boundary-flat.200000", is_long=True),
    Learn("PTK, 20,000 trees", PTK, TREES, "1.5"),
    Learn(
        "PTK, 20,000 EWT trees, other decays †",
        "-t 5 -F 3 -c 3 -L 0.3 -M 0.6",
        "ewt-boundary.20000",
        "1.5",
    ),
    MANY_TREES,
    Learn("PTK, 3,000 sentences", PTK, f"{SENTENCES}.3000", "1.5"),
    Learn(
        "PTK, 3,068 WSJ sentences, other decays †",
        "-t 5 -F 3 -c 10 -L 0.6 -M 0.3",
        "wsj-sentences.train",
        "1.5",
    ),
    ALL_SENTENCES,
    Learn(
        "PTK, 2,000 noisy trees at C = 100", "-t 5 -F 3 -c 100", "wsj-boundary-noisy.2000", "1.5"
    ),
    Classify("Classify with PTK, 12,542 sentences", ALL_SENTENCES, ALL_SENTENCES.examples),
    Classify("Classify with PTK, 100,000 trees", MANY_TREES, MANY_TREES.examples),
    Command(
        "PTK, 5,452 questions in six classes",
        "train-svm --tree-kernel ptk -o our.model",
        "questions-grct.train",
    ),
    # With the trees alone, -t 11, the original fails on these pairs: its threshold is NaN.
    Learn("PAS-tl re-ranker, 20,000 pairs", "-t 12 -c 1", "wsj-pairs.20000"),
    Learn("SST, 5,000 near-duplicates", SST, "stress.train"),
    Learn("SST, 60 long sentences in 50 variants", SST, "wsj-v50.train"),
    Learn("SST, 30 long sentences in 100 variants", SST, "ewt-v100.train"),
    Learn("SST, 150 long sentences in 24 variants", SST, "ewt-v24.train"),
    Classify("Classify 200 trees, model from 200", TINY, "wsj-boundary.200"),
    Classify(
        "Classify 50,000 EWT trees, model from 100,000 †",
        HUNDRED_THOUSAND,
        "ewt-boundary.50000",
        True,
    ),
    Learn("SST, 20,000 EWT boundary trees †", SST, "ewt-boundary.20000"),
    Learn("SST, 20,000 EWT role trees †", SST, "ewt-role.20000"),
    Learn("SST, 3,068 whole WSJ sentences †", SST, "wsj-sentences.train"),
    Learn("PTK, 1,091 questions from users †", "-t 5 -F 3", "wild-question-num.train", "1.5"),
    Learn("SST + cubic, 600 boundaries from users †", "-t 5 -C + -j 3", "wild-srl-boundary.train"),
    Learn("ST, 20,000", "-t 5 -F 0 -c 1", TREES, "1.5"),
    Learn("SST-bow, 20,000", "-t 5 -F 2 -c 1", TREES, "1.5"),
    Learn("uPTK, 20,000", "-t 5 -F 4 -c 1", TREES, "1.5"),
    Learn("String, 20,000", "-t 5 -F 6 -c 1", "wsj-tags.20000", "1.5"),
    Learn("String, 20,000 from EWT †", "-t 5 -F 6 -c 3 -L 0.6", "ewt-tags.20000", "1.5"),
    Learn("SST × cubic, 20,000", "-t 5 -C * -c 1", FLAT),
    Learn("Linear, 20,000", "-t 0 -c 1", VECTORS),
    Learn("Quadratic, 20,000", "-t 1 -d 2 -c 0.01", VECTORS),
    Learn("RBF, 20,000", "-t 5 -C V -S 2 -N 1 -g 0.05 -c 1", VECTORS),
    Learn("Sigmoid, 20,000", "-t 3 -s 0.02 -r -0.5 -c 1", VECTORS),
    Learn("Regression, SST, 20,000", f"-z r {SST}", TREES),
    # Which examples end at their bound, and are removed, depends on a looser tolerance.
    Learn("Removing inconsistent examples, SST, 20,000", f"-i 1 -e 0.00001 {SST}", TREES),
    Learn("Perceptron, SST, 20,000", "-z P -t 5", TREES, "1.5"),
    Learn("Transduction, SST, 20,000", SST, "wsj-unlabelled.20000"),
    Learn("Leave-one-out, SST, 20,000", f"-x 1 {SST}", TREES),
    Learn("SST, all WSJ training candidates", SST, "wsj-boundary.train", has_peer=False),
    Learn("SST, 169,000 EWT trees †", SST, "ewt-boundary.169000", has_peer=False),
    Learn("SST, 1,690,000 EWT trees †", SST, "ewt-boundary.1690000", is_long=True, has_peer=False),
    Learn(
        "SST, every candidate of every corpus †",
        SST,
        "all-boundary.train",
        is_long=True,
        has_peer=False,
    ),
]
