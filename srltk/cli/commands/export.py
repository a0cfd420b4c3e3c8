"""srltk export"""

import click

from srltk.cli import options, svmlight_options


@click.command()
@options.model
@click.option("-o", "--output", required=True, type=click.Path(file_okay=False), help="A folder.")
@svmlight_options.dialect
def command(model: str, output: str, dialect: str | None) -> None:
    """Write each SVM of a model as an SVM-light-TK model file, and list the files.

    A boundary or role file scores the lines that the stages write with --to tk. A tree re-ranker's
    file scores one labelling; the better of two has the higher score.

    \b
    Example:
      srltk export -m boundary -o exported
    """
    from srltk.tasks.exporting import export_svms

    for path in export_svms(model, output, dialect):
        click.echo(path)
