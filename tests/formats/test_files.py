"""What every reader and writer gets from the one way that files are opened."""

import gzip
import io
import random
import subprocess
import zipfile

import pytest
from xopen import xopen

from srltk.formats import files
from srltk.formats.files import COMPRESSED, decode_lines, read_lines, write_items
from srltk.formats.registry import read_corpus
from srltk.formats.releases import by_document, plain_file
from srltk.runtime.errors import InputError
from support.commands import SRLTK

TREE = b"(S (NP (NNP Ada)) (VP (VBZ sings)))\n"
RECORD = '{"tree":"(NN tea)"}\n'


def ids(*paths):
    return [record["id"] for record in read_corpus("brackets", paths)]


@pytest.mark.parametrize("name", ["out", "out.gz"])
def test_nothing_never_replaces_something(tmp_path, name):
    path = tmp_path / name
    for items in [], [], [TREE]:
        write_items(path, items)
    with pytest.raises(InputError, match="left as it was"):
        write_items(path, [])
    assert list(read_lines(path)) == [(1, TREE.decode())]
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(("name", "descriptor"), [("stdout", 1), ("stderr", 2), ("fd/3", 3)])
def test_a_descriptor_is_written_to_and_not_replaced(tmp_path, name, descriptor):
    steps = f'echo old >&{descriptor}; "$0" convert -o /dev/{name}; echo new >&{descriptor}'
    script = ["sh", "-c", f"({steps}) {descriptor}> log", SRLTK]
    subprocess.run(script, input=RECORD, text=True, cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text() == f"old\n{RECORD}new\n"


@pytest.mark.parametrize(("ending", "status"), [("- -", 2), (">&-", 1), ("<&-", 0), ("2>&-", 0)])
def test_standard_streams_that_are_closed_or_named_twice(ending, status):
    script = ["sh", "-c", f'"$0" convert {ending}', SRLTK]
    result = subprocess.run(script, input=RECORD, text=True, capture_output=True)
    assert (result.returncode, "Traceback" in result.stderr) == (status, False)


@pytest.mark.parametrize("suffix", COMPRESSED)
def test_compressed_files_in_a_folder_or_zip_and_damaged(tmp_path, suffix):
    path = tmp_path / f"a.mrg{suffix}"
    with xopen(path, "wb", threads=0) as stream:
        stream.write(TREE)
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.write(path, path.name)
    assert ids(path) == ids(tmp_path) == ids(tmp_path / "all.zip") == ["a:0"]
    whole = path.read_bytes()
    for damaged in whole[:-9], whole[:10] + b"\xff" * 40:
        path.write_bytes(damaged)
        with pytest.raises(InputError, match=f"{path.name}: damaged or cut off"):
            ids(path)
    path.write_bytes(TREE)  # as a browser leaves it
    assert ids(path) == ["a:0"]


def test_files_of_one_name_get_different_ids(tmp_path):
    for name in "c/a/x.mrg", "c/b/x.mrg", "c/b/y.mrg", "c/b/y.mrg.gz":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(gzip.compress(TREE))
    assert ids(tmp_path / "c") == ["a/x:0", "b/x:0", "y:0", "y~2:0"]
    assert ids(tmp_path / "c/b/x.mrg", tmp_path / "c/a") == ["b/x:0", "a/x:0"]
    assert list(by_document([plain_file("caf\udce9.mrg")])) == ["caf\ufffd"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_lines_are_those_of_a_text_file_wherever_chunks_end(monkeypatch, encoding):
    rng = random.Random(0)
    for _ in range(300):
        monkeypatch.setattr(files, "_CHUNK_BYTES", rng.randint(1, 9))
        data = "".join(rng.choices("aé東\u2028\f\r\n\n", k=rng.randrange(20))).encode(encoding)
        expected = list(enumerate(io.TextIOWrapper(io.BytesIO(data), encoding), 1))
        assert list(decode_lines(io.BytesIO(data), "", encoding)) == expected


def test_a_fault_far_into_a_file_has_its_line(monkeypatch):
    with pytest.raises(InputError, match=r"^f:5001: not utf-8"):
        list(decode_lines(io.BytesIO(TREE * 5000 + b"\xe9 \n"), "f", "utf-8"))
    monkeypatch.setattr(files, "MAX_LINE", 100_000)
    with pytest.raises(InputError, match=r"^f:2: longer than"):
        list(decode_lines(io.BytesIO(TREE + b"a" * 100_000 + b"\n"), "f", "utf-8"))
