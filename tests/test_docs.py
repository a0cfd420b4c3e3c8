import ast
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(<!-- not run.*?-->\n)?```(sh|python)\n(.*?)```", re.DOTALL)
WRITER = runpy.run_path(ROOT / "docs/write_commands.py")
LAYERS = [
    "cli",
    "api",
    "ready",
    "experiments",
    "display",
    "tasks",
    "svmlight",
    "srl",
    "scoring",
    "learn",
    "kernels",
    "text",
    "formats",
    "syntax",
    "runtime",
]


def run_examples(text, folder):
    blocks = [
        code if language == "sh" else f"python - <<'END'\n{code}END\n"
        for skipped, language, code in BLOCK.findall(text)
        if not skipped
    ]
    assert blocks
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    result = subprocess.run(
        ["bash", "-euxo", "pipefail", "-c", "".join(blocks)],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stderr[-2000:]
    return result.stdout


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_examples_run(page, tmp_path):
    assert "[V " in run_examples((ROOT / page).read_text(encoding="utf-8"), tmp_path)


def test_the_kernel_examples_run(parser, tmp_path):
    text = (ROOT / "docs/kernels.md").read_text(encoding="utf-8")
    text = text.replace("en_core_web_md", f"'{parser}'")
    printed = run_examples(
        text.replace("srltk parse", f"srltk parse --parser '{parser}'"), tmp_path
    )
    assert "\nHUM\nclass HUM\n" in printed
    assert "LEX##who::w" in printed.splitlines()[-3]


def test_the_command_reference_is_current():
    assert WRITER["PAGE"].read_text(encoding="utf-8") == WRITER["page"](), "run 'make docs'"


def test_every_command_has_an_example():
    for name, command in WRITER["commands"]():
        assert name in command.help.partition("Example")[2], name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_imports_point_down_the_layers():
    for depth, layer in enumerate(LAYERS):
        for path in (ROOT / "srltk" / layer).rglob("*.py"):
            nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
            modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
            above = {f"srltk.{name}" for name in LAYERS[:depth]}
            upward = [name for name in modules if ".".join(name.split(".")[:2]) in above]
            assert upward == [], path
