import os

import click

from srltk.cli import options
from srltk.display.terminal import record_text, wants_colour
from srltk.formats.files import STANDARD_STREAM, display_name, write_items
from srltk.formats.records import read_records, record_lines
from srltk.runtime.messages import progress


@click.command()
@options.files
@click.option("--trees", is_flag=True, help="Draw each sentence's tree too.")
@click.option("--html", is_flag=True, help="Write one self-contained page, trees included.")
@click.option(
    "--color/--no-color",
    "colour",
    default=None,
    help="Colour the roles.  [default: on a terminal, unless NO_COLOR is set]",
)
@options.encoding
@options.output
def command(
    files: list[str], trees: bool, html: bool, colour: bool | None, encoding: str, output: str
) -> None:
    """Show records' sentences with their roles, and errors where they have gold.

    The page sets gold against predicted spans, filters by role and kind of error, and has each
    predicate's n-best list and tree. It needs the extra srltk[pictures].

    \b
    Examples:
      srltk label -m model test.jsonl | head -3 | srltk show --trees
      srltk label -m model --keep-nbest test.jsonl | srltk show --html -o test.html
    """
    if html:
        from srltk.display.page import page

        title = ", ".join(os.path.basename(display_name(path)) for path in files)
        lines = progress(record_lines(files, encoding), "drawing", "sentences")
        write_items(output, page(lines, title))
        return
    if colour is None:
        colour = output == STANDARD_STREAM and wants_colour()
    texts = (record_text(r, colour=colour, tree=trees) for r in read_records(files, encoding))
    write_items(output, (f"{text}\n".encode() for text in texts))
