"""Time srltk beside the programs that it replaces, and print Markdown tables.

python benchmarks/run.py --data DATA --work FOLDER --peer-1.2 FOLDER --peer-1.5 FOLDER
"""

import argparse
import compileall
import os
import re
import sys
from functools import partial
from pathlib import Path

import maxent
import release
import svm
import text
import waiting
from inputs import Inputs

import srltk


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=whole_path, required=True, help="as for SRLTK_TEST_DATA")
    parser.add_argument(
        "--work", type=whole_path, required=True, help="for inputs and the peer's runs"
    )
    for version in ("1.2", "1.5"):
        parser.add_argument(
            f"--peer-{version}", type=whole_path, help=f"SVM-light-TK {version}'s folder"
        )
    parser.add_argument("--scorer", type=whole_path, help="srl-eval.pl")
    parser.add_argument("--release", type=whole_path, help="an earlier srltk's bin folder")
    parser.add_argument("--torch", type=os.path.abspath, help="a Python that has PyTorch")
    parser.add_argument("--long", action="store_true", help="add the rows that take hours")
    parser.add_argument("--only", default="", metavar="REGEX", help="just the rows that match")
    arguments = parser.parse_args()

    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    compileall.compile_dir(Path(srltk.__file__).parent, quiet=1)  # as installing a wheel does
    arguments.work.mkdir(parents=True, exist_ok=True)
    os.chdir(arguments.work)  # transduction leaves a file in the current folder
    inputs = Inputs(arguments.data, arguments.work)
    peers = {
        name[5:]: path for name, path in vars(arguments).items() if name[:5] == "peer_" and path
    }

    def wanted(row):
        return re.search(arguments.only, row.name) and (arguments.long or not row.is_long)

    print_table(svm.HEADINGS, (row.run(inputs, peers) for row in filter(wanted, svm.ROWS)))
    bench = waiting.Bench(inputs, peers, arguments.scorer)
    print_table(waiting.HEADINGS, (row.run(bench) for row in filter(wanted, waiting.ROWS)))
    if arguments.release:
        named = partial(re.search, arguments.only)
        print_table(release.HEADINGS, release.rows(inputs, arguments.release, named))
    if re.search(arguments.only, "Text to roles") and arguments.long:
        print_table(text.HEADINGS, text.rows(inputs, arguments.torch))
    if re.search(arguments.only, "Maximum entropy"):
        releases = [inputs.nltk / "nombank.1.0.zip"]
        print_table(maxent.HEADINGS, maxent.rows([inputs["nom.train"]], releases))


def whole_path(name):
    return Path(name).resolve()


def print_table(headings, rows):
    for number, cells in enumerate(rows):
        if number == 0:
            print(f"\n| {' | '.join(headings)} |\n| --- |{' ---: |' * (len(headings) - 1)}")
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
