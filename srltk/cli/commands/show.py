import os

import click

from srltk.cli import options
from srltk.display.terminal import record_text, wants_colour
from srltk.formats.files import STANDARD_STREAM, display_name, write_items
from srltk.formats.records import read_records
from srltk.runtime.messages import progress


@click.command()
@options.files
@click.option("--trees", is_flag=True, help="Draw each sentence's tree. On the page, unfold it.")
@click.option("--html", is_flag=True, help="Write one self-contained page instead.")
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

    Your own text appears as you wrote it, with each argument's meaning. The page adds scores,
    search, filters by role and kind of error, and each predicate's n-best list and tree.

    \b
    Examples:
      srltk label -m model test.jsonl | head -3 | srltk show --trees
      srltk label -m model --keep-nbest test.jsonl | srltk show --html -o test.html
    """
    if html:
        options.refuse_unused("with --html", "--color")
    options.refuse_overwriting(output, files)
    records = read_records(files, encoding)
    if html:
        from srltk.display.page import page

        title = ", ".join(os.path.basename(display_name(path)) for path in files)
        write_items(output, page(progress(records, "drawing", "sentences"), title, trees=trees))
        return
    if colour is None:
        colour = output == STANDARD_STREAM and wants_colour()
    texts = (record_text(record, colour=colour, tree=trees) for record in records)
    write_items(output, (f"{text}\n".encode() for text in texts))
