import os
import subprocess
import sys
from pathlib import Path

import pytest

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as the real programs do

PROGRAMS = Path(sys.executable).parent


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and golden outputs."""
    folder = os.environ.get("SRLTK_TEST_DATA")
    if not folder:
        pytest.skip("set SRLTK_TEST_DATA to run the tests on real data")
    assert Path(folder, "corpora").is_dir(), f"SRLTK_TEST_DATA={folder} has no corpora"
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def parser():
    """The name or folder of spaCy's en_core_web_md."""
    name = os.environ.get("SRLTK_TEST_PARSER")
    if not name and not os.environ.get("SRLTK_TEST_DATA"):
        pytest.skip("set SRLTK_TEST_PARSER to run the tests that parse text")
    return name or "en_core_web_md"


@pytest.fixture(scope="session")
def run():
    """Run an installed program, as in run("srltk", "convert", path, stdin="...", status=1)."""

    def run(program, *arguments, stdin="", status=0, **options):
        result = subprocess.run(
            [PROGRAMS / program, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8" if isinstance(stdin, str) else None,
            **options,
        )
        assert "Traceback" not in str(result.stderr), result.stderr
        assert result.returncode == status, result.stderr
        return result

    return run
