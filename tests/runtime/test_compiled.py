import os
import subprocess
import sys

FILES = {
    "constants.py": """
from collections import namedtuple
import numpy as np

FACTOR = 3
TABLE = np.array([100])
Question = namedtuple("Question", "x")
two = Question(2)
""",
    "inner.py": """
from constants import FACTOR, TABLE
from srltk.runtime.compiled import helper

@helper
def scaled(x):
    return FACTOR * x + TABLE[0]
""",
    "middle.py": """
from inner import scaled
from srltk.runtime.compiled import helper

@helper
def passed_on(x):
    return scaled(x)
""",
    "outer.py": """
import constants
from middle import passed_on
from srltk.runtime.compiled import compiled

@compiled
def answer(question):
    return passed_on(question.x)

print(answer(constants.two), "cached" if answer.stats.cache_hits else "compiled")
""",
}


def test_the_cache_is_used_until_a_helper_or_a_constant_changes(tmp_path):
    def run_after(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text().replace(old, new))
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", tmp_path / "outer.py"]
        return subprocess.check_output(command, env=environment, text=True).strip()

    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    assert run_after("inner.py", "", "") == "106 compiled"
    assert run_after("inner.py", "@helper", "# a comment\n@helper") == "106 cached"
    assert run_after("inner.py", "* x", "* -x") == "94 compiled"
    assert run_after("constants.py", "3", "4") == "92 compiled"
    assert run_after("constants.py", "100", "200") == "192 compiled"
    assert run_after("constants.py", "Question", "Query") == "192 compiled"
