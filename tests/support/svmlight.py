"""Running svm_learn and svm_classify in the test's own process and in a folder of its own."""

from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from srltk.cli.commands import svm_classify, svm_learn
from srltk.svmlight.model import read_model

PARITY = Path(__file__).parents[1] / "parity"
TRAIN, TEST = PARITY / "train.tk", PARITY / "test.tk"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SRLTK_DIALECT", raising=False)


def _call(program, flags, files):
    arguments = [*flags.split(), *map(str, files)]
    result = CliRunner().invoke(
        program.command, arguments, standalone_mode=False, catch_exceptions=False
    )
    return result.stdout


def _file(content, name):
    if isinstance(content, Path):
        return content
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def learn(flags, examples=TRAIN, model="model"):
    """Give what is printed. `examples` is a path, or the text of a file."""
    return _call(svm_learn, flags, [_file(examples, "train"), model])


def classify(examples=TEST, model="model", flags=""):
    return _call(svm_classify, flags, [_file(examples, "test"), model, "out"])


def scores(examples=TEST, model="model", flags=""):
    classify(examples, model, flags)
    return np.array(Path("out").read_text().split(), float)


def svm_in(path, dialect=None):
    model = read_model(path, dialect)
    model.check_dialect()
    return model.svm
