"""Any model's SVMs as SVM-light-TK model files, one for each decision function."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from srltk.formats.archive import holds_labeller
from srltk.formats.files import FilePath
from srltk.learn.svm import Svm
from srltk.runtime.errors import InputError
from srltk.srl.exporting import exportable_svms
from srltk.srl.model import Model
from srltk.svmlight.model import export_model
from srltk.tasks.line_model import LineModel


def export_svms(model: FilePath, folder: FilePath, dialect: str | None) -> Iterator[Path]:
    """Give each file once it is written."""
    if not (svms := _named_svms(model, dialect)):
        raise InputError(f"{model}: this model has no SVM that example lines could use")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for prefix, svm, classes in svms:
        for function, label in enumerate(svm.of_functions(classes) or [""]):
            name = f"{prefix}-{label}" if label else prefix
            path = Path(folder, f"{quote(name, safe='+')}.model")
            export_model(path, svm, function, dialect)
            yield path


def _named_svms(path: FilePath, dialect: str | None) -> list[tuple[str, Svm, Sequence[str]]]:
    if holds_labeller(path):
        return list(exportable_svms(Model.load(path)))
    model = LineModel.load(path, dialect)
    model.check_dialect()
    return [("class" if model.classes else "score", model.svm, model.classes)]
