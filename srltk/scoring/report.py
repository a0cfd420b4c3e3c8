"""Scores as text, in srl-eval.pl's layout, and as plain data."""

from dataclasses import asdict
from typing import Any

from srltk import __version__
from srltk.scoring.counts import NO_ROLE, ROLES_APART, Counts, Scores, percent

_HEADING = "              corr.  excess  missed    prec.    rec.      F1"
_RULE = "-" * len(_HEADING)


def report(scores: Scores) -> str:
    """The official report, with its final newline."""
    arguments, apart = _role_rows(scores)
    return _text(
        f"Number of Sentences    :      {scores.sentences:6}",
        f"Number of Propositions :      {scores.propositions:6}",
        f"Percentage of perfect props : {percent(scores.perfect, scores.propositions):6.2f}",
        "",
        _HEADING,
        _RULE,
        _row("Overall", scores.overall),
        "-" * 10,
        *(_row(*row) for row in arguments),
        _RULE,
        *(_row(*row) for row in apart),
        _RULE,
    )


def latex_report(scores: Scores) -> str:
    arguments, apart = _role_rows(scores)
    return _text(
        r"\begin{table}[t]",
        r"\centering",
        r"\begin{tabular}{|l|r|r|r|}\cline{2-4}",
        r"\multicolumn{1}{l|}{}",
        r"           & Precision & Recall & F$_{\beta=1}$\\",
        r"\hline",
        _latex_row("Overall", scores.overall),
        r"\hline",
        *(_latex_row(*row) for row in arguments),
        r"\hline",
        r"\hline",
        *(_latex_row(*row) for row in apart),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    )


def confusion_report(scores: Scores) -> str:
    """Unlabelled scores and the confusion matrix, as srl-eval.pl's -C appends them."""
    cells = scores.confusion
    labels = sorted([NO_ROLE, *scores.roles])
    arguments = [role for role in scores.roles if role not in ROLES_APART]
    # Unlike Scores.unlabelled, this row ignores a span that is V on one side only.
    unlabelled = Counts(
        scores.unlabelled.correct,
        sum(cells[NO_ROLE, role] for role in arguments),
        sum(cells[role, NO_ROLE] for role in arguments),
    )
    return _text(
        "-" * 68,
        f"{_HEADING}    lAcc",
        f"{_row('Unlabeled', unlabelled)}  {scores.classification.precision:6.2f}",
        "-" * 68,
        "",
        "---- Confusion Matrix: "
        "(one row for each correct role, with the distribution of predictions)",
        " " * 13 + "".join(f"{number:4} " for number, _ in enumerate(labels, -1)),
        *(
            f"{number:2}: {gold:8} " + "".join(f"{cells[gold, role]:4} " for role in labels)
            for number, gold in enumerate(labels, -1)
        ),
    )


def phases_report(scores: Scores) -> str:
    return _text(
        _HEADING,
        _RULE,
        _row("Ident.", scores.unlabelled),
        _row("Classif.", scores.classification),
        _RULE,
    )


def as_data(scores: Scores) -> dict[str, Any]:
    """Everything in the reports, unrounded, for JSON."""
    confusion: dict[str, dict[str, int]] = {}
    for (gold, predicted), count in sorted(scores.confusion.items()):
        confusion.setdefault(gold, {})[predicted] = count
    return {
        "signature": f"conll2005|apart:{','.join(sorted(ROLES_APART))}|srltk:{__version__}",
        "sentences": scores.sentences,
        "propositions": scores.propositions,
        "perfect": scores.perfect,
        **{phase: _counts_data(counts) for phase, counts in scores.phases.items()},
        "roles": {role: _counts_data(counts) for role, counts in scores.roles.items()},
        "confusion": confusion,
    }


def _counts_data(counts: Counts) -> dict[str, float]:
    return asdict(counts) | {
        "precision": counts.precision,
        "recall": counts.recall,
        "f1": counts.f1,
    }


def _role_rows(scores: Scores) -> tuple[list[tuple[str, Counts]], list[tuple[str, Counts]]]:
    """The roles within Overall, and those outside it."""
    rows = scores.roles.items()
    return (
        [row for row in rows if row[0] not in ROLES_APART],
        [row for row in rows if row[0] in ROLES_APART],
    )


def _row(label: str, counts: Counts) -> str:
    return (
        f"{label:>10}   {counts.correct:6}  {counts.excess:6}  {counts.missed:6}"
        f"   {counts.precision:6.2f}  {counts.recall:6.2f}  {counts.f1:6.2f}"
    )


def _latex_row(label: str, counts: Counts) -> str:
    return rf"{label:10} & {counts.precision:6.2f}\% & {counts.recall:6.2f}\% & {counts.f1:6.2f}\\"


def _text(*lines: str) -> str:
    return "\n".join(lines) + "\n"
