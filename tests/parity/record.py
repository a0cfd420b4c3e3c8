"""Fill cases.json with the outputs of the original programs, which are in the given folder."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
TOLERANCE = ["-e", "0.00001"]
SUMMARY = re.compile(
    "Number of (ex|SV)|Setting|Optimization fin|L1|Norm|XiAlpha-estimate of|Leave-one-out est"
    "|Classifying unl|Accuracy|Precision/|F1-"
)


def training_text(case):
    lines = (HERE / "train.tk").read_text().splitlines(keepends=True)
    labels = case.get("labels", [line.split()[0] for line in lines])
    return "".join(f"{y} {line.split(' ', 1)[1]}" for y, line in zip(labels, lines, strict=True))


def record(case, programs, folder):
    def run(program, *arguments, stdin=""):
        command = [programs / case["version"] / program, *arguments]
        return subprocess.check_output(command, cwd=folder, input=stdin, text=True).splitlines()

    (folder / "train").write_text(training_text(case))
    learned = run("svm_learn", *TOLERANCE, *case["args"].split(), "-a", "alphas", "train", "model")
    if case["version"] == "1.5":
        classified = run("svm_classify", "model", "out", stdin=(HERE / "test.tk").read_text())
        scores = [line for line in classified if re.fullmatch(r"[-+.\de]+", line)]
    else:
        classified = run("svm_classify", HERE / "test.tk", "model", "out")
        scores = (folder / "out").read_text().split()
    case["predictions"] = list(map(float, scores))
    case["learn_summary"] = list(filter(SUMMARY.match, learned))
    case["classify_summary"] = list(filter(SUMMARY.match, classified))
    if (folder / "alphas").exists():
        case["alphas"] = [round(float(a), 4) for a in (folder / "alphas").read_text().split()]
    if "model" in case:
        shutil.copy(folder / "model", HERE / "models" / case["model"])


if __name__ == "__main__":
    cases = json.loads((HERE / "cases.json").read_text())
    for case in cases:
        with TemporaryDirectory() as folder:
            record(case, Path(sys.argv[1]).resolve(), Path(folder))
    (HERE / "cases.json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
