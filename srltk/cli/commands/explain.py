"""srltk explain"""

import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import click
import orjson

from srltk.cli import options, svmlight_options
from srltk.formats.archive import holds_labeller
from srltk.formats.files import write_items
from srltk.runtime.errors import InputError

if TYPE_CHECKING:
    from srltk.learn.explanation import Explainer, Explanation

_Named = tuple[str, "Explainer", list[str]]  # with the model's name and its classes


def _span(_: click.Context, __: click.Parameter, text: str | None) -> list[int] | None:
    if text is not None and not re.fullmatch(r"\d+:\d+", text):
        raise click.BadParameter("give START:END, as in a record's spans, such as 2:4")
    return None if text is None else list(map(int, text.split(":")))


@click.command()
@options.model
@click.argument("given", required=False, metavar="[TREE | LINE | RECORDS]")
@click.option("--id", "name", help="The record to explain.  [default: the first]")
@click.option("--predicate", "token", type=int, help="Its predicate's token.  [default: the first]")
@click.option("--span", metavar="START:END", callback=_span, help="The candidate's words, from 0.")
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
    model: str,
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

    Given a tree, an example line or a candidate in a file of records, it lists what each fragment
    and flat feature adds to the best class's score. With the remainder and the bias they add up.
    Put -- before a line that starts with a minus.

    \b
    Examples:
      srltk explain -m boundary
      srltk explain -m svm_model '(VP (V ran) (R far))'
      srltk explain -m model --id doc7:0 --predicate 1 --span 2:4 test.jsonl
    """
    is_typed = bool(given and re.search("[(|:]", given) and not os.path.exists(given))
    if given is None or is_typed:
        if any(choice[key] is not None for key in ("name", "token", "span")):
            raise click.UsageError(
                "--id, --predicate and --span go with an existing file of records"
            )
        is_labeller = holds_labeller(model)
        explainers = (
            _of_svms(model, given) if is_labeller else _of_line_model(model, dialect, given)
        )
    else:
        explainers = _of_candidate(model, given, **choice)
    found = list(_explanations(explainers, classes, top))
    if not found:
        raise InputError(f"{model}: there is no class {' or '.join(classes)}")
    write_items(output, [(_json if json else _table)(*each) for each in found])


def _of_line_model(path: str, dialect: str | None, typed: str | None) -> list[_Named]:
    from srltk.tasks.line_model import LineModel

    options.refuse_unused("on example lines", "--encoding")
    line_model = LineModel.load(path, dialect)
    svmlight_options.check_dialect(line_model.dialect)
    classes = ["+1"] if line_model.original else list(line_model.classes)
    return [("class" if classes else "score", line_model.explainer(typed), classes)]


def _of_svms(path: str, typed: str | None) -> Iterable[_Named]:
    from srltk.srl.model import Model
    from srltk.tasks.line_model import LineModel

    named = Model.load(path).svms()
    if not named:
        raise InputError(f"{path}: this model has no SVM, so explain one candidate with --span")
    return (
        (name, LineModel(svm, classes).explainer(typed), classes) for name, svm, classes in named
    )


def _of_candidate(path: str, records: str, encoding: str, **choice: Any) -> list[_Named]:
    if not holds_labeller(path):
        raise InputError(f"{path}: this model is not for records; give one tree or line, in quotes")
    from srltk.formats.records import read_records
    from srltk.srl.explaining import candidate_explainers
    from srltk.srl.model import Model

    return candidate_explainers(Model.load(path), read_records([records], encoding), **choice)


def _explanations(
    explainers: Iterable[_Named], wanted: tuple[str, ...], top: int
) -> Iterator[tuple[str, "Explanation"]]:
    """With two classes there is one function, for the second."""
    for name, explainer, classes in explainers:
        labels = classes[-len(explainer.svm.biases) :] or [""]
        best = (
            range(len(labels))
            if explainer.scores is None
            else [explainer.scores[: len(labels)].argmax()]
        )
        chosen = [at for at, label in enumerate(labels) if label in wanted]
        for function in chosen or (best if not wanted or name in wanted else []):
            yield f"{name} {labels[function]}".strip(), explainer.explain(function, top)


def _json(title: str, explanation: "Explanation") -> bytes:
    terms = [term._asdict() for term in explanation.terms]
    data = explanation._asdict() | {"terms": terms, "remainder": explanation.remainder}
    return orjson.dumps({"class": title} | data, option=orjson.OPT_APPEND_NEWLINE)


def _table(title: str, explanation: "Explanation") -> bytes:
    rows = [title, f"{'weight':>11} {'count':>6}"]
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
