"""srltk setup"""

import click

from srltk.cli import options
from srltk.ready.home import home
from srltk.ready.sources import CREDIT
from srltk.runtime.messages import note
from srltk.runtime.threads import thread_limit
from srltk.runtime.workers import LOCAL
from srltk.text.pipeline import DEFAULT_PARSER


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True))
@click.option(
    "--parser",
    metavar="PIPELINE",
    default=DEFAULT_PARSER,
    show_default=True,
    help="A spaCy pipeline's name or folder. en_core_web_trf is slower and more accurate.",
)
@click.option(
    "--ewt",
    type=click.Path(exists=True),
    help="Instead of a download: EWT's training split, as filled columns or records.",
)
@click.option(
    "--frames",
    type=click.Path(exists=True),
    help="Instead of a download: propbank-frames 3.4, as a folder or zip.",
)
@options.encoding
@options.jobs
def command(
    files: tuple[str, ...],
    parser: str,
    ewt: str | None,
    frames: str | None,
    encoding: str,
    jobs: int | None,
) -> None:
    """Make the model that 'srltk label' uses by default, from openly licensed data.

    It installs the parser if need be, downloads the English Web Treebank and the PropBank frames,
    and trains. If it is interrupted, run it again. The model goes in your data folder, or in
    $SRLTK_HOME. FILES are annotated records, or corrected CSV, to learn from as well.

    \b
    Example:
      srltk setup
      srltk setup corrected.csv
    """
    from srltk.ready.building import build, read_training_file

    if not files:
        options.refuse_unused("without FILES", "--encoding")
    thread_limit.set(jobs)
    own = [read_training_file(path, encoding) for path in files]
    home().mkdir(parents=True, exist_ok=True)
    build(home(), parser, ewt, frames, own, LOCAL).save(home())
    note(CREDIT)
    note(f"it is ready in {home()}; try: srltk label --from text --to readable FILE")
