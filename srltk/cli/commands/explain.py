"""srltk explain"""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click
import orjson

from srltk.cli import options, svmlight_options
from srltk.formats.archive import holds_labeller
from srltk.formats.files import write_items
from srltk.formats.sentences import read_sentences
from srltk.ready.home import ready_model
from srltk.runtime.errors import InputError
from srltk.srl.model import Model

if TYPE_CHECKING:
    from srltk.srl.explaining import Subject, Titled


def _span(_: click.Context, __: click.Parameter, text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"\d+:\d+", text):
        raise click.BadParameter("give START:END, as in a record's spans, such as 2:4")
    return None if text is None else list(map(int, text.split(":")))


@click.command()
@options.model_or_ready
@click.argument("given", required=False, metavar="[TREE | LINE | RECORDS]")
@click.option("--id", "name", help="The record to explain.  [default: the first]")
@click.option("--predicate", "token", type=int, help="Its predicate's token.  [default: the first]")
@click.option(
    "--span",
    metavar="START:END",
    callback=_span,
    help="Only the candidate with these words, from 0.",
)
@click.option(
    "--class", "classes", multiple=True, help="Only this class, role or task. Repeatable."
)
@click.option(
    "-n",
    "--top",
    type=click.IntRange(1),
    default=10,
    show_default=True,
    help="Terms of each kind, for and against.",
)
@click.option("--json", is_flag=True, help="Write an object for each class.")
@svmlight_options.dialect
@options.encoding
@options.output
def command(
    model: str | None,
    given: str | None,
    classes: tuple[str, ...],
    top: int,
    json: bool,
    dialect: str | None,
    output: str,
    **choice: Any,
) -> None:
    """List a model's heaviest fragments for and against each class, or those behind one decision.

    The model is srltk's or SVM-light-TK's. A fragment's weight is what one occurrence adds to a
    tree's score before that is normalised, and its count is its occurrences in the support
    vectors. A kernel without fragments shows support vectors.

    Given a tree or an example line, it lists what each fragment and flat feature adds to the best
    class's score. With the remainder and the bias they add up. Put -- before a line that starts
    with a minus.

    Given a file of records or trees, it shows one predicate's final answer, what made each argument
    one and gave it its role, and what made the re-ranker prefer that answer to its nearest rival.

    \b
    Examples:
      srltk explain -m boundary
      srltk explain -m svm_model '(VP (V ran) (R far))'
      srltk explain -m model --id doc7:0 --predicate 1 --span 2:4 test.jsonl
    """
    from srltk.srl.explaining import account_for, explanations

    model = model or str(ready_model())
    is_typed = bool(given and re.search("[(|:]", given) and not os.path.exists(given))
    answer = ""
    reranking: list[Titled] = []
    if is_labeller := holds_labeller(model):
        options.refuse_unused("with a model for records", "--dialect")
    if given is None or is_typed:
        options.refuse_unused(
            "without a file of records", "--id", "--predicate", "--span", "--encoding"
        )
        subjects = _of_labeller(model, given) if is_labeller else _of_lines(model, dialect, given)
    elif is_labeller:
        records = read_sentences([given], choice.pop("encoding"))
        answer, subjects, reranking = account_for(Model.load(model), records, most=top, **choice)
    else:
        raise InputError(
            f"{model}: this model is not for records; give one tree or line, in quotes"
        )
    found = list(explanations(subjects, classes, top))
    found += reranking if not classes or "reranker" in classes else []
    if classes and not found:
        raise InputError(f"{model}: there is no class {' or '.join(classes)}")
    heading = [f"{answer}\n\n".encode()] if answer and not json else []
    write_items(output, heading + [_json(each, answer) if json else _table(each) for each in found])


def _of_lines(path: str, dialect: str | None, typed: str | None) -> list["Subject"]:
    from srltk.srl.explaining import Subject
    from srltk.tasks.line_model import LineModel

    line_model = LineModel.load(path, dialect)
    svmlight_options.refuse_other_dialect(line_model.dialect)
    classes = ["+1"] if line_model.original else list(line_model.classes)
    return [Subject("class" if classes else "score", line_model.explainer(typed), classes)]


def _of_labeller(path: str, typed: str | None) -> Iterator["Subject"]:
    from srltk.srl.explaining import Subject, as_svm, remembered_names
    from srltk.tasks.line_model import LineModel

    for name, part in Model.load(path).parts():
        classes = getattr(part, "roles", [])
        line_model = LineModel(as_svm(part), classes, feature_names=remembered_names(part))
        yield Subject(name, line_model.explainer(typed), classes)


def _json(found: "Titled", answer: str) -> bytes:
    title, about, explanation = found
    terms = [term._asdict() for term in explanation.terms]
    data = explanation._asdict() | {"terms": terms, "remainder": explanation.remainder}
    data |= {"about": about, "answer": answer} if answer else {}
    return orjson.dumps({"class": title} | data, option=orjson.OPT_APPEND_NEWLINE)


def _table(found: "Titled") -> bytes:
    title, about, explanation = found
    rows = [f"{title}: {about}" if about else title, f"{'weight':>11} {'count':>6}"]
    for kind, text, weight, count, position in explanation.terms:
        place = "" if position is None else f"[{position}] "
        rows.append(f"{weight:+11.5f} {count:6}  {kind:8}  {place}{text}")
    totals = {
        "remainder": explanation.remainder,
        "bias": explanation.bias,
        "score": explanation.score,
    }
    rows += [
        f"{value:+11.5f} {'':6}  {name}" for name, value in totals.items() if value is not None
    ]
    return "\n".join([*rows, "\n"]).encode()
