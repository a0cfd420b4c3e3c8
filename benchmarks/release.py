"""The labeller beside an earlier release of itself, each with the models that it trains."""

import sys
from pathlib import Path
from typing import NamedTuple

from measure import measure, measure_ours, seconds

HEADINGS = ("Work", "Now", "MB", "The release", "MB", "Faster by")
STAGES = "extract-ast", "mark-boundary", "extract-features", "classify", "nbest-viterbi", "rerank"
ONE_AT_A_TIME = """
import json, sys, time, srltk
labeller = srltk.Labeller.load(sys.argv[1])
trees = [json.loads(line)["tree"] for line in open(sys.argv[2], encoding="utf-8")][::10]
labeller.label(trees[:5])
start = time.perf_counter()
for tree in trees:
    labeller.label(tree)
print((time.perf_counter() - start) / len(trees))
"""


class Side(NamedTuple):
    programs: Path  # the folder with `srltk` and `python`
    name: str
    inputs: object

    def train(self, records, *options):
        """After enough sentences that nothing is left to compile."""
        command = [self.programs / "srltk", "train", *options, "-o", self.model(records, *options)]
        measure([*command, self.inputs[f"{records.partition('.')[0]}.1000"]])
        return measure([*command, self.inputs[records]])

    def model(self, records, *options):
        return self.inputs.folder / "-".join([self.name, records, *map(_stem, options)])

    def trained(self, records, *options):
        if not self.model(records, *options).exists():
            self.train(records, *options)
        return self.model(records, *options)

    def label(self, records, *options, text=None):
        model = self.trained(records, *options)
        return measure_ours(
            [self.programs / "srltk", "label", "-m", model, self.inputs[text or records]]
        )

    def pipe(self, records):
        pipe = " | ".join(f"{self.programs}/srltk {s} -m {self.trained(records)}" for s in STAGES)
        return measure_ours(["bash", "-o", "pipefail", "-c", pipe], stdin=self.inputs[records])

    def one_at_a_time(self, records, text):
        output = self.inputs.folder / "seconds"
        arguments = self.trained(records), self.inputs[text]
        cost = measure([self.programs / "python", "-c", ONE_AT_A_TIME, *arguments], stdout=output)
        return cost._replace(seconds=float(output.read_text()))


def _stem(option):
    return Path(option).stem.strip("-")


def rows(inputs, release, wanted):
    """`release` is the `bin` folder of an environment that has the earlier srltk."""
    sides = Side(Path(sys.executable).parent, "now", inputs), Side(release, "release", inputs)
    verbs, nouns = (
        ("--lexicon", inputs.nltk / f"{name}.zip") for name in ("propbank", "nombank.1.0")
    )
    recipes = {
        "WSJ verbs": ("wsj.train", *verbs),
        "NomBank": ("nom.train", *nouns),
        "`moschitti`": ("wsj.train", "--recipe", "moschitti"),
        "`jiang-ng`": ("nom.train", *nouns, "--recipe", "jiang-ng"),
    }
    work = {
        "`train`, 5,000 EWT sentences": lambda side: side.train("ewt.5000"),
        "`train`, all 12,542": lambda side: side.train("ewt.train"),
        "`label`, those 12,542": lambda side: side.label("ewt.train"),
        "The same as a pipe of six stages": lambda side: side.pipe("ewt.train"),
        "`Labeller.label`, one bare tree": lambda side: side.one_at_a_time("ewt.train", "ewt.dev"),
    }
    for name, settings in recipes.items():
        work[f"`train`, {name}"] = lambda side, settings=settings: side.train(*settings)
        work[f"`label`, {name}"] = lambda side, settings=settings: side.label(*settings)
    for name in filter(wanted, work):
        now, then = map(work[name], sides)
        cells = [(seconds(cost.seconds), f"{cost.megabytes:,.0f}") for cost in (now, then)]
        yield [name, *cells[0], *cells[1], f"**{then.seconds / now.seconds:.1f}x**"]
    if wanted(name := "`label`, ten times the 12,542"):
        now = sides[0].label("ewt.train", text="ewt.tenfold")
        yield [name, seconds(now.seconds), f"{now.megabytes:,.0f}", "not run", "", ""]
