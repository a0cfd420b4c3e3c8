"""Running srltk's commands in the test's own process, which spares each the start-up of Numba."""

import json
import sys
from contextvars import copy_context
from functools import cache
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryFile

import pytest
from click.testing import CliRunner

from srltk.cli.main import srltk as group

SRLTK = Path(sys.executable).with_name("srltk")
SAMPLE = (files("srltk.sample") / "sample.jsonl").read_text().splitlines(keepends=True)
TRAIN = "".join(line for at, line in enumerate(SAMPLE) if at % 5)
TEST = "".join(SAMPLE[::5])


def srltk(*arguments, stdin=""):
    """The command's standard output. A fault is raised."""
    with TemporaryFile() as source:
        source.write(stdin.encode() if isinstance(stdin, str) else stdin)
        source.seek(0)
        result = copy_context().run(
            CliRunner().invoke, group, [*map(str, arguments)], source, catch_exceptions=False
        )
    assert result.exit_code == 0, result.stderr
    return result.stdout


def pipe(text, *commands):
    for command in commands:
        text = srltk(*command.split(), stdin=text)
    return text


def records(text):
    return [json.loads(line) for line in text.split("\n") if line]


def lines(listed):
    return "".join(json.dumps(record) + "\n" for record in listed)


def predicates(text):
    return [predicate for record in records(text) for predicate in record["predicates"]]


def questions(count=60):
    """Example lines of three classes, which the first word gives away."""
    kinds = [("HUM", "Who"), ("LOC", "Where"), ("NUM", "When")] * (count // 3)
    return "".join(
        f"{label} |BT| (S (W {word}) (VP (V is) (N thing{at % 7}))) |ET|\n"
        for at, (label, word) in enumerate(kinds)
    )


@cache
def _trained(folder):
    srltk("train", "--jobs", 1, "-o", folder, stdin=TRAIN)
    return folder


@pytest.fixture
def model(tmp_path_factory):
    """The default labeller, trained once on `TRAIN`."""
    return _trained(tmp_path_factory.getbasetemp() / "default-model")
