"""Write docs/commands.md from the commands' own help. `make docs` runs this."""

from pathlib import Path

import click

from srltk.cli.commands import svm_classify, svm_learn
from srltk.cli.main import srltk

PAGE = Path(__file__).with_name("commands.md")
INTRODUCTION = """# Commands

This is each command's `--help`; `make docs` rewrites it. Stages read the named files or standard
input and write standard output. Messages go to standard error.
"""


def commands():
    context = click.Context(srltk)
    for name in srltk.list_commands(context):
        yield f"srltk {name}", srltk.get_command(context, name)
    yield from (("svm_learn", svm_learn.command), ("svm_classify", svm_classify.command))


def page():
    sections = [INTRODUCTION]
    for name, command in commands():
        settings = srltk.context_settings | command.context_settings
        context = click.Context(command, info_name=name, terminal_width=100, **settings)
        sections.append(f"## {name}\n\n```text\n{command.get_help(context)}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
