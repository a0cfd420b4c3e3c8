"""srltk experiment"""

from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from srltk.cli import held_out, options
from srltk.formats.files import open_output
from srltk.runtime.errors import InputError
from srltk.srl.lexicon import build_lexicon
from srltk.srl.records.annotated import named_predicates, read_annotated

if TYPE_CHECKING:
    from srltk.experiments.tables import Splits
    from srltk.runtime.workers import Workers

PARTS = ("marking", "curve", "reranking")


@click.group()
def command() -> None:
    """Rerun a paper's experiments on your records, and print its tables beside the published ones.

    Killed and restarted, an experiment keeps its finished steps.

    \b
    Example:
      srltk experiment propbank --train train.jsonl --dev dev.jsonl --test test.jsonl
    """


def _shared_options(experiment: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(
        [
            held_out.split("train", "train on"),
            held_out.split("dev", "use as the paper uses section 24"),
            held_out.split("test", "use as the paper uses section 23"),
            held_out.checkpoints,
            held_out.output,
            options.encoding,
            options.workers,
        ]
    ):
        experiment = option(experiment)
    return experiment


@command.command()
@_shared_options
@click.option(
    "--automatic",
    nargs=3,
    type=click.Path(),
    metavar="TRAIN DEV TEST",
    help="The same records with a parser's trees, as from 'convert --parses'.",
)
@options.lexicon
def nombank(
    train: str,
    dev: str,
    test: str,
    automatic: tuple[str, str, str] | None,
    releases: tuple[str, ...],
    folder: str,
    output: str,
    encoding: str,
    workers: "Workers",
) -> None:
    """Jiang and Ng (2006): Tables 5 and 6, and the chi-square test.

    \b
    Example:
      srltk experiment nombank --train train.jsonl --dev dev.jsonl --test test.jsonl \\
        --lexicon nombank.1.0.zip
    """
    from srltk.experiments.nombank import run

    corpora = {"gold": _read((train, dev, test), encoding, output)}
    if automatic:
        corpora["automatic"] = _read(automatic, encoding, output)
    lexicon = build_lexicon(releases).with_defrel(named_predicates(corpora["gold"]["train"]))
    _print(run(corpora, lexicon, folder, workers), output)


def _drawable(ctx: click.Context, option: click.Parameter, path: str | None) -> str | None:
    if path and Path(path).suffix not in (".png", ".svg", ".pdf"):
        raise click.BadParameter("the name must end in .png, .svg or .pdf")
    if path and not find_spec("matplotlib"):
        raise InputError("--picture needs an extra: pip install 'srltk[pictures]'")
    return options.writable(ctx, option, path)


@command.command()
@_shared_options
@click.option(
    "--only",
    "parts",
    multiple=True,
    default=PARTS,
    type=click.Choice(PARTS),
    help="Just Tables 1 and 2, Figure 3, or Tables 3 and 4. Repeatable.",
)
@click.option(
    "--picture",
    type=click.Path(dir_okay=False),
    callback=_drawable,
    help="Draw Figure 3 in this .png, .svg or .pdf file.",
)
def propbank(
    train: str,
    dev: str,
    test: str,
    parts: tuple[str, ...],
    picture: str | None,
    folder: str,
    output: str,
    encoding: str,
    workers: "Workers",
) -> None:
    """Moschitti, Pighin and Basili (2006): Tables 1 to 4 and Figure 3.

    \b
    Example:
      srltk experiment propbank --train train.jsonl --dev dev.jsonl --test test.jsonl \\
        --picture curve.png
    """
    from srltk.experiments.propbank import run

    if picture and "curve" not in parts:
        raise click.UsageError("--picture needs the curve; add --only curve")
    _print(
        run(_read((train, dev, test), encoding, output), parts, picture, folder, workers), output
    )


def _read(paths: tuple[str, str, str], encoding: str, output: str) -> "Splits":
    options.refuse_overwriting(output, [*paths])
    names = ("train", "dev", "test")
    return {name: read_annotated(p, encoding) for name, p in zip(names, paths, strict=True)}


def _print(blocks: Iterable[str], output: str) -> None:
    """Each table shows as soon as it is done."""
    with open_output(output) as stream:
        for at, block in enumerate(blocks):
            stream.write(b"\n" * (at > 0) + block.encode())
            stream.flush()
