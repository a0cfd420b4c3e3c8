"""The `srltk` command. A subcommand's module is imported only when it is called."""

from importlib import import_module

import click

from srltk import __version__
from srltk.cli.process import run

SECTIONS = {
    "The whole job": {
        "setup": "Make the ready model, once, from open data.",
        "label": "Label text, trees or records.",
        "demo": "Train on the bundled sample, label it and score it.",
        "train": "Train a labeller with the best set-up for the data.",
        "experiment": "Rerun a paper's tables.",
    },
    "Getting data in and out": {
        "convert": "Convert between corpus formats and records.",
        "parse": "Parse raw text into trees.",
        "find-predicates": "Find the verb and noun predicates in trees.",
    },
    "Stages": {
        "extract-ast": "Add each predicate's candidates and their spanning trees.",
        "mark-boundary": "Mark the candidate in each spanning tree.",
        "extract-features": "Add a named set of flat features.",
        "classify": "Add a model's probabilities.",
        "nbest-viterbi": "Find the n likeliest non-overlapping labellings.",
        "rerank": "Choose among the n best labellings.",
    },
    "Learning": {
        "train-svm": "Train a boundary, role or re-ranking SVM.",
        "train-maxent": "Train a maximum-entropy boundary or role model.",
        "select-features": "Choose features by greedy forward selection.",
    },
    "Looking at results": {
        "eval-conll": "Score answers as the CoNLL-2005 scorer does.",
        "show": "Draw sentences, roles and trees, in the terminal or as a page.",
        "explain": "List the fragments and features behind a model or a decision.",
        "kernel": "Compute kernel values, Gram matrices or explicit features.",
        "export": "Write a model's SVMs as SVM-light-TK model files.",
    },
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for section in SECTIONS.values() for name in section]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return import_module(f"srltk.cli.commands.{cmd_name.replace('-', '_')}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(16), job) for name, job in commands.items()])


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="srltk")
def srltk() -> None:
    """Semantic role labelling with tree kernels, as stages for a pipe.

    Start with 'srltk setup' or 'srltk demo'. Each command's --help has an example.
    """


def main() -> None:
    run(srltk, "srltk")
