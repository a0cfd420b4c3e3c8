import gzip
import os

import numpy as np
import pytest

from srltk import TreeKernelSVC, gram_matrix
from srltk.runtime.errors import InputError
from support.commands import srltk

GLOVE = "cat 1 0\ndog 3 4\nParis -1 0\nrome -3 -4\n"
TRAIN = "beast |BT| (N cat) |ET|\ncity |BT| (N paris) |ET|\n"


def value(path, first="(cat)", second="(dog)"):
    options = {"smoothing": 1, "decay": 1, "mu": 1, "normalise": False}
    return gram_matrix([first], [second], kernel="sptk", word_vectors=path, **options)[0, 0]


@pytest.mark.parametrize(
    "data",
    [
        GLOVE.encode(),
        b"4 2\n" + GLOVE.replace("\n", " \n").encode(),
        ("\ufeff" + GLOVE.replace("\n", "\r\n") + "\r\n").encode(),
        GLOVE.replace(" ", "\t").encode(),
        GLOVE.replace("dog", "dog . 7 7\ndog").encode() + b"caf\xe9 1 1",
        gzip.compress(GLOVE.encode(), mtime=0),
    ],
)
def test_vector_files_as_they_are_saved(tmp_path, data):
    (tmp_path / "vectors").write_bytes(data)
    assert value(tmp_path / "vectors") == pytest.approx(0.6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no word vectors"),
        ("cat\ndog\n", ":1: expected a word and its numbers"),
        ("cat 1 0\nbird 3\n", ":2: expected a word and 2 numbers"),
        ("cat 1 0\ndog 3 nan\n", ":2: expected"),
        ("2 2\ncat \x00\x01\x02\n", "text form"),
    ],
)
def test_bad_vector_files_are_refused(tmp_path, text, cause):
    (tmp_path / "vectors").write_text(text)
    with pytest.raises(InputError, match=cause):
        value(tmp_path / "vectors")


def test_missing_vectors_are_named(tmp_path):
    for source, cause in ((tmp_path / "no", "no such file"), (tmp_path, "not a spaCy pipeline")):
        with pytest.raises(InputError, match=cause):
            value(source)
    with pytest.raises(InputError, match="spacy download xx_no_such"):
        value("xx_no_such")


def test_a_pipeline_gives_its_vectors(tmp_path):
    nlp = pytest.importorskip("spacy").blank("en")
    nlp.to_disk(tmp_path / "bare")
    with pytest.raises(InputError, match="no word vectors"):
        value(tmp_path / "bare")
    for word, vector in (("cat", [1, 0]), ("dog", [3, 4])):
        nlp.vocab.set_vector(word, np.array(vector, "f4"))
    nlp.to_disk(tmp_path / "full")
    assert value(tmp_path / "full") == pytest.approx(0.6)
    assert value(tmp_path / "full", second="(bird)") == 0


def test_a_model_finds_its_vectors_and_refuses_others(tmp_path, monkeypatch):
    vectors, model, moved = (tmp_path / name for name in ("vectors", "model", "moved"))
    vectors.write_text(GLOVE)
    monkeypatch.chdir(tmp_path)
    srltk("train-svm", "--tree-kernel=sptk", "--word-vectors=vectors", "-o", model, stdin=TRAIN)
    monkeypatch.chdir(os.sep)
    unseen = "(N Rome)\n(N dog)\n"
    assert srltk("classify", "-m", model, stdin=unseen) == "city\nbeast\n"
    vectors.rename(moved)
    with pytest.raises(InputError, match="the model needs its word vectors"):
        srltk("classify", "-m", model, stdin=unseen)
    assert srltk("classify", "-m", model, "--word-vectors", moved, stdin=unseen) == "city\nbeast\n"
    vectors.write_text(GLOVE.replace("3 4", "3 5"))
    for option in ([], ["--word-vectors", vectors]):
        with pytest.raises(InputError, match="not the word vectors that the model was trained"):
            srltk("classify", "-m", model, *option, stdin=unseen)


def test_the_estimator_generalises_through_the_vectors(tmp_path):
    (tmp_path / "vectors").write_text(GLOVE)
    model = TreeKernelSVC(kernel="sptk", word_vectors=tmp_path / "vectors")
    model.fit(["(N cat)", "(N paris)"], ["beast", "city"])
    assert model.predict(["(N Rome)", "(N dog)"]).tolist() == ["city", "beast"]
