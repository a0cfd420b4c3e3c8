import zipfile
from pathlib import Path

import numpy as np
import pytest

from srltk.formats.archive import read_archive, write_archive
from srltk.kernels.examples import Examples
from srltk.kernels.settings import KernelSettings, TreeSettings
from srltk.learn.svm import Svm
from srltk.runtime.errors import InputError

RELEASED = Path(__file__).parents[1] / "stored/1/model.zip"


def test_a_bug_of_ours_is_not_called_damage(tmp_path):
    write_archive(tmp_path / "model", {"weights": np.arange(3)})
    for path in (tmp_path / "model", RELEASED):
        with pytest.raises(KeyError), read_archive(path) as data:
            data["misspelt"]


def test_an_edited_model_that_cannot_be_used_is_called_damaged(tmp_path):
    write_archive(tmp_path / "model", {"weights": np.arange(3)})
    with zipfile.ZipFile(tmp_path / "model") as old, zipfile.ZipFile(tmp_path / "new", "w") as new:
        new.comment = old.comment
        for member in old.infolist():
            new.writestr(member, old.read(member).replace(b"weights", b"heights"))
    with pytest.raises(InputError, match="new: the model is damaged"):  # noqa: SIM117
        with read_archive(tmp_path / "new") as data:
            data["weights"]


def test_a_model_that_has_lost_its_last_array_is_called_damaged(tmp_path):
    write_archive(tmp_path / "model", {"weights": np.arange(3), "names": np.arange(2)})
    with zipfile.ZipFile(tmp_path / "model") as old, zipfile.ZipFile(tmp_path / "new", "w") as new:
        for member in old.infolist()[:-1]:
            new.writestr(member, old.read(member))
    with pytest.raises(InputError, match="new: the model is damaged"):  # noqa: SIM117
        with read_archive(tmp_path / "new"):
            pass


def test_a_line_break_in_a_leaf_is_a_blank_and_survives_storage():
    support = Examples().plus(["(A (B a\nb))", "(A (B c\r\nd))", "(A (B c))"])
    svm = Svm(KernelSettings.of(TreeSettings()), support, np.eye(3), np.zeros(3))
    scores = Svm.restored(svm.stored()).scores(Examples().plus(["(A (B a b))"]))
    np.testing.assert_allclose(scores, [[1, 0.4 / 0.96, 0.4 / 0.96]])
